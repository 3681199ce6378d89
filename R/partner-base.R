# Base R's plots. The methods for prcomp assume that every row is scored and
# every SD is known.

#' @importFrom stats screeplot
#' @rawNamespace S3method(screeplot, briskpca_model, screeplot.briskpca)
#' @export
screeplot.briskpca <- function(x, npcs = NULL, ..., main = deparse1(substitute(x))) {
  fit <- open_model(x, "x")
  sdev <- known_spectrum(fit$unrotated %||% fit)$std.dev
  npcs <- check_count(npcs %||% min(10L, length(sdev)), "npcs", length(sdev))
  stats::screeplot(list(sdev = sdev), npcs = npcs, ..., main = main)
}

#' @importFrom stats biplot
#' @export
biplot.briskpca <- function(x, choices = 1:2, ...) {
  fit <- open_model(x, "x")
  choices <- check_components(choices, fit, 2L, count = 2L)
  scores <- fit_scores(fit)
  rownames(scores) <- rownames(scores) %||% seq_len(nrow(scores))
  plain <- list(
    sdev = fit$sdev,
    rotation = fit$rotation,
    x = scores[!is.na(scores[, 1L]), , drop = FALSE]
  )
  stats::biplot(structure(plain, class = "prcomp"), choices = choices, ...)
}

# Base R's biplot would rescale the other models wrongly.
#' @export
biplot.briskpca_model <- function(x, choices = 1:2, ...) {
  draw_plot(autoplot(x, "biplot", components = choices, ...))
}
