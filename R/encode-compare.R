# Whether two records give their numbers the same meaning. A difference is a pair of strings that
# show each side, and NULL where there is none.

# What keeps values that follow one record from being read by the other.
record_difference <- function(a, b) {
  if (!is.null(a$unit) && !is.null(b$unit) && tidy_words(a$unit) != tidy_words(b$unit)) {
    return(paste("the unit", quoted(c(a$unit, b$unit))))
  }
  if (!identical(a$label, b$label) && length(c(a$label, b$label)) == 2L) {
    units <- label_units(c(a$label, b$label))
    if (all(lengths(units) > 0L) && !setequal(units[[1L]], units[[2L]])) {
      return(paste("the label", quoted(c(a$label, b$label))))
    }
  }
  if (value_labels_clash(a$category_codes, b$category_codes)) {
    return(vapply(list(a, b), \(x) coding_text(list(value_labels = x$category_codes)), ""))
  }
  if (value_labels_clash(a$value_labels, b$value_labels)) {
    c(coding_text(a), coding_text(b))
  }
}

# Sums cannot be converted, and nobody looks at them again, so they must agree in everything.
merge_difference <- function(a, b) {
  if (!identical(a$levels, b$levels) || !identical(a$duration, b$duration)) {
    return(c(coding_text(a), coding_text(b)))
  }
  if (!identical(a$term, b$term)) {
    return(sprintf("the term `%s`", c(deparse1(a$term), deparse1(b$term))))
  }
  if (identical(a$term, NA)) {
    return(c("values that depend on the other rows", "values that depend on different rows"))
  }
  inputs <- Filter(length, Map(merge_difference, a$inputs, b$inputs[names(a$inputs)]))
  if (length(inputs) > 0L) {
    return(inputs[[1L]])
  }
  if (length(unique(tidy_words(c(a$label, b$label)))) > 1L) {
    return(paste("the label", quoted(c(a$label, b$label))))
  }
  record_difference(a, b)
}

# Each side has applied its own missing codes. For new rows, only those of both are safe to assume.
merge_records <- function(a, b) {
  merged <- c(a, b[setdiff(names(b), names(a))])
  codes <- unique(c(a$codes, b$codes))
  codes <- codes[is_declared(codes, a) & is_declared(codes, b)]
  merged$codes <- if (length(codes) > 0L) codes
  codes <- c(a$category_codes, b$category_codes)
  merged$category_codes <- codes[!duplicated(codes)]
  if (!is.null(a$inputs)) merged$inputs <- Map(merge_records, a$inputs, b$inputs[names(a$inputs)])
  merged$skipped <- unique(c(a$skipped, b$skipped))
  merged$ranges <- if (identical(a$ranges, b$ranges)) a$ranges
  labels <- c(a$value_labels, b$value_labels)
  merged$value_labels <- labels[!duplicated(labels)]
  if (length(merged) > 0L) merged
}

# One label on two values, or two labels on one value.
value_labels_clash <- function(a, b) {
  if (is.null(a) || is.null(b) || identical(a, b)) {
    return(FALSE)
  }
  same_value <- outer(a, b, `==`)
  same_label <- outer(tidy_words(names(a)), tidy_words(names(b)), `==`)
  agreed <- same_value & same_label
  settled <- outer(rowSums(agreed) > 0L, colSums(agreed) > 0L, `&`)
  any(same_value != same_label & !settled)
}

coding_text <- function(record) {
  labels <- record$value_labels
  if (!is.null(record$levels)) {
    paste("the levels", enumerate(quoted(record$levels)))
  } else if (!is.null(record$duration)) {
    paste("the unit", quoted(record$duration))
  } else if (!is.null(labels)) {
    paste("the coding", enumerate(paste(quoted(names(labels)), "=", labels)))
  } else {
    "plain numbers"
  }
}

# Text as it is compared: without case, or spaces at its ends.
tidy_words <- function(text) tolower(trimws(enc2utf8(as.character(text)), whitespace = "[\\h\\v]"))

# The wording of a label changes from wave to wave without harm. Its unit must not: that is what
# stands in brackets, a ratio such as mg/dL, or a common measure.
label_units <- function(labels) {
  measure <- "kg|g|mg|lb|pound|cm|mm|metre|meter|inch|year|month|week|day|hour|minute|mmhg|kpa"
  ratio <- "[[:alpha:]]{1,4}/([dmu\u00b5]?l|min|m2|h)"
  pattern <- sprintf("(?<=[([])[^])]+|\\b(%s|%s)(?=e?s?\\b)", ratio, measure)
  labels <- tidy_words(labels)
  lapply(regmatches(labels, gregexpr(pattern, labels, perl = TRUE)), function(units) {
    sub("e?s$", "", gsub(" ", "", units))
  })
}
