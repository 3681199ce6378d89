# An encoder says what each variable means. Fitting, scoring, completing, equations, engines and
# merging all read it, and none has a rule of its own.
#
# variables  The names of the variables, or NULL if they had none.
# records    One record per variable, or NULL if all are plain numbers.
# columns    The names of the numeric columns that the variables fill, or NULL.
# width      How many such columns there are.
# adjustment Only in an adjusted fit; see encode-adjust.R.
new_encoder <- function(variables, records = NULL, width = length(variables)) {
  if (all(lengths(records) == 0L)) records <- NULL
  wide <- records_with(records, "parts")
  columns <- variables
  if (length(wide) > 0L) {
    parts <- field_of(records[wide], "parts")
    names <- Map(paste, variables[wide], parts, sep = ".", recycle0 = TRUE)
    columns <- unlist(replace(as.list(variables), wide, names), use.names = FALSE)
    width <- sum(record_widths(records))
  }
  list(variables = variables, records = unname(records), columns = columns, width = width)
}

# A record is NULL for a plain number, and otherwise a list with some of these fields:
#
# label          The variable's label.
# levels         The levels of a factor, and whether they are `ordered`.
# skipped        The words that stand for no answer among them.
# value_labels   Its values, named by what they mean. Missing codes are not among them.
# codes, ranges  The values, and the pairs of bounds, that stand for no answer.
# duration       The units of a difftime, to which new rows are converted.
# unit           Any other stated unit.
# parts          The columns of a matrix, or the categories that each fill a column.
# category_codes The numbers by which a labelled column gives those categories.
# values         What optimal scaling put in place of the ranks of the levels.
# term           The call that computes it from `inputs`, a record for each column that it reads;
#                NA if a row's value cannot be computed from that row alone.
column_record <- function(attributes) {
  if (any(attributes[["class"]] == "factor")) {
    levels <- attributes[["levels"]]
    ordered <- any(attributes[["class"]] == "ordered")
    record <- list(levels = levels[!is.na(levels)], ordered = ordered)
    if (length(attributes[["na_values"]]) > 0L) record$skipped <- attributes[["na_values"]]
    if (any(attributes[["class"]] == "briskpca_nominal")) {
      record$parts <- record$levels
      record$category_codes <- attributes[["labels"]]
    }
    return(record)
  }
  record <- list()
  record$codes <- as.vector(attributes[["na_values"]])
  if (length(attributes[["na_range"]]) == 2L) record$ranges <- as.vector(attributes[["na_range"]])
  labels <- attributes[["labels"]]
  if (is.atomic(labels) && !is.null(names(labels))) {
    labels <- labels[!is.na(labels) & !is_declared(labels, record)]
    if (length(labels) > 0L) record$value_labels <- labels
  }
  if (!is.null(attributes[["units"]])) {
    field <- if (any(attributes[["class"]] == "difftime")) "duration" else "unit"
    record[[field]] <- toString(as.character(attributes[["units"]]))
  }
  size <- attributes[["dim"]]
  if (length(size) == 2L && size[2L] != 1L) {
    record$parts <- attributes[["dimnames"]][[2L]] %||% seq_len(size[2L])
  }
  if (length(record) > 0L) record
}

column_records <- function(columns) {
  records <- vector("list", length(columns))
  described <- lapply(unname(columns), attributes)
  # The items of a questionnaire mostly share their coding, which is then read once.
  previous <- NULL
  for (j in which(lengths(described) > 0L)) {
    coding <- described[[j]]
    label <- coding[["label"]]
    coding[["label"]] <- NULL
    if (is.null(previous) || !identical(coding, previous)) record <- column_record(coding)
    previous <- coding
    labelled <- is.character(label) && length(label) == 1L && !is.na(label) && nzchar(label)
    records[j] <- list(if (labelled) c(record, list(label = unname(label))) else record)
  }
  records
}

# The names, with V1, V2 and so on in place of those that are absent.
filled_names <- function(names, count) {
  names <- names %||% character(count)
  unnamed <- which(is.na(names) | !nzchar(names))
  replace(names, unnamed, paste0("V", unnamed))
}

# The names of an encoder's variables, and of the columns that their terms read.
input_names <- function(encoder) {
  c(encoder$variables, unlist(lapply(field_of(encoder$records, "inputs"), names)))
}

records_with <- function(records, field) cpp_lists_with(records, field)

field_of <- function(records, field) lapply(records, .subset2, field)

record_widths <- function(records) {
  wide <- records_with(records, "parts")
  replace(rep.int(1L, length(records)), wide, lengths(field_of(records[wide], "parts")))
}

# For each column, the position of the variable that fills it.
column_variables <- function(encoder) {
  records <- encoder$records
  if (is.null(records)) seq_len(encoder$width) else rep(seq_along(records), record_widths(records))
}

records_by_column <- function(encoder) {
  encoder$records[column_variables(encoder)] %||% vector("list", encoder$width)
}

# The names of the columns, which say so where a rank stands in for a level that it does not equal.
encoded_names <- function(encoder) {
  names <- encoder$columns
  records <- records_by_column(encoder)
  for (j in setdiff(records_with(records, "levels"), records_with(records, "parts"))) {
    levels <- records[[j]]$levels
    if (!is.null(records[[j]]$values)) {
      names[j] <- paste(names[j], "(value)")
    } else if (!identical(levels, as.character(seq_along(levels)))) {
      names[j] <- paste(names[j], "(rank)")
    }
  }
  names
}

is_declared <- function(values, record) {
  declared <- values %in% record$codes
  for (j in 2L * seq_len(length(record$ranges) / 2L)) {
    declared[which(values >= record$ranges[j - 1L] & values <= record$ranges[j])] <- TRUE
  }
  declared
}

# The missing codes as pairs of bounds, one after another, or NULL.
code_bounds <- function(record) {
  bounds <- c(rep(record$codes, each = 2L), record$ranges)
  if (is.numeric(bounds)) as.double(bounds)
}

# The record with the missing codes of another as well.
add_codes <- function(record, other) {
  record$codes <- unique(c(record$codes, other$codes))
  if (!identical(record$ranges, other$ranges)) record$ranges <- c(record$ranges, other$ranges)
  record
}
