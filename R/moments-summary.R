#' Summaries of rows that merge exactly
#'
#' Use these functions when the rows cannot be brought together, because they are too
#' many for memory or may not leave their hospitals. PCA needs only the count, the means
#' and the co-moments of the rows. `pca_moments()` computes those for one batch or site,
#' and `pca_merge()` combines such summaries. [pca_fit()][pca_fit.briskpca_moments] on
#' the result equals the fit of all the rows at once. A batch may have any number of
#' rows, even none.
#'
#' A summary is a plain list whose size depends only on the number of columns.
#' Save it with [saveRDS()] to resume later or to send it to another site. It
#' opens in every later version of the package.
#'
#' # Privacy
#'
#' A summary stores no row, and no minimum or maximum. **It is still not
#' anonymous.** The summary of one row is that row, and the summary of two gives
#' both. With fewer rows than columns, it shows the space in which they lie. Two
#' summaries that differ by one person reveal that person, and a 0/1 column that
#' marks one person reveals their other values, as a category with one member does.
#' Pass a summary through [pca_share()] before it leaves your site, and give it one
#' row per person.
#'
#' # Sites
#'
#' Give every site the same formula. With `missing = "pairwise"`, each pair of columns
#' is summarised on the rows that have both, so a site that lacks one assay keeps its
#' patients. The fit then equals that of `pca_fit(missing = "pairwise")` on all the rows.
#' Name the summaries in `pca_merge()`, and its errors name the site. [pca_drift()] finds
#' a site that reports in another unit, and `pca_fit(adjust = )` takes out covariates
#' that the summary holds.
#'
#' @param x A matrix, data frame or sparse `Matrix`, or a table in an
#'   [engine][pca_engines].
#' @param formula A one-sided [formula][pca_formulas].
#' @param data A data frame, a survey design or a table in an engine, for the formula.
#' @param weights `NULL`, the name of a column as a string or, for data in
#'   memory, a numeric vector with one weight per row. All batches must give
#'   their weights in the same unit, so do not normalise them batch by batch.
#' @param missing A string: `"omit"`, `"fail"` or `"pairwise"`.
#' @param supplementary `NULL` or a character vector of columns to leave out.
#' @param nominal `NULL` or a character vector, as in [pca_mixed()]. Text and
#'   unordered factors are categories too. Batches may differ in which they have,
#'   and a summary with categories is fitted by [pca_mixed()].
#' @inheritParams pca_fit
#' @param ... For `pca_merge()`, summaries, which may be named. Columns are matched by name, and
#'   take the order of the first. `NULL` is skipped, so a loop can start from it.
#'   Columns must agree in their levels, units and labels. A missing code applies
#'   to the rows of the batch that declares it; the fit takes a code as missing in
#'   other rows only if every batch declared it.
#'
#' @return A list of class `briskpca_moments`. `n` is the number of rows used or
#'   the sum of frequency weights, and `gaps` counts the `omitted` rows and the
#'   missing `cells` by column. The other fields serve the package.
#' @examples
#' north <- pca_moments(USArrests[1:20, ])
#' south <- pca_moments(USArrests[21:50, 4:1])
#' pooled <- pca_merge(north, south)
#' pooled
#' pca_fit(pooled, scale. = TRUE)
#' @export
pca_moments <- function(x, ...) UseMethod("pca_moments")

#' @rdname pca_moments
#' @export
pca_moments.default <- function(x, weights = NULL, weight_type = "sampling", missing = "omit",
                                supplementary = NULL, threads = NULL, na_codes = NULL,
                                levels = NULL, screen = TRUE, nominal = NULL, ...) {
  check_no_dots(...)
  .mixed <- mixed_reading(nominal)
  summarise_rows(x, batch_reading(weights, weight_type, missing, threads, table_reading()))
}

