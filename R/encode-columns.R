# How each kind of data frame column becomes numbers.

# `blueprint` is that of a fit when the columns are new data for it.
table_of_columns <- function(columns, n, row_names, blueprint = NULL) {
  found <- cpp_describe_columns(columns, n, blueprint$rules)
  variables <- names(columns)
  rules <- if (is.null(blueprint)) found$rules else blueprint$rules
  if (length(rules) != length(columns)) rules <- rules[seq_along(columns)]
  codes <- found$codes
  # Most columns are read where they lie. The others are converted or refused.
  special <- found$unusual
  if (!identical(rules, found$rules)) {
    rules <- rules %||% vector("list", length(columns))
    differing <- which(!mapply(identical, rules, found$rules %||% list(NULL)))
    special <- sort(union(special, differing))
    codes <- Map(c, codes %||% list(NULL), lapply(rules, `[[`, "missing_codes"))
    if (all(lengths(codes) == 0L)) codes <- NULL
  }
  for (j in special) {
    if (anyNA(rules[[j]]$levels)) rules[[j]]$levels <- setdiff(rules[[j]]$levels, NA)
    columns[j] <- list(apply_rule(columns[[j]], rules[[j]], column_labels(variables, j)))
  }
  if (length(special) > 0L) {
    check_numeric(columns, is.null(blueprint), special)
    check_heights(columns, n)
  }

  names <- flat_names(columns, found$matrices)
  table <- new_table(columns, n, length(names), names, row_names, list(
    names = names, variables = variables, rules = rules, labels = found$labels
  ))
  table$missing_codes <- codes
  table
}

# The rule with further missing codes, as pairs of bounds.
add_codes <- function(rule, codes) {
  if (!is.null(codes)) rule$missing_codes <- unique(cbind(rule$missing_codes, codes), MARGIN = 2L)
  rule
}

apply_rule <- function(column, rule, label) {
  if (!is.null(rule$levels)) {
    return(level_ranks(column, rule$levels, label))
  }
  is_duration <- inherits(column, "difftime")
  if (is.ordered(column) || (is_duration && is.null(rule$units))) {
    abort_briskpca("column_type", c(
      "Column {label} is of class {.cls {class(column)[1]}}, but held plain numbers in the fit.",
      i = "Convert it to numbers on the scale that was fitted."
    ))
  }
  if (is_duration) as.double(column, units = rule$units) else formal_values(column)
}

# An S4 object may keep part of its value in slots, as lubridate's periods keep
# all but their seconds.
formal_values <- function(column) {
  if (isS4(column) && is.numeric(column) && is.null(dim(column))) as.double(column) else column
}

level_ranks <- function(column, levels, label) {
  if (is.factor(column) && identical(levels(column), levels)) {
    return(unclass(column))
  }
  text <- as.character(column)
  ranks <- match(text, levels)
  unknown <- unique(text[is.na(ranks) & !is.na(text)])
  if (length(unknown) > 0L) {
    abort_briskpca("unknown_level", c(
      "Column {label} has {columns_phrase(encodeString(unknown, quote = '\"'), 'level')}, which \\
       the fit does not know.",
      i = "Its levels are {enumerate(encodeString(levels, quote = '\"'))}."
    ))
  }
  ranks
}

# The column as R's own arithmetic would need it. This makes a copy.
plain_values <- function(column) {
  if (is.null(attributes(column))) {
    return(column)
  }
  if (inherits(column, "integer64")) {
    rlang::check_installed("bit64", "to convert 64-bit integers.")
    return(bit64::as.double.integer64(column))
  }
  declared <- attr(column, "na_values", exact = TRUE)
  range <- attr(column, "na_range", exact = TRUE)
  if (is.null(declared) && is.null(range) && !inherits(column, "haven_labelled")) {
    return(formal_values(column))
  }
  values <- as.vector(unclass(column))
  values[values %in% declared] <- NA
  if (length(range) == 2L) values[which(values >= range[1L] & values <= range[2L])] <- NA
  values
}

# A matrix column `m` gives m.a, m.b, as in as.matrix().
flat_names <- function(columns, wide = which(vapply(columns, is.matrix, NA))) {
  names <- names(columns) %||% character(length(columns))
  if (length(wide) == 0L) {
    return(names)
  }
  names <- as.list(names)
  for (j in wide[vapply(columns[wide], ncol, 1L) != 1L]) {
    parts <- colnames(columns[[j]]) %||% seq_len(ncol(columns[[j]]))
    names[[j]] <- paste(names[[j]], parts, sep = ".", recycle0 = TRUE)
  }
  unlist(names)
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
  is_usable <- function(x) (is.numeric(x) || is.logical(x)) && length(dim(x)) <= 2L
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
  sprintf("Column %s has %s in row %d.", label, encodeString(text[row], quote = "\""), row)
}
