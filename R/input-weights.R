check_weights <- function(weights, table) {
  weights <- plain_values(weights)
  if (!is.numeric(weights) || NCOL(weights) != 1L) {
    abort_argument("weights", "a numeric vector or the name of a column", weights)
  }
  if (length(weights) != table$n) {
    abort_briskpca("weights", c(
      "{.arg weights} has {length(weights)} value{?s}, but the data have {table$n} rows.",
      i = "Give one weight per row."
    ))
  }
  weights <- as.double(weights)
  largest <- max(weights)
  if (!is.finite(largest) || min(weights) < 0) {
    rows <- which(!is.finite(weights) | weights < 0)
    abort_briskpca("weights", c(
      "{.arg weights} is negative, missing or infinite in \\
       {columns_phrase(table$source_rows[rows] %||% rows, 'row')}.",
      i = "To leave a row out of the fit, give it the weight 0."
    ))
  }
  if (largest == 0) {
    abort_briskpca("weights", c(
      "Every weight is zero.",
      i = "At least two rows need a positive weight."
    ))
  }
  weights
}
