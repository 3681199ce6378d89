#' @rdname briskpca-variants
#' @export
autoplot.briskpca_variant <- function(object, type = NULL, ...) {
  kind <- object$settings$kind
  plots <- list(
    outliers = if (kind == "robust") pca_plot_outlier_map,
    loadings = if (kind != "kernel") pca_plot_loadings,
    biplot = if (kind != "kernel") pca_plot_biplot,
    scores = pca_plot_scores, scree = pca_plot_scree
  )
  plots <- Filter(Negate(is.null), plots)
  plot_of_type(plots, type %||% names(plots)[1L], object, ...)
}

#' @rdname briskpca-variants
#' @export
plot.briskpca_variant <- function(x, type = NULL, ...) draw_plot(autoplot(x, type, ...))
