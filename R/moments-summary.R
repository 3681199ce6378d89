#' Summaries of rows that merge exactly
#'
#' PCA needs only the count, the means and the co-moments of the rows.
#' `pca_moments()` computes them, `pca_merge()` combines those of separate
#' batches or sites, and [pca_fit()][pca_fit.briskpca_moments] on the result
#' equals the fit of all the rows at once. A batch may have any number of rows,
#' even none.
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
#' Check the `n` that `print()`
#' shows against your site's disclosure rules before you share one.
#'
#' @param x A matrix, data frame or sparse `Matrix`, or a table in Arrow, a
#'   database or Spark; see [pca_engines].
#' @param weights `NULL`, the name of a column as a string or, for data in
#'   memory, a numeric vector with one weight per row. All batches must give
#'   their weights in the same unit, so do not normalise them batch by batch.
#' @param missing A string: `"omit"` or `"fail"`.
#' @param supplementary `NULL` or a character vector of columns to leave out.
#' @param nominal `NULL` or a character vector, as in [pca_mixed()]. Text and
#'   unordered factors are categories too. Batches may differ in which they have,
#'   and a summary with categories is fitted by [pca_mixed()].
#' @inheritParams pca_fit
#' @param ... For `pca_merge()`, summaries. Columns are matched by name, and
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
pca_moments <- function(x, weights = NULL, weight_type = "sampling", missing = "omit",
                        supplementary = NULL, threads = NULL, na_codes = NULL, levels = NULL,
                        screen = TRUE, nominal = NULL) {
  refuse_imputations(x)
  .mixed <- mixed_reading(nominal)
  reading <- batch_reading(weights, weight_type, missing, threads, table_reading())
  moments <- if (is_remote(x)) {
    remote_moments(open_remote(x, reading))
  } else {
    batch_moments(x, reading)
  }
  report_missing(moments, moments_table(moments), "omit")
  moments
}

# How each batch is read. It travels to Spark's workers, so it holds plain values only.
batch_reading <- function(weights, weight_type, missing, threads, reading) {
  c(reading, list(
    weights = weights,
    weight_type = check_choice(weight_type, "weight_type", c("sampling", "frequency")),
    missing = check_choice(missing, "missing", c("omit", "fail")),
    threads = threads,
    first_row = 1
  ))
}

batch_moments <- function(x, reading) {
  table <- batch_table(x, reading)
  check_matrix_order(table$p, "A summary")
  core <- run_on_batch(cpp_moments, table, reading)
  screen_table(table, core$profile)
  gaps <- list(omitted = core$omitted, cells = stats::setNames(core$cells, table$names))
  weight_type <- if (!is.null(reading$weights)) reading$weight_type
  counts <- identical(weight_type, "frequency")
  size <- if (counts) core$sums$weight else core$sums$rows * core$efficiency
  new_moments(core$sums, gaps, as.double(table$n), weight_type, size, table$encoder)
}

run_on_batch <- function(job, table, reading, ...) {
  options <- fit_options(table, weight_type = reading$weight_type, missing = reading$missing)
  run_core(job, table, options, ..., threads = reading$threads, messages = batch_messages)
}

batch_messages <- list(
  missing = c(
    "{subject} {cli::qty(count)}{?has/have} missing values, in {columns_phrase(rows, 'row')}.",
    i = "Set {.arg missing} to {.val omit}."
  ),
  changed_source = c(
    "The rows changed between the first and the second pass.",
    i = "Fit a table that stays the same, such as a stored copy of the query."
  )
)

# As as_table(), but a batch may have fewer than two rows, and none that count.
batch_table <- function(x, reading) {
  parts <- set_aside(as_rectangle(x), reading$weights, reading)
  table <- parts$table
  if (table$p == 0L) check_shape(table)
  if (reading$first_row > 1) table$source_rows <- reading$first_row:(reading$first_row + table$n)
  if (!is.null(parts$weights)) table$weights <- batch_weights(parts$weights, table)
  table
}

batch_weights <- function(weights, table) {
  weights <- plain_values(weights)
  # An engine may give the type logical to a column that has no value in this batch.
  if (is.logical(weights) && all(is.na(weights))) weights <- as.double(weights)
  none_count <- is.numeric(weights) && length(weights) == table$n && isTRUE(all(weights == 0))
  if (none_count) as.double(weights) else check_weights(weights, table)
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

open_moments <- function(moments, name) {
  if (!inherits(moments, "briskpca_moments")) {
    abort_argument(name, "a summary from `pca_moments()`", moments)
  }
  moments <- migrate_moments(open_saved(moments, name, "briskpca_moments"))
  p <- length(moments$gaps$cells)
  sizes <- lengths(moments$sums[c("rows", "weight", "mean", "remainder", "spread", "correlation")])
  if (!identical(unname(sizes), c(1L, 1L, p, p, p, p * p)) || anyNA(moments$sums, TRUE)) {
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
    if (any(is_indicator(moments$encoder) & moments$sums$mean * rows < 5 & moments$sums$mean > 0)) {
      "* A category with few rows reveals them; see ?pca_moments."
    },
    if (rows > 0 && rows <= max(table$p, 10L)) {
      "* So few rows may be recovered from their summary; see ?pca_moments."
    }
  ))
  invisible(x)
}
