#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' Plot a fit
#'
#' `autoplot()` returns one of the package's plots, and `plot()` draws it.
#'
#' @param object,x A fit from any fitting function, or from [pca_rotate()].
#' @param type `NULL` or a string: `"scree"`, `"scores"`, `"loadings"`, `"biplot"`,
#'   `"circle"`, `"contributions"`, `"error"` or, for a robust fit, `"outliers"`.
#'   The default is the scree of an ordinary fit, the outliers of a robust one, the
#'   scores of a kernel one, and otherwise the loadings.
#' @param ... Arguments of [pca_plot_scree()], [pca_plot_scores()],
#'   [pca_plot_loadings()] and their kin.
#' @return A ggplot; invisibly from `plot()`.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' plot(fit)
#' autoplot(fit, "biplot") + ggplot2::ggtitle("Arrests in 1973")
#' @rawNamespace S3method(autoplot, briskpca_model, autoplot.briskpca)
#' @export
autoplot.briskpca <- function(object, type = NULL, ...) {
  fit <- open_model(object, "object")
  plots <- c(
    if (!is.null(fit$limits)) list(outliers = pca_plot_outlier_map),
    if (!is.null(fit$loadings)) {
      list(
        loadings = pca_plot_loadings, biplot = pca_plot_biplot, circle = pca_plot_circle,
        contributions = pca_plot_contributions, error = pca_plot_error
      )
    },
    list(scores = pca_plot_scores, scree = pca_plot_scree)
  )
  type <- type %||% if (is.null(fit$solver)) names(plots)[1L] else "scree"
  plot <- plot_of_type(plots, type, fit, ...)
  if (is.null(fit$spec$rotation)) plot else plot + ggplot2::labs(subtitle = rotation_heading(fit))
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
#' @rawNamespace S3method(plot, briskpca_model, plot.briskpca)
#' @export
plot.briskpca <- function(x, type = NULL, ...) {
  # These are the types of prcomp's plot, which is a base scree plot.
  if (isTRUE(type %in% c("barplot", "lines", "l")) || any(...names() %in% c("main", "npcs"))) {
    title <- if (!"main" %in% ...names()) list(main = deparse1(substitute(x)))
    style <- if (is.null(type) || type == "scree") "barplot" else type
    return(do.call(stats::screeplot, c(list(quote(x), type = style), list(...), title)))
  }
  draw_plot(autoplot(x, type, ...))
}
