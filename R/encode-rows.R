# Reads new rows the way a fit read its own. The blueprint holds:
#
# names         The analysed columns, or NULL if they had no names.
# variables     The data frame's columns, before matrix columns were split.
# rules         By variable, its levels, units or declared missing codes.
# labels        Variable labels, by name.
# terms         For a formula, the expression behind each variable.
# codings       By column that a term computes from, its levels, units or codes.
# pooled_terms  Terms that cannot be computed for new rows.
#
# `env` is where the functions named in a formula are looked up.
new_rows_table <- function(blueprint, p, newdata, env, name = "newdata") {
  if (!is.matrix(newdata) && !is.data.frame(newdata)) newdata <- as_new_rows(newdata, p > 1L, name)
  unnamed <- is.null(column_names(newdata))
  # A matrix stays as it is, sparse or not, unless terms have to be computed from it.
  by_column <- unnamed ||
    (!is.data.frame(newdata) && identical(blueprint$names, blueprint$variables))
  if (by_column && length(cpp_computed_terms(blueprint$terms)) == 0L) blueprint$terms <- NULL
  if ((!is.null(blueprint$terms) || !is.null(blueprint$rules)) && !is.data.frame(newdata)) {
    newdata <- as_data_frame(as.matrix(newdata), name)
    if (unnamed) names(newdata) <- NULL
  }

  table <- if (is.null(blueprint$terms)) {
    table_of(newdata, match_columns(blueprint, newdata, name), blueprint)
  } else {
    table_of_terms(blueprint, newdata, env, name)
  }
  if (table$p != p) {
    abort_briskpca("column_count", c(
      "{.arg {name}} has {table$p} column{?s}, but the fit has {p}.",
      i = "Columns without names are matched by position."
    ))
  }
  check_matrix_columns(blueprint$names, table$names, name)
  table
}

# A vector is one row if it has names or `is_row` says so, and otherwise one column.
as_new_rows <- function(newdata, is_row, name) {
  if (is_survey_design(newdata)) newdata <- unpack_design(newdata)$data
  if (is.list(newdata) && !is_remote(newdata) && is.null(dim(newdata))) {
    newdata <- as_data_frame(newdata, name)
  }
  if (is.null(dim(newdata)) && is.numeric(newdata) && (is_row || !is.null(names(newdata)))) {
    newdata <- t(newdata)
  }
  as_rectangle(newdata, name)
}

table_of_terms <- function(blueprint, newdata, env, name) {
  if (length(blueprint$pooled_terms) > 0L) {
    terms <- column_labels(blueprint$pooled_terms, seq_along(blueprint$pooled_terms))
    abort_briskpca("pooled_term", c(
      "{columns_phrase(terms, 'Term')} cannot be computed for new rows: each value depends on \\
       the other rows.",
      i = "Add the values to the data as a column, and fit that."
    ))
  }
  columns <- term_values(blueprint$terms, newdata, env, name, blueprint$codings)
  row_names <- if (.row_names_info(newdata) > 0L) row.names(newdata)
  table_of_columns(columns, .row_names_info(newdata, 2L), row_names, blueprint)
}

# The positions of the fit's columns in `newdata`, or NULL to take all in order.
match_columns <- function(blueprint, newdata, name) {
  given <- column_names(newdata)
  wanted <- blueprint$names
  by_variable <- is.data.frame(newdata) && !identical(wanted, blueprint$variables)
  if (by_variable && (!is.null(blueprint$rules) || !all(wanted %in% given))) {
    wanted <- blueprint$variables %||% wanted
  }
  if (is.null(given) || is.null(wanted) || identical(given, wanted)) {
    return(NULL)
  }
  positions <- match(wanted, given)
  if (anyNA(positions) && is.data.frame(newdata) && all(wanted %in% flat_names(newdata))) {
    return(which(given %in% wanted | vapply(newdata, is.matrix, NA)))
  }
  check_unique_names(wanted, wanted)
  check_unique_names(wanted, given)
  if (anyNA(positions)) abort_absent(wanted[is.na(positions)], name)
  positions
}

# The parts of a matrix column are taken in order, so their names must agree.
check_matrix_columns <- function(fitted, given, name) {
  if (identical(fitted, given) || is.null(fitted) || !any(nzchar(given))) {
    return(invisible())
  }
  differing <- column_labels(fitted, which(fitted != given))
  abort_briskpca("absent_column", c(
    "{.arg {name}} does not have {columns_phrase(differing, 'column')} in the fitted order.",
    i = "Give each matrix column the parts that it had in the fit."
  ))
}

# Fails if any of `wanted` is empty, or stands more than once in `names`.
check_unique_names <- function(wanted, names) {
  unclear <- match(names, names) != seq_along(names) | is.na(names) | !nzchar(names)
  unclear <- if (any(unclear)) intersect(names[unclear], wanted)
  if (length(unclear) > 0L) {
    abort_briskpca("duplicate_names", c(
      "Columns cannot be matched by name, because \\
       {enumerate(encodeString(unclear, quote = '\"'))} \\
       {cli::qty(length(unclear))}{?is/are} repeated or empty.",
      i = "Make the names unique, or give exactly the fit's columns in the fit's order."
    ))
  }
}

abort_absent <- function(absent, name) {
  labels <- column_labels(absent, seq_along(absent))
  abort_briskpca("absent_column", c(
    "{.arg {name}} lacks {columns_phrase(labels, 'column')}.",
    i = "Names must match exactly, in case and spacing too."
  ))
}
