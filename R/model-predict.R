#' Score new rows
#'
#' New rows are centred and scaled with the fit's own values, never with those
#' of the new batch. Columns are matched by name, and extra ones are ignored. If
#' either side has no names, they are matched by position. The terms of a
#' formula, the levels of ordered factors, the units of durations and declared
#' missing codes are applied as in the fit.
#'
#' A table in Arrow, a database or Spark is scored inside its engine, by the
#' equations of [pca_sql()]. Nothing is computed until the result is used.
#'
#' @param object A fit from [pca_fit()] or [pca_cov()].
#' @param newdata A matrix, data frame, sparse `Matrix` or survey design, a
#'   named vector or list for one row, or a table in an [engine][pca_engines]. If
#'   absent, the fit's own scores are used.
#' @param whiten A flag: whether to divide each score by its SD. Components that
#'   are zero to rounding have no SD to divide by, and give 0.
#' @param missing A string. With `"omit"` an incomplete row scores NA, with
#'   `"fail"` it is an error, and with `"impute"` its gaps are filled as in
#'   [pca_complete()]. The default, `NULL`, imputes only if the fit did.
#' @param threads `NULL` or a whole number, as in [pca_fit()].
#' @param ... Must be empty.
#' @return A numeric matrix with one row per row of `newdata`. For a table in an
#'   engine, a lazy table in which the scores replace the analysed columns.
#' @examples
#' fit <- pca_fit(~ log(Ozone) + Wind + Temp, airquality, scale. = TRUE)
#' predict(fit, data.frame(Ozone = c(40, NA), Wind = 9, Temp = 80))
#' predict(fit, list(Ozone = NA, Wind = 9, Temp = 80), missing = "impute")
#' @export
predict.briskpca <- function(object, newdata, whiten = FALSE, missing = NULL, threads = NULL, ...) {
  if (...length() > 0L) check_no_dots(...)
  fit <- fit_fields(object, "object")
  factors <- if (check_flag(whiten, "whiten")) whitening_factors(fit)
  if (base::missing(newdata) || is.null(newdata)) {
    if (!is.null(missing)) abort_argument("missing", "NULL when there is no `newdata`", missing)
    return(scale_columns(fit_scores(fit), factors, threads))
  }
  if (is_remote(newdata)) {
    return(predict_remote(fit, newdata, factors, missing))
  }
  coefficients <- scale_columns(fit$rotation, factors, threads)
  project_rows(fit, newdata, coefficients, missing, parent.frame(), threads)
}

# The standardised rows of `newdata` times `coefficients`.
project_rows <- function(fit, newdata, coefficients, missing, env, threads = NULL) {
  missing <- prediction_rule(fit, missing)
  table <- new_rows_table(fit$blueprint, nrow(fit$rotation), newdata, env)
  check_expansion(table, ncol(coefficients), "The scores")
  transform <- known_transform(fit)
  if (missing == "impute") transform$gap_model <- gap_model(fit)
  scores <- run_core(cpp_project, table, transform, coefficients, threads = threads)
  if (missing == "fail" && anyNA(scores)) {
    gaps <- is.na(run_core(cpp_materialize, table, transform))
    columns <- column_labels(table$names, which(colSums(gaps) > 0L))
    abort_briskpca("missing", c(
      "Values are missing in {columns_phrase(columns, 'column')}, in \\
       {columns_phrase(which(rowSums(gaps) > 0L), 'row')}.",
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
  sdev <- if (is.null(covariance)) kept_sdev(fit) else sqrt(diag(covariance))
  ifelse(is_null_component(fit), 0, 1 / sdev)
}

is_null_component <- function(fit) {
  !is.na(fit$rank) & seq_len(kept_count(fit)) > fit$rank
}
