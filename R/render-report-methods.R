# The methods paragraph of a report: every convention behind its numbers.
methods_sentences <- function(fit, k, outliers) {
  settings <- fit$settings
  version <- utils::packageVersion("briskpca")
  rotation <- fit$spec$rotation
  turned <- component_names(fit)[fit$spec$components$signs < 0]
  c(
    sprintf(
      "Principal components were computed from the %s of %s",
      matrix_name(fit),
      count_of(nrow(fit$loadings), "variable")
    ),
    sprintf("with briskpca %s (%s solver).", version, (fit$unrotated %||% fit)$solver),
    if (settings$source == "matrix") {
      "The matrix was supplied in place of rows."
    } else {
      c(
        sprintf("Variances have the divisor %s.", settings$divisor),
        weights_sentence(settings),
        missing_sentence(fit)
      )
    },
    ordinal_note(fit),
    correlation_notes(fit),
    "The sign of each component makes its loadings sum to a positive number.",
    if (length(turned) > 0L) sprintf("It was then reversed for %s.", enumerate(turned)),
    "Contributions are shares of the total variance.",
    if (is.null(rotation)) {
      sprintf("The report covers %s, without rotation.", count_of(k, "component"))
    } else {
      paste0(rotation_heading(fit), ", was applied.")
    },
    if (!is.null(rotation) && is_oblique(rotation)) {
      "Tabled loadings are the standardised pattern."
    } else {
      sprintf("Tabled loadings are %s between variables and components.", loading_measure(fit))
    },
    if (settings$centered && !anyNA(fit$intercept)) {
      paste("Scores have mean zero, and", if (is.null(rotation)) "are not rescaled." else "SD 1.")
    },
    if (outliers) {
      c(
        "Outliers are judged by Hotelling's T-squared and the Q residual, against 99% limits from",
        "normal theory, raised where the bulk of the fitted rows shows a longer tail."
      )
    }
  )
}

weights_sentence <- function(settings) {
  switch(settings$weight_type %||% "none",
    none = "Rows were not weighted.",
    sampling = "Means and covariances use sampling weights, and n counts rows of positive weight.",
    frequency = "Each row counts as many times as its frequency weight."
  )
}

missing_sentence <- function(fit) {
  pooled <- imputations_note(fit)
  if (sum(fit$gaps$cells, fit$gaps$omitted) == 0L) {
    return(pooled %||% "No value was missing.")
  }
  c(
    pooled,
    if (uses_pairs(fit$settings)) "Each pair of variables was analysed on the rows that have both.",
    switch(fit$settings$missing,
      pairwise = NULL,
      impute = imputation_sentence(fit),
      "Rows with a missing value were left out."
    )
  )
}

imputation_sentence <- function(fit) {
  imputer <- imputer_of(fit)
  # Only the fits of format 1 hold an imputer that does not say which model it is.
  iterative <- fit$spec$model != "probabilistic" && is.null(imputer$unrestricted)
  sprintf(
    "Missing values were imputed by %s, with %s.",
    if (iterative) "regularised iterative PCA" else "maximum likelihood (EM)",
    describe_imputer(imputer)
  )
}
