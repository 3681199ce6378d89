#' The outlier map of a robust fit
#'
#' Plots each row's orthogonal distance against its score distance. Dashed lines
#' mark the limits; [pca_robust()] names the four regions.
#'
#' @param fit A fit from [pca_robust()], with scores.
#' @param labels A whole number: how many of the worst outliers to label.
#' @return A ggplot.
#' @examples
#' pca_plot_outlier_map(pca_robust(USArrests, rank. = 2, scale. = TRUE))
#' @export
pca_plot_outlier_map <- function(fit, labels = 5) {
  fit <- open_model(fit)
  if (is.null(fit$limits)) abort_argument("fit", "a fit from `pca_robust()`", fit)
  data <- predict(fit, type = "distances")
  data$label <- rownames(data)
  data$group <- data$type
  # Each type keeps its colour, whichever others occur.
  colors <- stats::setNames(plot_colors[c("blue", "green", "orange", "vermilion")], outlier_types)
  distance_map(data, c("score", "orthogonal"), fit$limits, colors, labels, "labels") +
    make_plot(ggplot2::expand_limits, x = 0, y = 0) +
    ggplot2::labs(x = "Score distance", y = "Orthogonal distance")
}

# Two distances, the columns of `data` that `axes` names, against their `bounds`. Rows also have
# `outlier`, `group` and `label`. The `count` worst are labelled, as the argument `name` asked.
distance_map <- function(data, axes, bounds, colors, count, name) {
  data$excess <- pmax(
    data[[axes[1L]]] / bounds[[1L]], data[[axes[2L]]] / bounds[[2L]], na.rm = TRUE
  )
  if (anyNA(data$outlier)) {
    data <- data[!is.na(data$outlier), ]
  }
  # The axes have different units, and points are thinned by where they are drawn.
  data[c("x", "y")] <- lapply(data[axes], function(d) if (any(d > 0)) d / max(d) else d)
  flagged <- which(data$outlier)
  worst <- flagged[largest_positions(data$excess[flagged], count, name, least = 0L)]
  named <- if (count > 0) list2DF(as.list(data[worst, c(axes, "label")]))
  make_plot(draw_distances, shown_points(data, axes), axes, lapply(bounds, unique), colors, named)
}

draw_distances <- function(points, axes, bounds, colors, named) {
  style <- list(linetype = "dashed", colour = "grey40")
  ggplot2::ggplot(points, ggplot2::aes(.data[[axes[1L]]], .data[[axes[2L]]])) +
    rlang::exec(ggplot2::geom_vline, xintercept = bounds[[1L]], !!!style) +
    rlang::exec(ggplot2::geom_hline, yintercept = bounds[[2L]], !!!style) +
    point_layers(points, ggplot2::scale_colour_manual(NULL, values = colors), faintest = 0.8) +
    (if (!is.null(named)) repelled_labels(named)) +
    plot_theme()
}
