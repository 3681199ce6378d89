#' PCA of numbers, ordered answers and categories
#'
#' `pca_mixed()` is [pca_fit()] for tables that have text or unordered factors. It
#' gives what is known as factor analysis of mixed data, as multiple correspondence
#' analysis when all the columns are categories, and as a wealth index when the
#' categories are a household's assets.
#'
#' Numbers are standardised. A nominal variable fills one indicator column for each
#' category. Categories are matched by their labels, whatever the case or the spaces
#' around them. In new rows, one that the fit has not seen is an error that names
#' it; in SQL and in equations it gives a missing score. So does a category that
#' occurs only in rows that the fit left out.
#'
#' With `indicators = "mca"`, each centred indicator is divided by the root of its
#' category's share, so that a variable with L categories has the variance L - 1.
#' With `"standardized"`, each indicator has the variance 1, as in the wealth index
#' of the Demographic and Health Surveys.
#'
#' [pca_categories()] gives the variables' squared loadings and the categories'
#' coordinates. `summary()` of factors alone adds the adjusted shares of Benzecri and
#' of Greenacre, since the plain shares of indicators are always small.
#'
#' # Optimal scaling
#'
#' With `ordinal = "optimal"`, each ordered factor gets the values, in the order of
#' its levels, with which `rank.` components hold the most variance. The default is
#' two components. The values come from the complete rows, and [pca_plot_categories()]
#' draws them. They are fitted to the same rows as the components, so
#' [pca_bootstrap()] and parallel analysis, which would take them as known, are refused.
#'
#' @param x A data frame or a formula, as for [pca_fit()]; a summary from
#'   [pca_moments()]; or a table in an [engine][pca_engines].
#' @param ... Arguments of [pca_fit()], such as `data`, `rank.`, `weights`,
#'   `supplementary`, `na_codes` and `levels`. `missing` may not be `"pairwise"`.
#' @param nominal `NULL` or a character vector: columns of numbers, or ordered
#'   factors, to take as categories. Labelled codes go by their labels.
#' @param ordinal A string: how ordered factors enter. `"rank"` uses the ranks of
#'   their levels, `"nominal"` ignores their order, and `"optimal"` fits their values.
#' @param indicators A string, `"mca"` or `"standardized"`: how indicators are scaled.
#' @param divisor A string, `"n"` or `"n-1"`. It changes the scores by a constant
#'   factor, and leaves the eigenvalues as they are.
#' @return A fit, as from [pca_fit()], with a row of loadings for each category.
#' @seealso [pca_quantiles()] to cut an index into quintiles.
#' @examples
#' fit <- pca_mixed(iris, rank. = 2)
#' summary(fit)
#' pca_categories(fit)
#' pca_mixed(~ mpg + wt + cyl + gear, mtcars, nominal = c("cyl", "gear"), rank. = 2)
#' @export
pca_mixed <- function(x, ..., nominal = NULL, ordinal = "rank", indicators = "mca", divisor = "n") {
  mixed <- mixed_reading(nominal, ordinal, indicators)
  given <- intersect(c("center", "scale.", "scale", "correlation"), ...names())
  if (length(given) > 0L) {
    abort_briskpca("argument", c(
      "{.fn pca_mixed} centres and scales the columns in its own way.",
      i = "Leave out {.arg {given}}."
    ))
  }
  pca_fit(x, ..., scale. = TRUE, divisor = divisor, .mixed = mixed)
}

mixed_reading <- function(nominal, ordinal = "rank", indicators = "mca") {
  if (!is.null(nominal) && (!is.character(nominal) || anyNA(nominal))) {
    abort_argument("nominal", "NULL or the names of columns", nominal)
  }
  list(
    nominal = nominal,
    ordinal = check_choice(ordinal, "ordinal", c("rank", "nominal", "optimal")),
    indicators = check_choice(indicators, "indicators", c("mca", "standardized"))
  )
}

# `variables` gives the core the variable of each column.
add_category_options <- function(options, encoder, indicators) {
  if (length(nominal_variables(encoder)) == 0L) {
    return(options)
  }
  if (options$missing == "pairwise") {
    abort_briskpca("argument", c(
      "The indicators of a variable must come from the same rows, so they cannot be paired singly.",
      i = "Use {.code missing = \"impute\"}."
    ))
  }
  overlay(options, list(
    indicators = indicators, is_indicator = is_indicator(encoder),
    variables = column_variables(encoder), rank = min(options$rank, dimension_count(encoder))
  ))
}

# The spec as that of a call to pca_mixed().
mixed_spec <- function(spec, mixed) {
  if (!is.null(mixed)) {
    spec$fitter <- "pca_mixed"
    spec$arguments <- c(spec$arguments[names(spec$arguments) != "scale."], mixed)
  }
  spec
}

