# Turns columns into numbers by their records.

# The table of a list of columns. With an `encoder`, they are new rows that it reads.
encode_columns <- function(columns, n, row_names, encoder = NULL, own = column_records(columns)) {
  fitting <- is.null(encoder)
  encoder <- encoder %||% new_encoder(names(columns), own, length(columns))
  records <- encoder$records %||% vector("list", length(columns))
  differing <- if (!identical(own, records)) which(!mapply(identical, own, records))
  for (j in differing) {
    columns[[j]] <- conform_column(columns[[j]], own[[j]], records[[j]], names(columns), j)
    records[j] <- list(add_codes(records[[j]], own[[j]]))
  }
  # Most columns are bare or labelled numbers, and are read where they lie.
  unusual <- cpp_unusual_columns(columns, n)
  columns[unusual] <- lapply(columns[unusual], stored_numbers)
  check_numeric(columns, hint = fitting, unusual)
  check_heights(columns[unusual], n)
  table <- new_table(columns, n, row_names, encoder)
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

check_numeric <- function(columns, hint, among = seq_along(columns)) {
  is_usable <- function(x) (is.numeric(x) || is.logical(x)) && length(attr(x, "dim")) <= 2L
  bad <- among[!vapply(.subset(columns, among), is_usable, NA)]
  if (length(bad) == 0L) {
    return(invisible())
  }
  labels <- column_labels(names(columns), bad)
  typed <- unlist(Map(describe_number_text, utils::head(columns[bad], 3L), utils::head(labels, 3L)))
  keep <- deparse1(utils::head(names(columns)[bad], 8L))
  abort_briskpca("not_numeric", c(
    "{columns_phrase(labels)} {cli::qty(length(bad))}{?is/are} not numeric.",
    stats::setNames(sprintf("{typed[[%d]]}", seq_along(typed)), rep("x", length(typed))),
    i = if (length(typed) > 0L) {
      "Correct the text, or read the file again with the right separator, decimal mark, \\
       missing-value codes and lines to skip."
    },
    i = if (hint && length(typed) < min(length(bad), 3L)) {
      "To keep text, factors and dates for plots and tables, use {.code supplementary = {keep}}."
    }
  ), columns = unname(bad))
}

# For text that is mostly numbers, points at the first cell that is not one.
describe_number_text <- function(column, label) {
  if (!is.character(column) && !is.factor(column)) {
    return(NULL)
  }
  text <- as.character(unclass(if (is.factor(column)) as.character(column) else column))
  filled <- !is.na(text) & grepl("[^[:space:]]", text, useBytes = TRUE)
  start <- utils::head(text[filled], 1000L)
  if (!isTRUE(mean(grepl("^[^A-Za-z]?[ -]*[0-9.,]", start, useBytes = TRUE)) >= 0.5)) {
    return(NULL)
  }
  numbers <- suppressWarnings(as.double(iconv(text, to = "ASCII", sub = "?")))
  row <- which(filled & is.na(numbers))[1L]
  if (is.na(row)) {
    return(sprintf("Column %s holds numbers stored as text or as a factor.", label))
  }
  sprintf("Column %s has %s in row %d.", label, quoted(text[row]), row)
}
