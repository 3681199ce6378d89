#' @rdname pca_drift
#' @param object The result of `pca_drift()`.
#' @param top A whole number: how many variables to draw, those that differ most first.
#' @export
autoplot.briskpca_drift <- function(object, top = 30, ...) {
  check_no_dots(...)
  data <- open_saved(object, "object", "briskpca_drift")$variables
  names <- unique(data$variable)
  ranked <- order(!data$flag, -abs(data$shift))
  shown <- largest_positions(-match(names, data$variable[ranked]), top)
  labels <- plot_labels(list(loadings = cbind(rlang::set_names(names))), 40L, names)
  data$label <- factor(labels[match(data$variable, names)], rev(labels[shown]))
  data$note <- ifelse(data$reason == "unit", sprintf("unit? \u00d7%.3g", data$factor), data$reason)
  data$shift[!is.finite(data$shift)] <- 0
  if (!is.null(data$site)) data$site <- factor(data$site, unique(data$site))
  make_plot(draw_drift, data[!is.na(data$label), ]) +
    ggplot2::labs(caption = shown_caption(length(shown), length(names), "that differ most"))
}

#' @rdname pca_drift
#' @export
plot.briskpca_drift <- function(x, ...) draw_plot(autoplot(x, ...))

draw_drift <- function(data) {
  colours <- c("FALSE" = "grey40", "TRUE" = plot_colors[["vermilion"]])
  # Another unit can be a hundred SDs away, which must not flatten the rest.
  reach <- max(abs(data$shift), 1)
  ticks <- c(1, 3, 10, 30, 100, 1000, 1e4, 1e6)
  ticks <- if (reach < 3) c(0.5, 1, 2) else ticks[seq(1L, length(ticks), by = 1L + (reach > 30))]
  ggplot2::ggplot(data, ggplot2::aes(asinh(.data$shift), .data$label, colour = .data$flag)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_grey, linewidth = 0.3) +
    ggplot2::geom_segment(ggplot2::aes(xend = 0, yend = .data$label)) +
    ggplot2::geom_point(size = 2) +
    ggplot2::geom_text(
      ggplot2::aes(x = 0, label = paste0("  ", .data$note, "  "), hjust = 1 * (.data$shift > 0)),
      data = data[data$flag, ], size = 3
    ) +
    ggplot2::scale_colour_manual(values = colours, guide = "none") +
    ggplot2::scale_x_continuous(
      "Shift of the mean, in fitted SDs",
      limits = asinh(c(-reach, reach)), breaks = asinh(c(-rev(ticks), 0, ticks)),
      labels = plain_numbers(c(-rev(ticks), 0, ticks)), guide = spaced_axis()
    ) +
    ggplot2::labs(y = NULL) +
    plot_theme() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(2, "lines")) +
    if (!is.null(data$site)) ggplot2::facet_wrap(ggplot2::vars(.data$site))
}
