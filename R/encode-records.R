# What computed terms must find again in the columns of new rows: `levels`,
# value `labels`, `units` and declared missing `codes`.

# By column, or NULL. Levels and labels may name people, so they are kept only
# where the value of a term depends on them.
term_codings <- function(terms, values, columns, mask_for) {
  worded <- Filter(function(column) inherits(column, c("factor", "haven_labelled")), columns)
  read <- if (length(worded) > 0L) {
    worded <- list2env(worded)
    Map(terms, values, f = function(term, value) {
      own <- own_columns(term, worded)
      if (length(own) > 0L && reads_wording(term, value, own, mask_for(term))) names(own)
    })
  }
  codings <- Filter(length, Map(column_coding, columns, names(columns) %in% unlist(read)))
  if (length(codings) > 0L) codings
}

reads_wording <- function(term, value, columns, mask) {
  reworded <- lapply(columns, function(column) {
    if (!is.factor(column)) {
      return(plain_values(column))
    }
    # Reversed, and shifted so that a symmetric use of the codes shows too.
    factor(column, rev(make.unique(c(levels(column), "unused"))))
  })
  !same_values(attempt_term(term, list2env(reworded, parent = mask)), value)
}

column_coding <- function(column, worded) {
  if (is.factor(column)) {
    return(if (worded) list(levels = levels(column), class = class(column)))
  }
  if (inherits(column, "difftime")) {
    return(list(units = units(column)))
  }
  labels <- if (worded) attr(column, "labels", exact = TRUE)
  codes <- declared_codes(column)
  if (length(c(codes, labels)) > 0L) list(codes = codes, labels = labels, mode = mode(column))
}

apply_coding <- function(column, coding, name) {
  if (!is.null(coding$levels)) {
    ranks <- level_ranks(column, coding$levels, column_labels(name, 1L))
    return(structure(ranks, levels = coding$levels, class = coding$class))
  }
  if (!is.null(coding$units)) {
    same <- identical(attr(column, "units"), coding$units)
    return(if (same) column else .difftime(as.double(column, units = coding$units), coding$units))
  }
  if (is.factor(column) || mode(column) != coding$mode) {
    return(column)
  }
  # A column's own labels say what its values mean.
  labels <- attr(column, "labels", exact = TRUE) %||% coding$labels
  labelled <- if (!is.null(labels)) list(labels = labels, class = "haven_labelled")
  `attributes<-`(plain_values(column), c(coding$codes, labelled))
}
