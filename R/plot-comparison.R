#' Plot a comparison of groups
#'
#' `autoplot()` returns a ggplot, and `plot()` draws it.
#'
#' @param object,x The result of [pca_compare()].
#' @param type A string. `"loadings"` shows each group's loadings, joined by a line
#'   that is long where the groups differ. `"congruence"` shows the congruences
#'   with their intervals.
#' @param top A whole number: the most variables to show. Those that differ most
#'   are at the top.
#' @param ... For `plot()`, arguments of `autoplot()`.
#' @return A ggplot; invisibly from `plot()`.
#' @examples
#' fit <- pca_fit(iris, scale. = TRUE, rank. = 2, supplementary = "Species")
#' autoplot(pca_compare(fit, iris, "Species", times = 100), "congruence")
#' @export
autoplot.briskpca_comparison <- function(object, type = "loadings", top = 30, ...) {
  check_no_dots(...)
  comparison <- open_saved(object, "object", "briskpca_comparison")
  in_order <- function(data) {
    for (name in c("group", "component")) data[[name]] <- factor(data[[name]], unique(data[[name]]))
    data
  }
  if (check_choice(type, "type", c("loadings", "congruence")) == "congruence") {
    data <- in_order(comparison$congruence)
    return(make_plot(draw_congruence, data, congruence_title(comparison)))
  }
  data <- in_order(comparison$loadings)
  variables <- data$variable[seq_along(comparison$labels)]
  labels <- plot_labels(list(loadings = cbind(rlang::set_names(variables))), 40L, comparison$labels)
  ranked <- order(match(variables, comparison$items$variable))
  shown <- utils::head(ranked, check_count(top, "top"))
  data$label <- factor(rep_len(labels, nrow(data)), rev(labels[shown]))
  make_plot(draw_group_loadings, data[!is.na(data$label), ], comparison$settings$by) +
    ggplot2::labs(caption = shown_caption(length(shown), length(ranked), "that differ most"))
}

#' @rdname autoplot.briskpca_comparison
#' @export
plot.briskpca_comparison <- function(x, ...) draw_plot(autoplot(x, ...))

draw_group_loadings <- function(data, legend) {
  ggplot2::ggplot(data, ggplot2::aes(.data$loading, .data$label)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_grey, linewidth = 0.3) +
    ggplot2::geom_line(ggplot2::aes(group = .data$label), colour = "grey40", orientation = "y") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$group), size = 1.6, alpha = 0.85) +
    group_scale(data$group, legend) +
    component_panels(data) +
    ggplot2::scale_x_continuous(labels = plain_numbers, n.breaks = 4L, guide = spaced_axis()) +
    ggplot2::labs(x = "Loading", y = NULL) +
    ggplot2::theme(legend.position = "bottom")
}

draw_congruence <- function(data, title) {
  ggplot2::ggplot(data, ggplot2::aes(.data$estimate, .data$group)) +
    ggplot2::geom_vline(xintercept = 1, colour = plot_grey, linewidth = 0.3) +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      size = 0.2, colour = plot_colors[["blue"]]
    ) +
    component_panels(data) +
    ggplot2::scale_x_continuous("Congruence", n.breaks = 4L, guide = spaced_axis()) +
    ggplot2::scale_y_discrete(NULL, limits = rev(levels(data$group))) +
    ggplot2::labs(subtitle = title)
}

component_panels <- function(data) {
  list(
    ggplot2::facet_wrap(ggplot2::vars(.data$component), ncol = min(nlevels(data$component), 5L)),
    plot_theme(),
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1, "lines"))
  )
}
