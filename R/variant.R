#' Methods shared by kernel, robust, sparse and probabilistic fits
#'
#' [pca_kernel()], [pca_robust()], [pca_sparse()] and [pca_probabilistic()]
#' return plain lists that survive [saveRDS()]. They do not inherit from
#' `prcomp`, because other packages would then show wrong numbers. They work with
#' `print()`, `summary()`, `predict()`, [tidy()][tidy.briskpca_model],
#' `augment()`, `glance()`, [pca_plot_scree()] and [pca_plot_scores()]. Those with
#' loadings also work with [pca_plot_loadings()] and [pca_plot_biplot()].
#'
#' | Field | Holds |
#' |---|---|
#' | `x` | The scores, one row per input row; `NULL` if `retx = FALSE` |
#' | `loadings`, `rotation` | Unit vectors, one column per component; absent from kernel fits |
#' | `eigenvalues`, `sdev` | The variance and SD of each kept component |
#' | `contribution`, `cumulative` | Their shares of `total_variance` |
#' | `center`, `scale` | What was subtracted and divided by, or `FALSE` |
#' | `n`, `gaps`, `format_version` | As in [briskpca-fit] |
#'
#' @param object,x A fit from one of those four functions.
#' @param type `NULL` or a string: `"outliers"`, `"loadings"`, `"biplot"`,
#'   `"scores"` or `"scree"`. The default is the first that the model has.
#' @param ... Arguments of the plot. For `summary()`, it must be empty.
#' @return `summary()` gives the fields of the fit with `importance`, as in
#'   [summary.briskpca()]. `autoplot()` gives a ggplot, and `plot()` draws it.
#' @name briskpca-variants
#' @examples
#' summary(pca_robust(USArrests, rank. = 2, scale. = TRUE))
NULL

# `core` has the `sdev` and `contribution` of the kept components, and `fields`
# whatever else the model of this `kind` holds.
new_variant <- function(kind, core, blueprint, options, fields) {
  components <- paste0("PC", seq_along(core$contribution))
  by_component <- function(values) stats::setNames(values, components)
  loadings <- core$loadings
  if (!is.null(loadings)) dimnames(loadings) <- list(blueprint$names, components)
  adjustment <- function(name) {
    if (isFALSE(options[[name]])) FALSE else stats::setNames(core[[name]], blueprint$names)
  }
  sdev <- core$sdev
  common <- list(
    sdev = sdev, loadings = loadings, rotation = loadings, x = NULL,
    center = adjustment("center"), scale = adjustment("scale"),
    eigenvalues = by_component(sdev^2),
    contribution = by_component(pmin(core$contribution, 1)),
    cumulative = by_component(pmin(cumsum(core$contribution), 1)),
    total_variance = sdev[[1L]]^2 / core$contribution[[1L]],
    n = core$n, gaps = core$gaps, rows = NULL,
    settings = list(kind = kind, missing = options$missing),
    blueprint = blueprint, format_version = format_version
  )
  structure(c(common, fields), class = paste0("briskpca_", c(kind, "variant", "model")))
}

with_scores <- function(fit, scores, rows) {
  fit$x <- scores
  fit["rows"] <- list(rows)
  fit
}

variant_table <- function(x, supplementary) {
  table <- as_table(x, NULL, supplementary)
  if (!is.null(table$weights)) {
    abort_briskpca("weights", c(
      "This model cannot use the weights of a survey design.",
      i = "Use {.fn pca_fit} or {.fn pca_sparse}, or pass the unweighted data frame."
    ))
  }
  table
}

unweighted_formula_table <- function(formula, data, subset, supplementary) {
  formula_table(formula, data, subset, rlang::quo(NULL), supplementary)
}

report_fewer <- function(fit, asked, reason) {
  kept <- kept_count(fit)
  if (!is.null(asked) && kept < asked) {
    inform_briskpca("fewer_components", "Kept {kept} of the {asked} components: {reason}.")
  }
}

# A title, then facts, then notes.
describe_variant <- function(fit) {
  description <- switch(fit$settings$kind,
    kernel = describe_kernel(fit),
    robust = describe_robust(fit),
    sparse = describe_sparse(fit),
    probabilistic = describe_probabilistic(fit)
  )
  facts <- c(
    if (!is.null(fit$loadings)) count_of(nrow(fit$loadings), "variable"),
    if (!is.null(fit$loadings)) if (isFALSE(fit$scale)) "unscaled" else "scaled",
    if (!is.na(fit$n)) paste("n =", format_count(signif(fit$n, 10L))),
    count_of(kept_count(fit), "component"), description$facts
  )
  notes <- c(description$notes, gap_note(fit), ordinal_note(fit), ties_note(fit))
  c(description$title, toString(facts), as_bullets(notes), "")
}

#' @export
print.briskpca_variant <- function(x, digits = 4L, ...) {
  fit <- open_model(x, "x")
  writeLines(describe_variant(fit))
  print_components(fit, digits, "unit vectors")
  invisible(x)
}

#' @rdname briskpca-variants
#' @export
summary.briskpca_variant <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  fit$importance <- importance_matrix(fit)
  structure(fit, class = "summary.briskpca_variant")
}

#' @export
print.summary.briskpca_variant <- function(x, digits = 6L, ...) {
  writeLines(describe_variant(open_fit(x, "x", "summary.briskpca_variant")))
  print(t(importance_text(x, seq_len(kept_count(x)), digits)), quote = FALSE, right = TRUE)
  invisible(x)
}
