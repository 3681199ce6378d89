#' Principal component analysis
#'
#' Principal component analysis sums up many correlated variables in a few scores.
#' `pca_fit()` finds those components, and is where an analysis starts. Give it a data
#' frame, a matrix or a formula, and set `scale. = TRUE` unless the variables share one
#' unit. Then `summary()` shows how much of the variance each component holds,
#' [pca_table()] shows what it is made of, and [predict()][predict.briskpca] scores new
#' rows.
#'
#' It takes the arguments of [stats::prcomp()], and picks the fastest accurate solver.
#' `pca_power()` and `pca_svd()` are the same function with the solver fixed to power
#' iteration with deflation, or to the singular value decomposition.
#'
#' # Conventions
#'
#' * The covariance matrix is analysed unless `scale. = TRUE`.
#' * Each column of loadings has a positive sum. If the sum is zero, its first
#'   entry of largest magnitude is positive. Every solver follows this rule.
#' * Contributions are shares of the total variance, however few components
#'   were computed.
#' * Under `solver = "auto"`, the relative error of each SD is at most 1e-10, or
#'   10 times the machine epsilon times the ratio of the first SD to it,
#'   whichever is larger. A solver that does not converge raises an error.
#' * Fits repeat exactly, and leave R's random numbers alone.
#'
#' # Columns
#'
#' | Column | Analysed as |
#' |---|---|
#' | Double, integer, `integer64` | Its value |
#' | Logical | 0 and 1 |
#' | Ordered factor | The rank of its level |
#' | `difftime` | Its value, in its own units |
#' | Period or duration, from lubridate | Its length in seconds |
#' | Labelled, from haven or `read.spss()` | Its value; codes declared missing are missing |
#' | Matrix | Its columns |
#' | Text or a factor, with `levels` | The rank of its answer |
#' | Other text, factors and dates | An error, unless it is `supplementary`; see [pca_mixed()] |
#'
#' # Missing values
#'
#' * `"omit"` leaves out incomplete rows and says how many. Their scores are NA.
#' * `"fail"` raises an error.
#' * `"pairwise"` takes each covariance or correlation from the rows that have
#'   both values. If the matrix has negative eigenvalues, they are set to zero,
#'   the variances are restored, and a warning gives the largest change. `n` is
#'   that of the pair with the fewest rows. Incomplete rows score NA.
#' * `"impute"` estimates the means and covariances by maximum likelihood, from
#'   every row that has a value, and scores incomplete rows. See [pca_missing].
#'
#' Multiple imputations from mice or mitools are pooled; see [pca_imputations].
#'
#' @param x A numeric matrix, a data frame or a sparse `Matrix`, with one row
#'   per observation, or [multiple imputations][pca_imputations] of a data frame.
#' @param formula A one-sided formula, such as `~ age + log(bili)` or
#'   `~ . - id`; see [pca_formulas].
#' @param data A data frame, a list of columns, a design from the survey
#'   package, or multiple imputations.
#' @param subset A logical or index vector that selects rows, evaluated in
#'   `data`.
#' @param na.action A function or its name, as in `prcomp()`. [na.omit()] also
#'   drops incomplete rows from the scores. Prefer `missing`.
#' @param retx A flag: whether to return scores. Scores can give back the data;
#'   [briskpca-fit] says what a fit holds with and without them.
#' @param center,scale. A flag, or a numeric vector with one value per column:
#'   what to subtract from each column, and what to divide it by.
#' @param tol `NULL` or a number. Components whose SD is at most `tol` times the
#'   first are dropped.
#' @param rank. `NULL` or a whole number: the most components to keep.
#' @param cutoff `NULL` or a number up to 1. With 0.8, components are kept until
#'   their cumulative contribution reaches 80%.
#' @param solver A string: `"auto"`, `"power"`, `"svd"`, `"eigen"`, `"lanczos"`
#'   or `"randomized"`. See [pca_solvers].
#' @param weights `NULL`, a numeric vector with one weight per row, or the name
#'   of a column as a string. With a formula it is evaluated in `data`. Rows of
#'   weight zero are scored but not counted. A column that holds the weights is
#'   not analysed, unless a formula names it.
#' @param weight_type A string. `"sampling"` gives the variances of
#'   `survey::svyvar()`, and `"frequency"` those of repeated rows.
#' @param missing A string: `"omit"`, `"fail"`, `"pairwise"` or `"impute"`.
#' @param impute_rank `NULL` or a whole number: the components of the model behind
#'   `missing = "impute"`. The default lets the data decide; see [pca_missing].
#' @param min_observed A number from 0 to 1. When missing values are filled, a row
#'   that has a smaller share of its values gets NA scores, here and in `predict()`.
#' @param correlation A string: `"pearson"`, `"spearman"` or `"polychoric"`. The
#'   last two imply `scale. = TRUE`; see [pca_correlations].
#' @param supplementary `NULL` or a character vector of columns to carry along
#'   but not analyse. See [pca_supplementary()].
#' @param adjust `NULL` or a one-sided formula, such as `~ age + sex + site`: covariates
#'   to take out of every variable first. See [pca_adjustment].
#' @param level A string: `"total"`, or `"within"` or `"between"` to analyse only the
#'   variation within the clusters or between them. See [pca_adjustment].
#' @param cluster `NULL` or a string: the column that says which rows belong
#'   together, such as the visits of a patient or the pupils of a school. It is not
#'   analysed. [pca_bootstrap()] and [pca_retain()] keep such rows together.
#' @param na_codes `NULL`, a vector, or a list of vectors named by column: the exact
#'   values or words that mean "no answer", such as `c(98, 99)` or `list(q1 = 9)`.
#'   New rows, equations and SQL follow them.
#' @param levels `NULL`, a vector, or a list of vectors named by column: the answers
#'   in their order, for items stored as text or as factors. Answers match whatever
#'   their case and surrounding spaces, a blank one is missing, and any other is an
#'   error. A single vector passes over columns that have none of its answers.
#' @param screen A flag: whether to refuse a table that plainly has codes for no
#'   answer, a total row, an identifier or the like. See [pca_screen()].
#' @param .mixed For [pca_mixed()] alone.
#' @param divisor A string, `"n-1"` or `"n"`: the divisor of variances.
#' @param threads `NULL` or a whole number. The default is the option
#'   `briskpca.threads`, or else every available core.
#' @param ... Arguments of the default method. An unknown one is an error.
#'
#' @return A list of class `briskpca`, which also inherits from `prcomp`. See
#'   [briskpca-fit] for its fields.
#' @seealso [pca_cov()] for a published matrix; [summary.briskpca()],
#'   [predict.briskpca()], [pca_formula()] and [pca_plot_scree()] for the result.
#' @examples
#' fit <- pca_power(five_subjects[paste0("x", 1:5)], cutoff = 0.8)
#' summary(fit)
#'
#' pca_fit(~., data = iris, scale. = TRUE, supplementary = "Species")
#' pca_fit(airquality[1:4], scale. = TRUE, missing = "impute")
#' @export
pca_fit <- function(x, ...) UseMethod("pca_fit")

