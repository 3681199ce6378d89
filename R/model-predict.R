#' Score new rows
#'
#' `predict()` gives new people their scores on the components of a fit, so that they can
#' be compared with those who were fitted. The new rows are centred and scaled with the
#' fit's own values, never with those of the new batch. One row therefore gets the same
#' score whether it comes alone or with others.
#'
#' Columns are matched by name, and extra ones are ignored. If either side has no names,
#' they are matched by position. The new rows are read as the fitted ones were, with the
#' same terms of a formula, levels of ordered factors, units of durations, missing codes
#' and [adjustment][pca_adjustment]. A column's own missing codes apply too.
#'
#' A column whose value labels differ from the fit's is matched by label. If that
#' cannot be done, or if its variable label states another unit, it is an error.
#' A term of the formula that cannot be computed from a single row is an error
#' too; see [pca_formulas].
#'
#' A table in Arrow, a database or Spark is scored inside its engine, by the
#' equations of [pca_sql()]. Nothing is computed until the result is used.
#'
#' @param object A fit from any fitting function, or from [pca_rotate()].
#' @param newdata A matrix, data frame, sparse `Matrix` or survey design, a
#'   named vector or list for one row, or a table in an [engine][pca_engines]. A `mids`
#'   or an `imputationList` gives each row's mean score over the imputations. If
#'   absent, the fit's own scores are used. For a precomputed kernel it holds
#'   the uncentred values between new rows and each training row.
#' @param whiten A flag: whether to divide each score by its SD. Components that
#'   are zero to rounding have no SD to divide by, and give 0.
#' @param missing A string. With `"omit"` an incomplete row scores NA, with
#'   `"fail"` it is an error, and with `"impute"` each missing value is taken at
#'   its expected value, if the row has the fit's `min_observed` share of its
#'   values. The default, `NULL`, imputes only if the fit did.
#' @param threads `NULL` or a whole number, as in [pca_fit()].
#' @param type A string: `"scores"` or, for a fit from [pca_robust()], `"distances"`.
#' @param na_codes `NULL`, a vector or a named list, as in [pca_fit()]: codes for no
#'   answer that these rows have, beside those that the fit knows.
#' @param screen `NULL` or a flag: whether to refuse rows in memory that plainly have
#'   other such codes; see [pca_screen()]. The default follows the fit.
#' @param ... Must be empty.
#' @return A numeric matrix with one row per row of `newdata`. For a table in an
#'   engine, a lazy table in which the scores replace the analysed columns.
#' @examples
#' fit <- pca_fit(~ log(Ozone) + Wind + Temp, airquality, scale. = TRUE)
#' predict(fit, data.frame(Ozone = c(40, NA), Wind = 9, Temp = 80))
#' predict(fit, list(Ozone = NA, Wind = 9, Temp = 80), missing = "impute")
#' @rawNamespace S3method(predict, briskpca_model, predict.briskpca)
#' @export
predict.briskpca <- function(object, newdata = NULL, whiten = FALSE, missing = NULL,
                             threads = NULL, type = "scores", ..., na_codes = NULL, screen = NULL) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  screen <- screen %||% isTRUE((fit$spec$start %||% fit$spec)$arguments$screen)
  reading <- table_reading()
  require_scorer(fit)
  factors <- if (check_flag(whiten, "whiten")) whitening_factors(fit)
  types <- c("scores", if (!is.null(fit$limits)) "distances")
  scoring <- check_choice(type, "type", types) == "scores"
  if (is.null(newdata)) {
    if (!is.null(missing)) abort_argument("missing", "NULL when there is no `newdata`", missing)
    scores <- fit_scores(fit)
    return(if (scoring) scale_columns(scores, factors) else fit$distances)
  }
  fit$encoder <- add_declared_codes(fit$encoder, na_codes)
  if (is_remote(newdata) && scoring) {
    return(predict_remote(fit, newdata, factors, missing))
  }
  if (holds_imputations(newdata) && scoring) {
    return(mean_of(lapply(imputation_list(newdata), function(rows) {
      score_table(fit, encode_rows(fit$encoder, rows), missing, factors, threads)
    })))
  }
  table <- encode_rows(fit$encoder, newdata)
  if (screen && scoring) screen_new_rows(fit, table, reading)
  scores <- score_table(fit, table, missing, if (scoring) factors, threads)
  if (scoring) scores else distance_table(fit, scores, orthogonal_distances(fit, table, threads))
}

# What multiplies a standardised row, or its kernel values.
score_coefficients <- function(fit) require_scorer(fit)$coefficients %||% fit$loadings

# The scores of an encoded table, with each component times its entry of `factors`.
score_table <- function(fit, table, missing = NULL, factors = NULL, threads = NULL, used = NULL) {
  missing <- prediction_rule(fit, missing)
  coefficients <- scale_columns(score_coefficients(fit), factors)
  if (!is.null(used)) coefficients <- coefficients[, used, drop = FALSE]
  imputer <- if (missing == "impute") imputer_of(fit)
  scores <- if (is.null(fit$loadings)) {
    kernel_scores(fit, table, coefficients, threads)
  } else {
    check_expansion(table, ncol(coefficients), "The scores")
    transform <- known_transform(fit)
    if (!is.null(imputer)) transform <- filling_rule(transform, imputer, fit$settings$min_observed)
    run_core(cpp_project, table, transform, coefficients, threads = threads)
  }
  if (missing == "fail" && anyNA(scores)) {
    covariates <- if (!is.null(table$covariates)) dense_values(table$covariates)
    lacking <- is.na(cbind(dense_values(given_table(table)), covariates))
    columns <- column_labels(c(table$names, table$covariates$names), which(colSums(lacking) > 0L))
    abort_briskpca("missing", c(
      "Values are missing in {columns_phrase(columns, 'column')}, in \\
       {columns_phrase(which(rowSums(lacking) > 0L), 'row')}.",
      i = "Set {.arg missing} to {.val omit} or {.val impute}."
    ))
  }
  scores
}

prediction_rule <- function(fit, missing) {
  if (is.null(missing)) {
    return(if (fit$settings$missing == "impute") "impute" else "omit")
  }
  check_choice(missing, "missing", c("omit", "fail", "impute"))
}

known_transform <- function(fit) {
  transform <- fit_transform(fit)
  if (anyNA(transform, recursive = TRUE)) {
    abort_briskpca("unknown_units", c(
      "This fit comes from a matrix, and does not know the means or SDs of the variables.",
      i = "Give {.fn pca_cov} the means as {.arg center} and, with a correlation matrix, the \\
       SDs as {.arg sd}."
    ))
  }
  transform
}

whitening_factors <- function(fit) {
  # Under rank correlations, the scores do not have the eigenvalues as variances.
  covariance <- fit$details$score_covariance
  sdev <- if (is.null(covariance)) score_sd(fit) else sqrt(diag(covariance))
  ifelse(is_null_component(fit) | sdev == 0, 0, 1 / sdev)
}
