#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' Plot a fit
#'
#' `autoplot()` returns one of the package's plots, and `plot()` draws it.
#'
#' @param object,x A fit from [pca_fit()] or [pca_cov()].
#' @param type A string: `"scree"`, `"scores"`, `"loadings"`, `"biplot"`,
#'   `"circle"`, `"contributions"` or `"error"`.
#' @param ... Arguments of [pca_plot_scree()], [pca_plot_scores()],
#'   [pca_plot_loadings()] and their kin.
#' @return A ggplot; invisibly from `plot()`.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' plot(fit)
#' autoplot(fit, "biplot") + ggplot2::ggtitle("Arrests in 1973")
#' @export
autoplot.briskpca <- function(object, type = "scree", ...) {
  plots <- list(
    scree = pca_plot_scree, scores = pca_plot_scores, loadings = pca_plot_loadings,
    biplot = pca_plot_biplot, circle = pca_plot_circle, contributions = pca_plot_contributions,
    error = pca_plot_error
  )
  plot_of_type(plots, type, object, ...)
}

# Calls the function of that type, with a classed error for an argument that it lacks.
plot_of_type <- function(.plots, .type, .fit, ...) {
  plot <- .plots[[check_choice(.type, "type", names(.plots))]]
  known <- names(formals(plot))[-1L]
  unknown <- Filter(function(name) nzchar(name) && is.na(pmatch(name, known)), ...names())
  if (length(unknown) > 0L || ...length() > length(known)) {
    abort_briskpca("argument", c(
      if (length(unknown) > 0L) {
        "The {(.type)} plot does not take {.arg {unknown}}."
      } else {
        "The {(.type)} plot was given too many arguments."
      },
      i = if (length(known) > 0L) "Its arguments are {.arg {known}}.",
      i = "The values of {.arg type} are {.val {names(.plots)}}."
    ))
  }
  plot(.fit, ...)
}

draw_plot <- function(plot) {
  print(plot)
  invisible(plot)
}

#' @rdname autoplot.briskpca
#' @export
plot.briskpca <- function(x, type = "scree", ...) {
  # These are the types of prcomp's plot, which is a base scree plot.
  if (isTRUE(type %in% c("barplot", "lines", "l")) || any(...names() %in% c("main", "npcs"))) {
    title <- if (!"main" %in% ...names()) list(main = deparse1(substitute(x)))
    style <- if (type == "scree") "barplot" else type
    return(do.call(stats::screeplot, c(list(quote(x), type = style), list(...), title)))
  }
  draw_plot(autoplot(x, type, ...))
}