#' @rdname pca_fit
#' @export
pca_fit.default <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL,
                            rank. = NULL, cutoff = NULL, solver = "auto", weights = NULL,
                            weight_type = "sampling", missing = "omit", impute_rank = NULL,
                            correlation = "pearson", supplementary = NULL, divisor = "n-1",
                            threads = NULL, ..., adjust = NULL, cluster = NULL, level = "total",
                            na_codes = NULL, levels = NULL, screen = TRUE, min_observed = 0.5,
                            .mixed = NULL) {
  check_no_dots(...)
  reading <- table_reading()
  table <- read_imputations(x, function(x) as_table(x, weights, reading))
  options <- fit_options(
    table, center, scale., tol, rank., cutoff, solver, weight_type, missing, divisor
  )
  options$scores <- check_flag(retx, "retx") || !is.null(table$supplementary)
  options <- add_missing_options(options, impute_rank, min_observed)
  check_fit_size(table, options, correlation)

  if (!identical(correlation, "pearson")) {
    scale_given <- !base::missing(scale.)
    options <- add_correlation_options(options, correlation, table$encoder, scale_given)
  }
  spec <- new_spec("pca", table, "pca_fit")
  mixed <- table$reading$mixed
  if (identical(mixed$ordinal, "optimal")) {
    screen_table(table)
    options$rank <- options$rank %||% 2L
    table <- scale_optimally(table, options, threads)
  }
  fit_table(adjust_table(table, options, threads), mixed_spec(spec, mixed), options, threads)
}

