# Reads the weights of the rows, and keeps their column out of the analysis.

# Only those of a survey design may be `signed`.
check_weights <- function(weights, table, signed = !is.null(table$origin$design)) {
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
  if (!is.finite(largest) || !is.finite(min(weights)) || (min(weights) < 0 && !signed)) {
    rows <- which(!is.finite(weights) | (weights < 0 & !signed))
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

# Those of a batch or of new rows, of which none need count.
check_part_weights <- function(weights, table) {
  weights <- plain_values(weights)
  # An engine may give the type logical to a column that has no value in these rows.
  if (is.logical(weights) && all(is.na(weights))) weights <- as.double(weights)
  none_count <- is.numeric(weights) && length(weights) == table$n && isTRUE(all(weights == 0))
  if (none_count) as.double(weights) else check_weights(weights, table)
}

# The weights of rows that come to a fit: those `given`, those of a survey design, or else those of
# the fit's `source`, which is a column or an expression. NULL if there are none.
find_weights <- function(data, given, source = NULL) {
  if (is.null(given) && is_survey_design(data)) {
    return(unpack_design(data)$weights)
  }
  needed <- needed_columns(source)
  if (is.null(given) && length(needed) > 0L && all(needed %in% colnames(data))) {
    given <- evaluate_in_data(rlang::new_quosure(source, baseenv()), as_data_frame(data, "data"))
  }
  if (rlang::is_string(given)) column_at(data, find_columns(data, given, "weights")) else given
}

needed_columns <- function(source) if (is.character(source)) source else all.vars(source)

# The positions of the columns that hold one of these vectors, to rounding.
columns_equal_to <- function(x, vectors) {
  vectors <- Filter(function(values) is.numeric(values) && length(values) == NROW(x), vectors)
  if (length(vectors) == 0L || NROW(x) < 2L) {
    return(integer())
  }
  agree <- function(a, b) abs(a - b) <= 1e-12 * abs(b)
  number_at <- function(column, row) if (is.numeric(column)) .subset2(column, row) else NA
  unique(unlist(lapply(lapply(vectors, plain_values), function(values) {
    # One row rules out nearly every column.
    row <- c(which.max(values), 1L)[1L]
    cells <- if (is.data.frame(x)) vapply(x, number_at, 1, row) else x[row, ]
    Filter(
      function(j) all(agree(plain_values(column_at(x, j)), values) | is.na(values)) %in% TRUE,
      if (is.numeric(cells)) unname(which(agree(cells, values[row])))
    )
  })))
}

report_left_out <- function(names, positions, role) {
  if (length(positions) > 0L) {
    subject <- columns_phrase(column_labels(names, positions))
    count <- length(positions)
    inform_briskpca("left_out", c(
      "{subject} {cli::qty(count)}{?belongs/belong} to the {role}, and {?is/are} left out.",
      i = "To analyse such a column, name it in a formula."
    ))
  }
}
