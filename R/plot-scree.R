#' Plot how much each component explains
#'
#' `pca_plot_scree()` shows each component's contribution as a bar, the
#' cumulative contribution as a line, and the cutoff. The components that the
#' cumulative rule keeps are marked in blue. If every contribution is small, the
#' bars get a panel and an axis of their own. `pca_plot_error()` shows the root
#' mean square error per cell when the data are rebuilt from the first `k`
#' components, in the units analysed.
#'
#' @param fit A fit from any fitting function. `pca_plot_error()` needs one that
#'   has loadings.
#' @inheritParams summary.briskpca
#' @param top A whole number: the most components to show.
#' @param k `NULL` or a whole number: how many components to mark, in place of
#'   those that reach the cutoff.
#' @return A ggplot.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' pca_plot_scree(fit)
#' pca_plot_error(fit)
#' @export
pca_plot_scree <- function(fit, cutoff = NULL, top = 100, k = NULL) {
  fit <- open_model(fit)
  require_contributions(fit)
  cutoff <- fit_cutoff(fit, cutoff)
  if (!is.null(k)) k <- check_count(k, "k", kept_count(fit))
  data <- scree_data(fit, k %||% cutoff_count(fit, cutoff), check_count(top, "top"))
  names <- if (any(is_named_component(fit))) component_names(fit)[data$component]
  make_plot(draw_scree, data, cutoff, names) +
    ggplot2::labs(
      subtitle = if (is.null(k)) cutoff_sentence(fit, cutoff) else kept_sentence(fit, k),
      caption = shown_caption(nrow(data), kept_count(fit), "first components")
    )
}

kept_sentence <- function(fit, k) {
  held <- format_percent(fit$cumulative[[k]])
  sprintf("Kept: %s, with %s of the variance.", count_of(k, "component"), held)
}

# Bars that are all lower than this cannot be read on the axis of the cumulative line.
least_readable_share <- 0.15

draw_scree <- function(data, cutoff, names) {
  breaks <- if (is.null(names)) whole_breaks else seq_along(names)
  bars <- cbind(data, panel = "Contribution")
  line <- cbind(data, panel = "Cumulative")
  threshold <- data.frame(cutoff, panel = "Cumulative")
  ggplot2::ggplot(data, ggplot2::aes(.data$component, .data$cumulative)) +
    ggplot2::geom_col(
      ggplot2::aes(y = .data$contribution, fill = .data$status), bars,
      position = "identity", width = 0.7
    ) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$cutoff), threshold,
      linetype = "dashed", colour = plot_colors[["vermilion"]]
    ) +
    (if (nrow(data) > 1L) ggplot2::geom_line(data = line)) +
    ggplot2::geom_point(data = line, size = if (nrow(data) > 20L) 0.7 else 2) +
    ggplot2::scale_fill_manual(
      NULL,
      values = c(Kept = plot_colors[["blue"]], "Not kept" = plot_grey),
      guide = "none"
    ) +
    ggplot2::scale_x_continuous("Component", breaks, labels = names %||% ggplot2::waiver()) +
    plot_theme() +
    scree_axes(max(data$contribution) < least_readable_share)
}

scree_axes <- function(apart) {
  if (!apart) {
    return(ggplot2::scale_y_continuous(
      "Contribution (bars) and cumulative (line)",
      breaks = seq(0, 1, 0.2), labels = percent_labels, limits = c(0, 1)
    ))
  }
  list(
    ggplot2::scale_y_continuous(NULL, labels = percent_labels, limits = c(0, NA)),
    ggplot2::facet_grid(ggplot2::vars(.data$panel), scales = "free_y", switch = "y"),
    ggplot2::theme(strip.placement = "outside")
  )
}

scree_data <- function(fit, retained, top) {
  shown <- seq_len(min(kept_count(fit), top))
  data.frame(
    component = shown,
    contribution = unname(fit$contribution[shown]),
    cumulative = unname(fit$cumulative[shown]),
    status = ifelse(is.na(retained) | shown <= retained, "Kept", "Not kept")
  )
}

#' @rdname pca_plot_scree
#' @export
pca_plot_error <- function(fit) {
  fit <- open_model(fit)
  require_loadings(fit)
  fit <- fit$unrotated %||% fit
  require_scorer(fit)
  # Variances have the divisor n - 1 by default, and a mean square has n.
  correction <- if (fit$settings$divisor == "n" || is.na(fit$n)) 1 else 1 - 1 / fit$n
  left <- pmax(1 - c(0, unname(fit$cumulative)), 0)
  data <- data.frame(
    k = seq_along(left) - 1L,
    error = sqrt(left * fit$total_variance * correction / nrow(fit$loadings))
  )
  make_plot(draw_error, data)
}

draw_error <- function(data) {
  ggplot2::ggplot(data, ggplot2::aes(.data$k, .data$error)) +
    ggplot2::geom_line(colour = plot_colors[["blue"]]) +
    ggplot2::geom_point(colour = plot_colors[["blue"]], size = if (nrow(data) > 20L) 0.7 else 2) +
    ggplot2::scale_x_continuous("Components used", breaks = function(limits) {
      whole_breaks(limits, first = 0)
    }) +
    ggplot2::scale_y_continuous("Root mean square error", limits = c(0, NA)) +
    plot_theme()
}
