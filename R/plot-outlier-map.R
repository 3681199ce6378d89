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
  if (!inherits(fit, "briskpca_robust")) abort_argument("fit", "a fit from `pca_robust()`", fit)
  data <- outlier_map_data(fit)
  limit <- list(linetype = "dashed", colour = "grey40")
  ggplot2::ggplot(thin_points(data), ggplot2::aes(.data$score, .data$orthogonal)) +
    rlang::exec(ggplot2::geom_vline, xintercept = fit$limits[["score"]], !!!limit) +
    rlang::exec(ggplot2::geom_hline, yintercept = fit$limits[["orthogonal"]], !!!limit) +
    point_layers(data, scale = outlier_scale()) +
    (if (!identical(as.double(labels), 0)) repelled_labels(worst_outliers(fit, data, labels))) +
    ggplot2::expand_limits(x = 0, y = 0) +
    ggplot2::labs(x = "Score distance", y = "Orthogonal distance") +
    plot_theme()
}

# Each type keeps its colour, whichever others occur.
outlier_scale <- function() {
  colors <- stats::setNames(plot_colors[c("blue", "green", "orange", "vermilion")], outlier_types)
  ggplot2::scale_colour_manual(NULL, values = colors)
}

outlier_map_data <- function(fit) {
  data <- predict(fit, type = "distances")
  data$label <- rownames(data)
  data <- data[!is.na(data$type), ]
  data$group <- data$type
  # The axes have different units, and points are thinned by where they are drawn.
  to_unit <- function(d) if (any(d > 0)) d / max(d) else d
  data[c("x", "y")] <- lapply(data[c("score", "orthogonal")], to_unit)
  data
}

worst_outliers <- function(fit, data, count) {
  data <- data[data$outlier, ]
  limits <- fit$limits
  excess <- pmax(data$score / limits[[1L]], data$orthogonal / limits[[2L]], na.rm = TRUE)
  data[largest_positions(excess, count, "labels"), ]
}