fit_table <- function(table, spec, given, threads) {
  options <- add_category_options(given, table$encoder, table$reading$mixed$indicators)
  core <- if (!is.null(table$imputations)) {
    fit_imputations(table, options, threads)
  } else if (has_negative(table$weights)) {
    fit_signed(table, options, threads)
  } else if (is.null(options$correlation)) {
    run_core(cpp_fit, table, options, threads = threads)
  } else {
    fit_correlation(table, options, threads)
  }
  absent <- absent_categories(table$encoder, core$center)
  if (length(absent) > 0L) {
    for (i in seq_along(table$imputations)) {
      table$imputations[[i]] <- drop_categories(table$imputations[[i]], absent)
    }
    return(fit_table(drop_categories(table, absent), spec, given, threads))
  }
  core$details$imputation_doubts <- find_imputation_doubts(core, table, options)
  report_missing(core, table, options$missing, options)
  imputing <- options$missing == "impute"
  scorer <- if (imputing) filling_scorer(core$details$imputer, table, options, threads)
  fitted_model(core, table, spec, options, as.list(scorer), threads)
}

#' @rdname pca_fit
#' @export
pca_fit.formula <- function(formula, data = NULL, subset = NULL, na.action = NULL, ...,
                            weights = NULL, supplementary = NULL, adjust = NULL, cluster = NULL,
                            level = "total", na_codes = NULL, levels = NULL, screen = TRUE,
                            .mixed = NULL) {
  if (is.null(data) && "design" %in% ...names()) {
    abort_briskpca("argument", c(
      "Unknown argument {.arg design}.",
      i = "Pass the survey design as {.arg data}."
    ))
  }
  subset <- rlang::enquo(subset)
  weights <- rlang::enquo(weights)
  reading <- table_reading()
  if (is_remote(data)) {
    return(fit_remote_formula(formula, data, subset, weights, reading, ...))
  }
  table <- read_imputations(data, \(data) formula_table(formula, data, subset, weights, reading))
  action <- if (is.null(na.action)) "na.exclude" else na_action_name(na.action)
  if (action == "na.fail") {
    if ("missing" %in% ...names()) {
      abort_briskpca("argument", c(
        "{.code na.action = na.fail} already sets the rule for missing values.",
        i = "Remove either {.arg na.action} or {.arg missing}."
      ))
    }
    return(pca_fit.default(table, ..., missing = "fail"))
  }
  table$origin$na.action <- action
  fit <- pca_fit.default(table, ...)
  if (action == "na.omit") drop_unscored_rows(fit) else fit
}

#' @rdname pca_fit
#' @export
pca_power <- function(x, ...) fit_with_solver("power", x, ...)

#' @rdname pca_fit
#' @export
pca_svd <- function(x, ...) fit_with_solver("svd", x, ...)

fit_with_solver <- function(.solver, x, ...) {
  if ("solver" %in% ...names()) {
    abort_briskpca("argument", c(
      "This function always uses {.code solver = \"{(.solver)}\"}.",
      i = "To choose the solver, use {.fn pca_fit}."
    ))
  }
  # `x` is absent when the first argument is given as `formula =`.
  if (missing(x)) pca_fit(..., solver = .solver) else pca_fit(x, ..., solver = .solver)
}
