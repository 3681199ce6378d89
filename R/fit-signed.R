# Calibration can give a row of a survey design a negative weight. The covariance matrix then
# comes from src/resampling/signed_weights.h.

has_negative <- function(weights) !is.null(weights) && min(weights, 0) < 0

check_signed_weights <- function(weights, options) {
  plain <- options$missing %in% c("omit", "fail") &&
    identical(options$correlation %||% "pearson", "pearson")
  if (!plain && has_negative(weights)) abort_failure(list(status = "negative_weights"), NULL)
}

fit_signed <- function(table, options, threads) {
  check_signed_weights(table$weights, options)
  if (!is.null(table$supplementary)) abort_failure(list(status = "negative_weights"), NULL)
  check_matrix_order(table$p, "Negative weights")
  core <- run_core(cpp_fit_signed, table, options, threads = threads)
  report_repair(core$details, "weighted")
  core
}
