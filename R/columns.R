# How each kind of data frame column becomes numbers.

# `blueprint` is that of a fit when the columns are new data for it.
table_of_columns <- function(columns, n, row_names, blueprint = NULL) {
  # Bare vectors, which most columns are, need no closer look.
  special <- which(lengths(lapply(columns, attributes)) > 0L)
  rules <- blueprint$rules %||% vector("list", length(columns))
  if (is.null(blueprint)) {
    rules[special] <- lapply(columns[special], column_rule)
  } else {
    special <- union(special, which(lengths(rules) > 0L))
  }
  labels <- unlist(lapply(columns[special], column_label))
  codes <- vector("list", length(columns))
  for (j in special) {
    codes[j] <- list(missing_codes(columns[[j]], rules[[j]]$missing_codes))
    columns[[j]] <- apply_rule(columns[[j]], rules[[j]], column_labels(names(columns), j))
  }
  check_numeric(columns, hint = is.null(blueprint))

  names <- flat_names(columns, special)
  table <- new_table(columns, n, length(names), names, row_names, list(
    names = names, variables = names(columns),
    rules = if (any(lengths(rules) > 0L)) unname(rules), labels = labels
  ))
  if (any(lengths(codes) > 0L)) table$missing_codes <- codes
  table
}

column_label <- function(column) {
  label <- attr(column, "label", exact = TRUE)
  if (is.character(label) && length(label) == 1L && !is.na(label)) unname(label)
}

# What must be remembered of a column to read it the same way in new data.
column_rule <- function(column) {
  if (is.ordered(column)) {
    list(levels = levels(column)[!is.na(levels(column))])
  } else if (inherits(column, "difftime")) {
    list(units = units(column))
  } else if (!is.null(missing_codes(column))) {
    list(missing_codes = missing_codes(column))
  }
}

# The codes that an SPSS file declares missing, with any already `known`, as the
# lower and upper bounds in the columns of a matrix.
missing_codes <- function(column, known = NULL) {
  values <- attr(column, "na_values", exact = TRUE)
  range <- attr(column, "na_range", exact = TRUE)
  if (is.character(values) || length(c(values, range)) == 0L) {
    return(known)
  }
  bounds <- as.double(c(known, rep(unclass(values), each = 2L), unclass(range)))
  unique(matrix(bounds, nrow = 2L), MARGIN = 2L)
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
  if (is_duration) as.double(column, units = rule$units) else column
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
  if (inherits(column, "integer64")) {
    rlang::check_installed("bit64", "to convert 64-bit integers.")
    return(bit64::as.double.integer64(column))
  }
  if (!inherits(column, "haven_labelled")) {
    return(column)
  }
  values <- as.vector(unclass(column))
  codes <- missing_codes(column)
  for (j in seq_len(length(codes) / 2L)) {
    values[which(values >= codes[1L, j] & values <= codes[2L, j])] <- NA
  }
  if (is.character(values)) values[values %in% attr(column, "na_values")] <- NA
  values
}

# A matrix column `m` gives m.a, m.b, as in as.matrix().
flat_names <- function(columns, candidates = seq_along(columns)) {
  names <- names(columns) %||% character(length(columns))
  wide <- candidates[vapply(.subset(columns, candidates), is.matrix, NA)]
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

check_numeric <- function(columns, hint) {
  usable <- vapply(columns, is.numeric, NA) & lengths(lapply(columns, dim)) <= 2L
  usable[!usable] <- vapply(columns[!usable], is.logical, NA)
  if (all(usable)) {
    return(invisible())
  }
  bad <- which(!usable)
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
