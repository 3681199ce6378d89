#' The fields of a fit
#'
#' Every fitting function, and [pca_rotate()], returns a list of class
#' `briskpca_model` with these fields, and may add some of its own. A fit saved
#' with [saveRDS()] opens in every later version of the package.
#'
#' | Field | Holds |
#' |---|---|
#' | `loadings`, `rotation` | Unit vectors, one column per kept component |
#' | `x` | The scores, one row per input row; `NULL` if `retx = FALSE` |
#' | `eigenvalues` | The variance of each kept component |
#' | `contribution`, `cumulative` | Their shares of `total_variance` |
#' | `intercept` | The constants that give the scores a mean of zero |
#' | `sdev` | The SDs of all components, kept or not; NA if not computed accurately |
#' | `center`, `scale` | What was subtracted and divided by, or `FALSE` |
#' | `column_sd` | The SD of each column after scaling |
#' | `n` | The rows used, or the sum of frequency weights |
#' | `effective_n` | Kish's effective size under sampling weights, and otherwise `n` |
#' | `rank` | How many components stand above rounding error; NA if unknown |
#' | `solver` | The solver that ran |
#' | `convergence` | By component, whether it is `tied`; its `iterations` and `residuals` |
#' | `gaps` | The number of rows `omitted` and of missing `cells` by column, if any |
#' | `settings` | The conventions chosen in the call |
#' | `format_version` | The version of this layout |
#'
#' A component is tied if a computed neighbour has the same SD to 1e-8. Only
#' iterative solvers give iterations and relative residuals. The other fields
#' serve the package's own functions.
#'
#' Only an ordinary fit inherits from `prcomp`, because other packages would show
#' wrong numbers for the rest. The other models have `sdev` for the kept
#' components alone. A rotated fit has its pattern as `loadings`, and a kernel fit
#' has no loadings.
#'
#' # What each model can do
#'
#' All have `print()`, `summary()`, `predict()`, [update()][update.briskpca], the
#' [tidiers][tidy.briskpca], [pca_supplementary()], [pca_flip()], [pca_report()],
#' and plots of the scree and the scores.
#'
#' | | Ordinary | Rotated | Robust, probabilistic | Sparse | Kernel |
#' |---|---|---|---|---|---|
#' | Loadings, tables, their plots, [pca_label()] | Yes | Yes | Yes | Yes | No |
#' | Equations, SQL, scoring in an engine | Yes | Yes | Yes | Yes | No |
#' | [pca_outliers()], [pca_reconstruct()] | Yes | Yes | Yes | Yes | No |
#' | [pca_rotate()] | Yes | No | Yes | No | No |
#' | [pca_adequacy()], [pca_retain()], [pca_bootstrap()] | Yes | Yes | No | No | No |
#' | [pca_scales()], [pca_compare()], [pca_matrix()] | Yes | Yes | No | No | No |
#'
#' # Editing a fit
#'
#' Use [pca_flip()] and [pca_label()] to turn and name components. If you reverse
#' a sign by hand in `rotation`, `loadings` or `x`, as one does with `prcomp()`,
#' the package's functions take that component as reversed throughout. They
#' refuse a fit whose loadings were changed in any other way.
#'
#' # What a fit reveals
#'
#' By default a fit holds every row's scores, name, weight and supplementary
#' values. The scores on all components give back every analysed value, so share
#' such a fit only as you would share the data.
#'
#' With `retx = FALSE` it holds summaries alone, and nothing about groups. A fit
#' that imputes holds the range of each column, widened to round numbers. The
#' one exception is a formula: its text is kept, with the constants that its terms
#' need for new rows. Some of those are one person's value, such as the boundary
#' knots of `ns(age, 2)`, the maximum in `I(x / max(x))`, or a median.
#' [pca_formula()] shows them all. To avoid them, write round numbers in their place.
#' [pca_share()] checks all this, and refuses rare categories too.
#'
#' A plot holds only what it draws.
#'
#' @name briskpca-fit
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' fit$cumulative
#' fit$sdev
NULL

# Every model has these fields, so that `$` never matches a part of another name.
model_fields <- list(
  sdev = NULL, rotation = NULL, center = NULL, scale = NULL, x = NULL, loadings = NULL,
  eigenvalues = NULL, intercept = NULL, contribution = NULL, cumulative = NULL,
  total_variance = NULL, column_sd = NULL, n = NA_real_, effective_n = NA_real_,
  rank = NA_integer_, solver = NULL, convergence = NULL, gaps = NULL, details = NULL,
  supplementary = NULL, rows = NULL, settings = NULL, spec = NULL, encoder = NULL, scorer = NULL,
  seal = NULL, format_version = NULL
)

# What `details` may hold. Users read those that the help pages name.
detail_fields <- c(
  # Of a Spearman or polychoric fit.
  "correlations", "score_covariance", "ordinal", "filled_tables", "extreme_columns",
  # Of a matrix that was not positive semidefinite.
  "negative_eigenvalues", "largest_change",
  # The components that moments could not give.
  "withheld",
  # Of the eigenvalues that the model leaves, as shares: their sum and their sum of squares.
  "residual",
  # A robust fit's centre and spread of orthogonal distances, to the power 2/3.
  "orthogonal",
  # Why maximum likelihood may be biased; see find_imputation_doubts().
  "imputation_doubts",
  # Of many variables, how far out their values lie; see value_tail().
  "value_tail",
  # Of an adjusted fit.
  "explained", "level_shares",
  # What pca_share() must know; see small_cells().
  "cells"
)