#' @rdname pca_moments
#' @export
pca_moments.formula <- function(formula, data, weights = NULL, weight_type = "sampling",
                                missing = "omit", threads = NULL, na_codes = NULL, levels = NULL,
                                screen = TRUE, nominal = NULL, ...) {
  check_no_dots(...)
  .mixed <- mixed_reading(nominal)
  if (base::missing(data)) abort_argument("data", "the rows to summarise", NULL)
  weights <- batch_weights_argument(rlang::enquo(weights), data)
  if (is_survey_design(data)) data <- unpack_design(data)$data
  reading <- batch_reading(weights, weight_type, missing, threads, table_reading())
  summarise_rows(data, c(reading, list(formula = formula)))
}

# The weights that go with a formula, as a vector or the name of a column.
batch_weights_argument <- function(weights, data) {
  if (is_remote(data)) {
    written <- rlang::quo_get_expr(weights)
    is_column <- is.name(written) && as.character(written) %in% dplyr::tbl_vars(data)
    return(if (is_column) as.character(written) else rlang::eval_tidy(weights))
  }
  design <- if (is_survey_design(data)) data
  read <- read_weights(weights, if (is.null(design)) as_data_frame(data, "data"), design)
  if (rlang::is_string(read$source)) read$source else read$values
}

summarise_rows <- function(x, reading) {
  refuse_imputations(x)
  moments <- if (is_remote(x)) {
    remote_moments(open_remote(x, reading))
  } else {
    batch_moments(x, reading)
  }
  if (is.null(moments$pairs)) report_missing(moments, moments_table(moments), "omit")
  moments
}

# `sums` mirrors Moments in src/data/moments.h. `seen` counts every row, used or not.
new_moments <- function(sums, gaps, seen, weight_type, effective_n, encoder) {
  moments <- list(
    n = if (identical(weight_type, "frequency")) sums$weight else sums$rows,
    sums = sums, gaps = gaps, seen = seen, weight_type = weight_type,
    effective_n = effective_n, encoder = encoder, format_version = format_version
  )
  class(moments) <- "briskpca_moments"
  moments
}

column_sums <- c("mean", "remainder", "spread", "correlation")

open_moments <- function(moments, name) {
  if (!inherits(moments, "briskpca_moments")) {
    abort_argument(name, "a summary from `pca_moments()`", moments)
  }
  moments <- migrate_moments(open_saved(moments, name, "briskpca_moments"))
  p <- length(moments$gaps$cells)
  paired <- !is.null(moments$pairs)
  parts <- c(
    moments$sums[c("rows", "weight")],
    if (paired) moments$pairs[pair_fields] else moments$sums[column_sums]
  )
  sizes <- c(1L, 1L, if (paired) rep(p * p, 5L) else c(p, p, p, p * p))
  if (!identical(unname(lengths(parts)), sizes) || anyNA(parts, TRUE)) {
    abort_briskpca("damaged_moments", c(
      "The parts of this summary do not match each other.",
      i = "Compute it again with {.fn pca_moments}, rather than editing it."
    ))
  }
  moments
}

# A table without rows, which gives the core the names of the columns.
moments_table <- function(moments) new_table(NULL, moments$seen, NULL, moments$encoder)

#' @export
print.briskpca_moments <- function(x, ...) {
  moments <- open_moments(x, "x")
  table <- moments_table(moments)
  rows <- moments$sums$rows
  facts <- c(
    count_of(table$p, "variable"),
    paste("n =", format_count(signif(moments$n, 15L))),
    sprintf("%s weights on %s", moments$weight_type, count_of(rows, "row"))
  )
  columns <- enumerate(column_labels(table$names, seq_len(table$p)))
  writeLines(c(
    "Moments for PCA",
    toString(facts),
    strwrap(paste("Columns:", columns), exdent = 2L),
    if (moments$gaps$omitted > 0) {
      paste("*", count_of(moments$gaps$omitted, "row"), "omitted for missing values.")
    },
    if (!is.null(moments$pairs)) "* Each pair of columns uses the rows that have both.",
    if (rows > 10L && any(moments$cells$exceptions %in% 1:4) && is.null(x$min_cell)) {
      "* A category with few rows reveals them; see ?pca_share."
    },
    if (rows > 0 && rows <= max(table$p, 10L) && is.null(x$min_cell)) {
      "* So few rows may be recovered from their summary; see ?pca_share."
    }
  ))
  invisible(x)
}
