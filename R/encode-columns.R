# Turns columns into numbers by their records.

# The table of a list of columns. With an `encoder`, they are new rows that it reads.
encode_columns <- function(columns, n, row_names, encoder = NULL, own = column_records(columns)) {
  encoder <- encoder %||% new_encoder(names(columns), own, length(columns))
  records <- encoder$records %||% vector("list", length(columns))
  differing <- if (!identical(own, records)) which(!mapply(identical, own, records))
  for (j in differing) {
    columns[[j]] <- conform_column(columns[[j]], own[[j]], records[[j]], names(columns), j)
    records[j] <- list(add_codes(records[[j]], own[[j]]))
  }
  # Most columns are bare or labelled numbers, and are read where they lie.
  for (j in nominal_variables(encoder)) columns[[j]] <- level_numbers(columns[[j]])
  for (j in records_with(records, "values")) columns[[j]] <- records[[j]]$values[columns[[j]]]
  unusual <- cpp_unusual_columns(columns, n)
  columns[unusual] <- lapply(columns[unusual], stored_numbers)
  check_numeric(columns, unusual)
  check_heights(columns[unusual], n)
  table <- new_table(columns, n, row_names, encoder)
  table$categories <- category_counts(encoder)
  if (length(c(records_with(records, "codes"), records_with(records, "ranges"))) > 0L) {
    table$missing_codes <- lapply(records, code_bounds)
  }
  table
}

stored_numbers <- function(column) {
  if (is.ordered(column) && anyNA(levels(column))) column <- factor(column, levels(column))
  if (is.ordered(column) || inherits(column, "difftime")) unclass(column) else formal_values(column)
}

# An S4 object may keep part of its value in slots, as lubridate's periods keep
# all but their seconds.
formal_values <- function(column) {
  if (isS4(column) && is.numeric(column) && is.null(dim(column))) as.double(column) else column
}

# The column as R's own arithmetic would need it, with the missing codes of `record` as NA.
plain_values <- function(column, record = column_record(attributes(column))) {
  force(record)
  if (inherits(column, "integer64")) {
    rlang::check_installed("bit64", "to convert 64-bit integers.")
    column <- bit64::as.double.integer64(column)
  }
  if (is.null(c(record$codes, record$ranges)) && !inherits(column, "haven_labelled")) {
    return(formal_values(column))
  }
  values <- `attributes<-`(column, attributes_among(column, c("dim", "dimnames")))
  replace(values, is_declared(values, record), NA)
}

attributes_among <- function(column, names) {
  all <- attributes(column)
  all[names(all) %in% names]
}

check_heights <- function(columns, n) {
  uneven <- which(vapply(columns, NROW, 1) != n)
  if (length(uneven) > 0L) {
    abort_briskpca("damaged_data", c(
      "{columns_phrase(column_labels(names(columns), uneven))} must have {n} value{?s}.",
      i = "Give every column the same length."
    ))
  }
}

check_numeric <- function(columns, among = seq_along(columns)) {
  is_usable <- function(x) (is.numeric(x) || is.logical(x)) && length(attr(x, "dim")) <= 2L
  bad <- among[!vapply(.subset(columns, among), is_usable, NA)]
  if (length(bad) == 0L) {
    return(invisible())
  }
  names(columns) <- filled_names(names(columns), length(columns))
  refuse_findings(number_findings(Filter(is_worded, .subset(columns, bad))), NULL)
  abort_briskpca("not_numeric", c(
    "{columns_phrase(column_labels(names(columns), bad))} {cli::qty(length(bad))}{?is/are} not \\
     numeric.",
    i = "Convert {cli::qty(length(bad))}{?it/them} to numbers."
  ))
}
