# The methods paragraph of a report: every convention behind its numbers. The sections that
# follow add what they did.
methods_sentences <- function(study) {
  fit <- study$fit
  settings <- fit$settings
  turned <- component_names(fit)[fit$spec$components$signs < 0]
  c(
    model_sentence(fit),
    if (settings$source == "matrix") {
      "The matrix was supplied in place of rows."
    } else {
      c(design_sentence(fit), weights_sentence(settings), missing_sentence(fit))
    },
    adjustment_notes(fit),
    ordinal_note(fit),
    retention_sentences(study),
    if (!is.null(fit$loadings)) rotation_sentences(fit),
    if (length(turned) > 0L) sprintf("The direction of %s was reversed.", enumerate(turned)),
    "Contributions are shares of the total variance.",
    if (settings$source != "matrix") sprintf("Variances have the divisor %s.", settings$divisor)
  )
}

model_sentence <- function(fit) {
  base <- fit$unrotated %||% fit
  variables <- count_of(length(fit$encoder$variables %||% seq_len(fit$encoder$width)), "variable")
  size <- if (is.na(fit$n)) "" else sprintf(" (n = %s)", format_count(signif(fit$n, 10L)))
  software <- paste("with briskpca", utils::packageVersion("briskpca"))
  if (!is.null(base$solver)) {
    return(sprintf(
      "Principal components were computed from the %s of %s%s, %s.",
      matrix_name(fit), variables, size, software
    ))
  }
  description <- describe_model(base)
  sprintf(
    "%s (%s) was applied to %s%s, %s.",
    description$title, toString(description$facts), variables, size, software
  )
}

design_sentence <- function(fit) {
  design <- fit$spec$design
  features <- c("strata", "clusters")[which(c(design$stratified, design$clustered) %in% TRUE)]
  c(
    if (anyNA(design$clustered)) {
      "The data come from a survey design with replicate weights."
    } else if (!is.null(design)) {
      sprintf(
        "The data come from a survey design with %s.",
        if (length(features) > 0L) enumerate(features) else "neither strata nor clusters"
      )
    },
    sprintf("Rows with the same %s form a cluster.", fit$spec$cluster)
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
      impute = c(imputation_sentence(fit), imputation_doubt_notes(fit)),
      sprintf("Rows with a missing value were left out (%s).", count_of(fit$gaps$omitted, "row"))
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

rotation_sentences <- function(fit) {
  rotation <- fit$spec$rotation
  c(
    if (is.null(rotation)) {
      "The components were not rotated."
    } else {
      sprintf(
        "The components were given %s %s rotation%s.",
        if (is_oblique(rotation)) "an oblique" else "an orthogonal",
        sub("Oblique ", "", rotation_titles[[rotation$method]], fixed = TRUE),
        paste0(collapse = "", c(
          if (startsWith(rotation$method, "promax")) paste(" of power", rotation$power),
          if (!is.null(rotation$target)) " towards given loadings",
          if (is.null(rotation$target) && rotation$normalize) ", with Kaiser normalisation"
        ))
      )
    },
    if (is_oblique(rotation)) {
      "Tabled loadings are the standardised pattern."
    } else {
      sprintf("Tabled loadings are %s.", loading_measure(fit))
    }
  )
}