# The one constructor. `fields` has at least the `sdev` and `contribution` of the components, and
# may add fields of the model's own. `scorer` says how rows are scored, and may be empty:
#
# coefficients  What multiplies a standardised row, or its kernel values, if not the loadings.
# sd            The SD of the scores under the model, if not `sdev`.
# imputer       The model that fills missing values; see src/covariance/filling.h.
# domains       What a filled value may be; see column_domains().
new_model <- function(fields, encoder, spec, settings, scorer = list()) {
  model <- model_fields
  model[names(fields)] <- fields
  model[c("settings", "spec", "encoder", "scorer")] <- list(settings, spec, encoder, scorer)
  model$format_version <- format_version
  model["details"] <- list(fields$details[intersect(detail_fields, names(fields$details))])

  kept <- seq_along(model$contribution)
  model$eigenvalues <- model$eigenvalues %||% model$sdev[kept]^2
  model$cumulative <- model$cumulative %||% pmin(cumsum(model$contribution), 1)
  model$total_variance <- model$total_variance %||% (model$sdev[[1L]]^2 / model$contribution[[1L]])
  names <- colnames(model$loadings) %||% paste0("PC", kept)
  if (!is.null(model$loadings) && is.null(colnames(model$loadings))) {
    dimnames(model$loadings) <- list(encoder$columns, names)
  }
  if (is.null(spec$rotation)) model["rotation"] <- list(model$loadings)
  for (field in c("eigenvalues", "contribution", "cumulative")) names(model[[field]]) <- names
  for (field in c("center", "scale", "column_sd")) {
    if (is.numeric(model[[field]])) names(model[[field]]) <- encoder$columns
  }
  class(model) <- model_class(spec)
  sealed(model)
}

# "PCA" makes factoextra read the fields in partner-factoextra.R. As a plain prcomp, a truncated
# fit would be shown with percentages that add up to 100. The other models are no prcomp at all.
model_class <- function(spec) {
  if (!is.null(spec$rotation)) {
    c("briskpca_rotated", "briskpca_model")
  } else if (spec$model == "pca") {
    c("briskpca", "briskpca_model", "prcomp", "PCA")
  } else {
    paste0("briskpca_", c(spec$model, "variant", "model"))
  }
}

# The model of a `table`, from what the core found with these `options`.
fitted_model <- function(core, table, spec, options, scorer = list(), threads = NULL) {
  screen_table(given_table(table), if (is.null(table$profile)) core$profile else own_profile(table))
  for (name in c("center", "scale")) {
    if (isFALSE(options[[name]])) core[[name]] <- FALSE
  }
  core <- without_null_dimensions(core, table$encoder)
  settings <- model_settings(options)
  settings$indicators <- options$indicators
  efficiency <- if (identical(settings$weight_type, "sampling")) core$efficiency else 1
  core$effective_n <- core$effective_n %||% (core$n * efficiency)
  core$details$value_tail <- value_tail(table, core, spec, settings, threads)
  if (settings$source == "data") {
    core$details <- c(core$details, list(cells = fitted_cells(table, options, core$gaps, threads)))
  }
  adjusted <- account_for_adjustment(core, table, options)
  fields <- adjusted$core
  fields[c("scores", "squared_lengths", "efficiency", "profile")] <- NULL
  model <- new_model(fields, adjusted$encoder, spec, settings, scorer)
  retx <- isTRUE(spec$arguments$retx)
  if (!retx && is.null(table$supplementary)) {
    return(model)
  }
  scores <- core$scores %||% score_table(model, table, threads = threads)
  model["supplementary"] <- list(relate_supplementary(model, table, scores, retx, threads))
  if (!retx) {
    return(model)
  }
  # Everything about single rows is in `x` and `rows`. A data.table sorts its columns in place.
  weights <- if (!is.null(table$weights)) rlang::duplicate(table$weights)
  model$x <- scores
  model$rows <- list(
    distances = core$squared_lengths, weights = weights, supplementary = table$supplementary
  )
  sealed(model)
}

# A model whose scores are the leading scores of `base` times `map`.
derived_model <- function(base, fields, spec, scorer, map, threads = NULL) {
  used <- seq_len(nrow(map))
  covariance <- base$details$score_covariance[used, used, drop = FALSE]
  if (!is.null(covariance)) fields$details$score_covariance <- crossprod(map, covariance %*% map)
  if (!is.null(base$intercept)) fields$intercept <- drop(base$intercept[used] %*% map)
  if (!is.null(base$x)) {
    scores <- table_of(base$x, used)
    fields$x <- run_core(cpp_project, scores, no_transform(scores$p), map, threads = threads)
    fields$rows <- base$rows
  }
  if (!is.null(base$supplementary)) {
    fields$supplementary <- if (is.null(base$x)) {
      mapped_supplementary(base, map)
    } else {
      relate_supplementary(base, fields$rows, fields$x, TRUE, threads)
    }
  }
  fields$na.action <- base$na.action
  new_model(fields, base$encoder, spec, base$settings, scorer)
}

model_settings <- function(options) {
  list(
    source = options$source %||% "data",
    centered = isTRUE(options$center),
    scaled = isTRUE(options$scale),
    cutoff = options$cutoff,
    weight_type = if (!is.null(options$weights) || isTRUE(options$weighted)) options$weight_type,
    missing = options$missing,
    min_observed = options$min_observed %||% formals(pca_fit.default)$min_observed,
    correlation = options$correlation,
    divisor = options$divisor
  )
}

# Every verb opens its model here. `class` admits the summary of one.
open_model <- function(fit, name = "fit", class = c("briskpca", "briskpca_model")) {
  if (!inherits(fit, class)) abort_argument(name, "a fit from `pca_fit()` or its kin", fit)
  honor_edits(migrate_model(open_saved(fit, name, class)))
}
