#' Spearman and polychoric correlations
#'
#' `pca_fit(correlation = "spearman")` and `"polychoric"` analyse those
#' correlations in place of Pearson's. Both imply `scale. = TRUE`, use the
#' weights, and take every rule for missing values. The matrix is in
#' `fit$details$correlations`.
#'
#' Under `missing = "impute"`, each correlation comes from the rows that have both
#' values, as under `"pairwise"`, and incomplete rows are scored as described in
#' [pca_missing]. If missingness depends on other answers, such correlations can
#' be biased, and [multiple imputation][pca_imputations] is the better choice.
#'
#' # Spearman
#'
#' Pearson's correlation of the midranks. With weights, a value's rank is the
#' weight below it plus half the weight at it. Under `"pairwise"`, each column
#' is ranked once among the values it has, whereas [cor()] ranks again for each
#' pair.
#'
#' # Polychoric
#'
#' A column is ordinal if it is an ordered factor or has at most 12 distinct
#' values, which covers scales from 0 to 10. Two ordinal columns get their
#' polychoric correlation, an ordinal and a continuous one their polyserial
#' correlation, and two continuous ones Pearson's. The cuts come from each
#' column's own margin, and each correlation then maximises the likelihood of
#' its pair.
#'
#' Unused levels and most empty cells need no correction. But an empty corner can
#' put the estimate at 1 or -1, as with two rare symptoms that no one has both of.
#' It then gets half an observation, or the count that independence predicts if
#' that is less, with the margins kept. This is done in a 2 x 2 table, and in a
#' larger one if the corner expects under three rows. A correlation that still
#' reaches its bound of 0.9999 gives a warning. So does a matrix with negative
#' eigenvalues, which is repaired as under `missing = "pairwise"`.
#'
#' # Scores
#'
#' Scores are the standardised values times the eigenvectors, not estimates of
#' ranks or latent variables. So [predict()][predict.briskpca], [coef()] and [pca_formula()]
#' reproduce them, and the fit holds no table of the data's values. The
#' eigenvalues describe the analysed correlations: the scores have other
#' variances and are slightly correlated, as `fit$details$score_covariance`
#' shows. Rotated and whitened scores are rescaled to variance 1.
#'
#' @name pca_correlations
#' @examples
#' ratings <- attitude[1:4]
#' ratings[1:3] <- lapply(ratings[1:3], cut, breaks = 3, ordered_result = TRUE)
#' fit <- pca_fit(ratings, correlation = "polychoric")
#' fit
#' round(fit$details$correlations, 2)
NULL

correlation_failures <- list(
  too_large = c(
    "{subject} {cli::qty(count)}{?has/have} over {limits$levels} levels, too many for \\
     polychoric correlations.",
    i = "Merge levels, or convert with {.fn as.integer} to treat them as continuous."
  )
)

# `scale_given` says whether the user set `scale.`.
add_correlation_options <- function(options, correlation, encoder, scale_given) {
  options$correlation <- check_choice(
    correlation,
    "correlation",
    c("pearson", "spearman", "polychoric")
  )
  if (!isTRUE(options$center) || (scale_given && !isTRUE(options$scale))) {
    abort_briskpca(
      "argument",
      c(
        "{.code correlation = \"{correlation}\"} always centres and scales the columns.",
        i = "Leave out {.arg center} and {.arg scale.}."
      )
    )
  }
  options$scale <- TRUE
  options$most_levels <- limits$levels
  options$ordered_factors <- records_with(records_by_column(encoder), "levels")
  options
}

fit_correlation <- function(table, options, threads) {
  imputing <- options$missing == "impute"
  core <- correlation_core(table, overlay(options, if (imputing) list(scores = FALSE)), threads)
  report_correlations(core, table, options)
  if (!imputing) {
    return(core)
  }
  core$details$imputer <- run_core(cpp_imputer, table, options, threads = threads)
  if (!options$scores) {
    return(core)
  }
  filling <- filling_rule(core, core$details$imputer, options$min_observed)
  add_scores(core, run_core(cpp_materialize, table, filling, threads = threads), threads)
}

correlation_core <- function(table, options, threads) {
  core <- run_core(
    cpp_fit_correlation, table, options,
    threads = threads, messages = correlation_failures
  )
  dimnames(core$details$correlations) <- list(table$names, table$names)
  core
}

report_correlations <- function(core, table, options) {
  if (options$correlation == "polychoric") {
    report_polychoric(core$details, table$names)
    # The repair of pairwise correlations is reported with the missing values.
    if (!uses_pairs(options) || sum(core$gaps$cells) == 0L) {
      report_repair(core$details, "polychoric")
    }
  }
}

report_polychoric <- function(details, names) {
  if (!any(details$ordinal)) {
    warn_briskpca(
      "not_ordinal",
      c(
        "No column is ordinal, so all the correlations are Pearson's.",
        i = "Make a column with over 12 distinct values ordinal with {.fn ordered}."
      )
    )
  }
  if (length(details$extreme_columns) > 0L) {
    columns <- columns_phrase(column_labels(names, details$extreme_columns))
    warn_briskpca(
      "extreme_correlation",
      c(
        "{columns} have correlations at the bound of 0.9999, which are not to be trusted.",
        i = "Merge rare levels, or remove a column that repeats another."
      )
    )
  }
}

correlation_kind <- function(fit) fit$settings$correlation %||% "pearson"

correlation_notes <- function(fit) {
  if (correlation_kind(fit) == "pearson") {
    return(NULL)
  }
  continuous <- column_labels(rownames(fit$loadings), which(!fit$details$ordinal))
  filled <- fit$details$filled_tables
  c(
    if (length(continuous) > 0L) {
      paste0(
        "Taken as continuous, with polyserial or Pearson correlations: ",
        enumerate(continuous),
        "."
      )
    },
    if (filled > 0L) {
      paste0(
        "Up to half an observation was put in the empty corner of ",
        count_of(filled, "table"),
        "."
      )
    },
    "Scores are standardised values times loadings; their variances are not the eigenvalues."
  )
}
