# The rules for the number of components: which suit a fit, and what each counts.

rule_titles <- c(
  cumulative = "Cumulative",
  kaiser = "Kaiser",
  elbow = "Elbow",
  parallel = "Parallel analysis",
  map = "Minimum average partial",
  cv = "Cross-validation"
)

unsuited_rules <- function(fit, data) {
  c(
    if (!suits_partials(fit, data)) "map",
    if (!fit$settings$centered || has_fitted_values(fit)) c("parallel", "cv"),
    if (has_categories(fit) || !is.null(fit$spec$imputations)) "cv",
    if (is_survey_design(data) && has_negative(unpack_design(data)$weights)) "cv",
    if (is.null(data) && is.na(fit$n)) "parallel"
  )
}

retention_rules <- function(rule, fit, data) {
  needing_data <- if (is.null(data)) {
    c("cv", if (!suits_normal_draws(fit) && !holds_weighted_rows(fit)) "parallel")
  }
  if (identical(rule, "all")) {
    return(setdiff(names(rule_titles), c(needing_data, unsuited_rules(fit, data))))
  }
  if (!is.character(rule) || length(rule) == 0L) {
    check_choice(rule, "rule", names(rule_titles))
  }
  for (name in rule) {
    check_choice(name, "rule", names(rule_titles))
  }
  if (any(rule %in% needing_data)) {
    abort_briskpca(
      "no_data",
      c(
        "For this fit, {.val {intersect(rule, needing_data)}} cannot be applied without the rows.",
        i = if (had_clustered_design(fit)) {
          "Supply the survey design as {.arg data}."
        } else if (!is.null(fit$spec$imputations)) {
          "Supply the imputations as {.arg data}."
        } else {
          "Supply the rows that were fitted as {.arg data}."
        }
      )
    )
  }
  unique(rule)
}

# How many shares exceed their thresholds, by more than rounding, before the
# first that does not.
leading_count <- function(shares, thresholds) {
  above <- shares > thresholds * (1 + 1e-10)
  end <- match(TRUE, is.na(above) | !above, nomatch = length(above) + 1L)
  if (end <= length(above) && is.na(above[end])) NA_integer_ else end - 1L
}

elbow_count <- function(shares) {
  if (anyNA(shares)) {
    return(NA_integer_)
  }
  chord <- seq(shares[1L], shares[length(shares)], length.out = length(shares))
  max(which.max(chord - shares) - 1L, 1L)
}

report_undecided <- function(k) {
  if (anyNA(k)) {
    warn_briskpca(
      "undecided",
      c(
        "The fit computed too few eigenvalues to apply {.val {names(k)[is.na(k)]}}.",
        i = "Fit again with more components, or with {.code solver = \"eigen\"}."
      )
    )
  }
}