without_null_dimensions <- function(core, encoder) {
  if (length(nominal_variables(encoder)) > 0L) {
    core$sdev <- utils::head(core$sdev, dimension_count(encoder))
    if (is.na(core$rank) && isTRUE(all(core$sdev > 1e-6))) core$rank <- length(core$sdev)
  }
  core
}

# The positions of the indicators whose `means` show that no counted row has their category.
absent_categories <- function(encoder, means) {
  indicator <- is_indicator(encoder)
  single <- unique(column_variables(encoder)[indicator & means > 1 - 1e-12])
  if (length(single) > 0L) {
    subject <- columns_phrase(column_labels(encoder$variables, single))
    abort_briskpca("constant", c(
      "{subject} {cli::qty(length(single))}{?has/have} only one category in the rows used.",
      i = "Leave {cli::qty(length(single))}{?it/them} out of the analysis."
    ))
  }
  which(indicator & means == 0)
}

# The table with the values of its ordered factors fitted; see src/models/optimal_scaling.h.
scale_optimally <- function(table, options, threads) {
  records <- table$encoder$records
  items <- setdiff(records_with(records, "levels"), nominal_variables(table$encoder))
  if (options$missing == "pairwise") abort_argument("missing", "another rule here", "pairwise")
  if (!is.null(table$imputations) || has_negative(table$weights) || length(items) == 0L) {
    abort_briskpca("argument", c(
      "Optimal scaling needs ordered factors, in one table with no negative weight.",
      i = "Give the answers their order with {.arg levels}, or use {.code ordinal = \"rank\"}."
    ))
  }
  for (j in items) records[[j]]$parts <- records[[j]]$levels
  encoder <- new_encoder(table$encoder$variables, records)
  crossed <- overlay(table, list(p = encoder$width, names = encoder$columns))
  crossed$categories <- category_counts(encoder)
  complete <- overlay(options, list(missing = sub("impute", "omit", options$missing)))
  sums <- run_core(cpp_moments, crossed, complete, threads = threads)$sums
  if (sums$rows < 2) abort_failure(list(status = "too_few_rows"), table)
  absent_categories(encoder, sums$mean)

  # Only an item's indicators stay in their own units, and those of unused levels are left out.
  variables <- column_variables(encoder)
  of_item <- variables %in% items
  used <- sums$spread > 0
  by_share <- is_indicator(encoder) & table$reading$mixed$indicators == "mca"
  sds <- ifelse(of_item, sums$spread / sqrt(sums$weight), sqrt(1 - sums$mean * by_share))[used]
  request <- list(
    covariance = sums$correlation[used, used] * outer(sds, sds), means = sums$mean[used],
    starts = match(items, variables[used]), sizes = tabulate(variables[used])[items],
    factors = rep(1, sum(used)), rank = options$rank
  )
  fitted <- run_core(cpp_optimal_values, request, threads = threads, messages = scaling_failures)
  values <- replace(rep(NA_real_, encoder$width), used, fitted)
  for (j in items) {
    own <- values[variables == j]
    own <- stats::approx(seq_along(own), own, seq_along(own), rule = 2L)$y
    table$encoder$records[[j]]$values <- own
    table$blocks[[j]] <- own[table$blocks[[j]]]
  }
  table
}

scaling_failures <- list(
  scaling_unsettled = c(
    "The values of the ordered answers did not settle.",
    i = "Ask for fewer components, or use {.code ordinal = \"rank\"}."
  )
)

has_fitted_values <- function(fit) length(records_with(fit$encoder$records, "values")) > 0L

# For analyses that would take fitted values as known.
require_given_values <- function(fit, job) {
  if (has_fitted_values(fit)) {
    abort_briskpca("unsupported", c(
      "{job} would take the optimal values of the answers as known, though they were fitted.",
      i = "Use a fit with {.code ordinal = \"rank\"}."
    ))
  }
}

# For analyses that set each column against the others.
require_single_columns <- function(fit, job) {
  if (has_categories(fit)) {
    abort_briskpca("unsupported", c(
      "{job} sets each column against the others, but indicators determine each other.",
      i = "Use a fit of the numbers and ordered answers alone."
    ))
  }
}

# The indicators of a variable are rotated as one.
rotation_by_variable <- function(rotation, fit, normalize_given) {
  if (is_oblique(rotation)) {
    abort_briskpca("unsupported", c(
      "The {rotation$method} rotation cannot keep the categories of a variable together.",
      i = "Use {.code method = \"varimax\"}."
    ))
  }
  normalize <- normalize_given && rotation$normalize
  overlay(rotation, list(normalize = normalize, variables = column_variables(fit$encoder)))
}
