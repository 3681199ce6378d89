# Brings a new column into the coding of the fit, or says why it cannot.

# A new column, whose record is `own`, in the coding of the fitted `record`. It is column `j` of
# those with these `names`.
conform_column <- function(column, own, record, names, j) {
  name <- column_labels(names, j)
  if (!is.null(record$levels)) {
    return(as_fitted_levels(column, own, record, name))
  }
  if (!is.null(own$duration) && !is.null(record$duration)) {
    if (own$duration != record$duration) units(column) <- record$duration
    return(column)
  }
  if (is_worded(column) || value_labels_clash(own$value_labels, record$value_labels)) {
    recoded <- recode_by_label(column, own, record)
    if (!is.null(recoded)) {
      return(recoded)
    }
  }
  check_same_meaning(own, record, name)
  column
}

check_same_meaning <- function(own, record, name) {
  if (isTRUE(own$ordered) || !is.null(own$duration)) {
    abort_briskpca("column_type", c(
      "Column {name} has {coding_text(own)}, but had {coding_text(record)} in the fit.",
      i = "Convert it to numbers on the scale that was fitted."
    ))
  }
  sides <- record_difference(own, record)
  if (!is.null(sides)) {
    abort_briskpca("mismatch", c(
      "Column {name} has {sides[1]}, but had {sides[2]} in the fit.",
      i = "Convert it to the fitted coding. If its numbers mean the same already, drop its \\
       labels with {.fn as.numeric}."
    ))
  }
  reordered <- is.null(record$term) && is.character(own$parts) &&
    !identical(own$parts, as.character(record$parts))
  if (length(own$parts) != length(record$parts) || reordered) {
    abort_briskpca("absent_column", c(
      "Column {name} does not have the parts that it had in the fit, in the same order.",
      i = "They were {enumerate(quoted(record$parts %||% 1))}."
    ))
  }
}

# What each value says: its label where it has one.
value_words <- function(column, own) {
  values <- plain_values(column)
  words <- names(own$value_labels)[match(values, own$value_labels)]
  if (is.null(words)) as.character(values) else ifelse(is.na(words), as.character(values), words)
}

# The position of each word among `known`, exactly or else whatever its case and spacing.
match_words <- function(words, known) {
  positions <- match(words, known)
  open <- which(is.na(positions) & !is.na(words))
  if (length(open) > 0L && !anyDuplicated(tidy_words(known))) {
    distinct <- unique(words[open])
    positions[open] <- match(tidy_words(distinct), tidy_words(known))[match(words[open], distinct)]
  }
  positions
}

# NULL unless the fit has a label for every value.
recode_by_label <- function(column, own, record) {
  if (is.null(record$value_labels)) {
    return(NULL)
  }
  words <- value_words(column, own)
  positions <- match_words(words, names(record$value_labels))
  values <- unname(record$value_labels)[positions]
  # The column's own missing codes are applied later, and must not take a recoded value.
  if (identical(is.na(positions), is.na(words)) && !any(is_declared(values, own))) values
}

as_fitted_levels <- function(column, own, record, name, source = "the fit") {
  levels <- record$levels
  if (is.factor(column) && identical(levels(column), levels)) {
    ranks <- as.integer(column)
  } else {
    if (is_worded(column)) check_valid_text(unique(as.character(column)), "An answer")
    if (is.numeric(column)) own$value_labels <- own$value_labels %||% record$category_codes
    by_label <- any(!is.na(match_words(names(own$value_labels), levels)))
    words <- value_words(column, if (by_label) own)
    ranks <- match_words(words, levels)
    skipped <- tidy_words(c("", record$skipped))
    open <- which(is.na(ranks) & !is.na(words))
    open <- open[!tidy_words(words[open]) %in% skipped & !plain_values(column)[open] %in% skipped]
    if (length(open) > 0L) {
      abort_briskpca("unknown_level", c(
        "Column {name} has {enumerate(quoted(unique(words[open])))}, first in row {open[1]}, \\
         which {source} does not have.",
        i = "The levels are {enumerate(quoted(levels))}.",
        i = "Correct it or, if it is no answer, add it to {.arg na_codes}."
      ))
    }
  }
  structure(ranks, levels = levels, class = c(if (record$ordered) "ordered", "factor"))
}
