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
  plots[[check_choice(type %||% names(plots)[1L], "type", names(plots))]](object, ...)
}

#' @rdname briskpca-variants
#' @export
plot.briskpca_variant <- function(x, type = NULL, ...) invisible(print(autoplot(x, type, ...)))

#' @export
tidy.briskpca_variant <- function(x, ...) tidy.briskpca(x, ...)

#' @export
augment.briskpca_variant <- function(x, ...) {
  # From the caller's frame, where the functions in a formula are found.
  do.call(augment.briskpca, list(x, ...), envir = parent.frame())
}
