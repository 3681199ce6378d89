# From encoded columns back to the variables.

# A matrix of encoded columns as the user's own variables. It stays a matrix if all are numbers.
decode_columns <- function(encoder, values) {
  records <- encoder$records
  if (!any(c("levels", "duration", "value_labels") %in% unlist(lapply(records, names)))) {
    return(values)
  }
  positions <- split(seq_len(ncol(values)), factor(column_variables(encoder), seq_along(records)))
  columns <- Map(decode_column, lapply(positions, \(j) unname(values[, j, drop = FALSE])), records)
  rows <- rownames(values)
  if (is.null(rows) || anyDuplicated(rows)) rows <- .set_row_names(nrow(values))
  structure(columns, names = encoder$variables, row.names = rows, class = "data.frame")
}

decode_column <- function(values, record) {
  if (!is.null(record$parts)) {
    return(`colnames<-`(values, if (is.character(record$parts)) record$parts))
  }
  column <- values[, 1L]
  if (!is.null(record$levels)) {
    nearest <- pmin(pmax(round(column), 1), length(record$levels))
    column <- ordered(record$levels, record$levels)[nearest]
  } else if (!is.null(record$duration)) {
    column <- .difftime(column, record$duration)
  } else if (!is.null(record$value_labels)) {
    labels <- `storage.mode<-`(record$value_labels, "double")
    attributes(column) <- list(labels = labels, class = c("haven_labelled", "vctrs_vctr", "double"))
  }
  structure(column, label = record$label)
}
