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
  ggplot2::ggplot(thin_points(data), ggplot2::aes(.data$x, .data$y)) +
    rlang::exec(ggplot2::geom_vline, xintercept = fit$limits[["score"]], !!!limit) +
    rlang::exec(ggplot2::geom_hline, yintercept = fit$limits[["orthogonal"]], !!!limit) +
    point_layers(data, NULL) +
    (if (!identical(as.double(labels), 0)) repelled_labels(worst_outliers(fit, data, labels))) +
    ggplot2::expand_limits(x = 0, y = 0) +
    ggplot2::labs(x = "Score distance", y = "Orthogonal distance") +
    plot_theme()
}

outlier_map_data <- function(fit) {
  distances <- predict(fit, type = "distances")
  data <- data.frame(
    x = distances$score, y = distances$orthogonal, group = distances$type,
    label = rownames(distances)
  )
  data[!is.na(data$group), ]
}

worst_outliers <- function(fit, data, count) {
  data <- data[data$group != outlier_types[1L], ]
  excess <- pmax(data$x / fit$limits[["score"]], data$y / fit$limits[["orthogonal"]], na.rm = TRUE)
  data[largest_positions(excess, check_count(count, "labels", 500L)), ]
}
