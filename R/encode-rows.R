# Finds a fit's variables in new rows, and reads them as the fit read its own.
encode_rows <- function(encoder, newdata, name = "newdata") {
  adjust_rows(encode_variables(encoder, newdata, name), encoder$adjustment, newdata, name)
}

# The same without any adjustment.
encode_variables <- function(encoder, newdata, name) {
  newdata <- as_new_rows(newdata, encoder$width > 1L, name)
  given <- column_names(newdata)
  if (holds_encoded_columns(encoder, newdata)) encoder <- flat_encoder(encoder)
  describing <- c("label", "value_labels", "unit")
  if (!is.data.frame(newdata) && all(unlist(lapply(encoder$records, names)) %in% describing)) {
    table <- table_of(newdata, match_variables(encoder, newdata, name))
    table$names <- encoder$columns
    return(table)
  }
  if (!is.data.frame(newdata)) {
    newdata <- stats::setNames(as_data_frame(as.matrix(newdata), name), given)
  }
  columns <- if (length(records_with(encoder$records, "term")) > 0L) {
    compute_variables(encoder, newdata, name)
  } else {
    if (!all(encoder$variables %in% given)) newdata <- split_matrix_columns(newdata, encoder)
    .subset(newdata, match_variables(encoder, newdata, name))
  }
  table <- encode_columns(columns, .row_names_info(newdata, 2L), own_row_names(newdata), encoder)
  table$inputs <- attr(columns, "inputs")
  table
}

# Whether the columns are those that the variables fill, as pca_reconstruct() gives them.
holds_encoded_columns <- function(encoder, newdata) {
  given <- column_names(newdata)
  if (is.null(encoder$records)) {
    FALSE
  } else if (is.null(given)) {
    encoder$width != length(encoder$records) && ncol(newdata) == encoder$width
  } else {
    !all(encoder$variables %in% given) && all(encoded_names(encoder) %in% given)
  }
}

# An encoder with one variable for each encoded column.
flat_encoder <- function(encoder) {
  names <- encoded_names(encoder)
  records <- lapply(records_by_column(encoder), function(record) {
    if (!is_nominal(record)) record[!names(record) %in% c("parts", "term", "inputs")]
  })
  records[names != encoder$columns] <- list(NULL)
  new_encoder(names, records)
}

split_matrix_columns <- function(newdata, encoder) {
  wide <- vapply(newdata, is.matrix, NA) & !names(newdata) %in% encoder$variables
  if (any(wide)) cbind(newdata[!wide], as.matrix(newdata[wide])) else newdata
}

# The position of each variable in `newdata`. Without names on either side, they go in order.
match_variables <- function(encoder, newdata, name) {
  given <- column_names(newdata)
  wanted <- encoder$variables
  if (is.null(given) || is.null(wanted) || identical(given, wanted)) {
    count <- max(length(wanted), if (is.null(wanted)) encoder$width)
    if (ncol(newdata) != count) {
      abort_briskpca("column_count", c(
        "{.arg {name}} has {ncol(newdata)} column{?s}, but the fit has {count}.",
        i = "Columns without names are matched by position."
      ))
    }
    return(seq_len(count))
  }
  check_unique_names(wanted, wanted)
  check_unique_names(wanted, given)
  positions <- match(wanted, given)
  if (anyNA(positions)) abort_absent(wanted[is.na(positions)], name)
  positions
}

# A vector is one row if it has names or `is_row` says so, and otherwise one column.
as_new_rows <- function(newdata, is_row, name) {
  if (is_survey_design(newdata)) newdata <- unpack_design(newdata)$data
  newdata <- from_spss(newdata)
  if (is.list(newdata) && !is_remote(newdata) && is.null(dim(newdata))) {
    newdata <- as_data_frame(newdata, name)
  }
  if (is.null(dim(newdata)) && is.numeric(newdata) && (is_row || !is.null(names(newdata)))) {
    newdata <- t(newdata)
  }
  as_rectangle(newdata, name)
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
