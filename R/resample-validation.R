# Cross-validation of the number of components, by predicting held-out cells.

# The error with 0, 1, 2, ... components, relative to the first.
cell_errors <- function(rows, folds, threads) {
  if (!is.null(rows$imputations)) {
    abort_briskpca("imputations", c(
      "Cross-validation would predict imputed values from the values that gave them.",
      i = "Use parallel analysis."
    ))
  }
  n <- length(rows$used)
  folds <- min(folds, max(rows$clusters %||% n))
  most <- min(rows$table$p - 1L, n - ceiling(n / folds) - 1L, 100L)
  if (most < 1L) {
    abort_briskpca(
      "too_few_rows",
      c(
        "Cross-validation needs two variables, and two rows outside each fold.",
        i = "Use another rule."
      )
    )
  }
  errors <- run_core(
    cpp_cross_validate,
    rows$table,
    rows$options,
    c(draw_plan(folds, most + 1L), list(clusters = rows$clusters)),
    threads = threads
  )
  count_failed_draws(errors, "folds", rows)
  totals <- colSums(errors, na.rm = TRUE)
  totals / totals[1L]
}
