# Replicates of a statistic that the core computes, and the sampling errors that they imply.

# The fitted rows, once the analysis is known to suit them.
resampled_rows <- function(fit, data, weights, threads) {
  if (!is.null(fit$spec$imputations)) {
    abort_briskpca("imputations", c(
      "This analysis cannot pool multiple imputations.",
      i = "Fit the incomplete rows with {.code missing = \"impute\"}, or fit one imputation."
    ))
  }
  require_given_values(fit, "Resampling")
  if (is.null(data)) abort_argument("data", "the rows that were fitted", NULL)
  ready_for_draws(fitted_rows(fit, data, weights, threads))
}

# The `estimate` of a core function that gives `width` values, and its `draws` under the scheme.
replicate_core <- function(core, rows, scheme, job, width, ...) {
  check_draw_size(scheme$draws, width, "Lower {.arg times}.")
  check_signed_weights(scheme$weights, rows$options)
  plan <- c(draw_plan(scheme$draws, width), job)
  plan$replicates <- scheme$weights
  plan$stages <- scheme$stages
  found <- run_core(core, rows$table, rows$options, plan, ...)
  count_failed_draws(found$draws, "resamples", rows)
  found
}

# One row for each draw that could be fitted. Their cross-product is the sampling covariance.
scaled_deviations <- function(draws, estimate, scheme) {
  fitted <- !is.na(draws[, 1L])
  multipliers <- scheme$scale * (scheme$rscales[fitted] %||% (1 / sum(fitted)))
  sqrt(multipliers) * sweep(draws[fitted, , drop = FALSE], 2L, c(estimate))
}

# Rows that are distributed as the error of the estimate. A design's stored replicates give only
# its covariance, so `times` normal errors are drawn from that.
sampling_errors <- function(draws, estimate, scheme, times) {
  deviations <- scaled_deviations(draws, estimate, scheme)
  if (is.null(scheme$rscales)) {
    return(deviations * sqrt(nrow(deviations)))
  }
  matrix(stats::rnorm(times * nrow(deviations)), times) %*% deviations
}
