# Findings in how a table was read, and in its text and factors. None needs a pass over the numbers.

check_table_form <- function(data, reading) {
  if (reading$screen) {
    check_valid_text(column_names(data), "The name of a column")
    refuse_findings(grouping_findings(data, reading), reading)
  }
  refuse_findings(separator_findings(data), reading)
  # A title above the header hides every name, so this comes before any is looked up.
  if (is.data.frame(data) && lacks_names(data) && is_worded(data[[1L]])) {
    refuse_findings(header_findings(Filter(is_worded, as.list(data))), reading)
  }
}

check_valid_text <- function(text, what) {
  invalid <- if (is.character(text)) which(!validEnc(text))
  if (length(invalid) > 0L) {
    shown <- iconv(text[invalid[1L]], "UTF-8", "UTF-8", sub = "byte")
    abort_briskpca("encoding", c(
      "{what}, {.val {shown}}, is not valid text.",
      i = "Read the file again with its encoding: {.code fileEncoding = \"CP932\"} for \\
       Shift-JIS, or {.code fileEncoding = \"latin1\"} for Western European text."
    ))
  }
}

grouping_findings <- function(data, reading) {
  groups <- setdiff(names(attr(data, "groups", exact = TRUE)), ".rows")
  if (!inherits(data, "grouped_df")) {
    return(NULL)
  }
  problem <- sprintf(
    "The table is grouped by %s, but one analysis would pool the groups.",
    enumerate(column_labels(groups, seq_along(groups)))
  )
  others <- setdiff(groups, c(reading$supplementary, reading$cluster, reading$named))
  pooled <- quote(dplyr::ungroup(data))
  if (length(others) > 0L) pooled <- bquote(dplyr::select(.(pooled), !.(others)))
  c(
    finding(groups[1L], problem, nrow(data), pooled),
    finding(NULL, NULL, NULL, "To see whether the groups share a structure, use `pca_compare()`.")
  )
}

# A reader that expects commas leaves each line of such a file in one cell.
separator_findings <- function(data) {
  if (!is.data.frame(data) || length(data) == 0L || !is_worded(data[[1L]])) {
    return(NULL)
  }
  cells <- as.character(utils::head(data[[1L]], 50L))
  header <- grepl(".[.;\t|].", names(data)[1L], useBytes = TRUE)
  for (mark in c(";", "\t", "|")) {
    if (header && isTRUE(mean(grepl(mark, cells, fixed = TRUE, useBytes = TRUE)) >= 0.9)) {
      problem <- sprintf("Whole lines are in one column: the file's separator is %s.", quoted(mark))
      remedy <- sprintf("Read it again with `sep = %s`", quoted(mark))
      remedy <- paste0(remedy, if (mark == ";") ", or with `read.csv2()` for decimal commas", ".")
      return(finding(names(data)[1L], problem, nrow(data), remedy, "not_numeric"))
    }
  }
}

# `columns` are to be analysed. Their text is refused whether or not the table is screened.
check_text_columns <- function(columns, reading) {
  unusual <- cpp_unusual_columns(columns, NROW(columns[1L][[1L]]))
  if (length(unusual) > 0L) {
    names(columns) <- filled_names(names(columns), length(columns))
    order <- if (reading$screen) order_findings(columns[unusual], reading)
    refuse_findings(c(text_findings(columns, reading), order), reading)
  }
}

text_findings <- function(columns, reading) {
  bad <- columns[!vapply(columns, \(x) is.numeric(x) || is.logical(x) || is.ordered(x), NA)]
  bad <- bad[!vapply(bad, inherits, NA, c("difftime", "briskpca_nominal"))]
  if (length(bad) == 0L) {
    return(NULL)
  }
  worded <- Filter(is_worded, bad)
  # A factor of a few numbers is an item.
  is_item <- function(x) is.factor(x) && nlevels(x) <= most_answers && !anyNA(as_number(levels(x)))
  found <- number_findings(Filter(Negate(is_item), worded))
  if (!is.null(found)) {
    return(found)
  }
  scales <- find_scales(worded)
  others <- setdiff(names(bad), unlist(field_of(scales, "columns")))
  c(scale_findings(scales, worded, reading), other_text_findings(others, length(columns), reading))
}

scale_findings <- function(scales, worded, reading) {
  # One vector will do if it reaches just the columns of the only scale.
  alone <- length(scales) == 1L && is.null(reading$levels) && setequal(
    scales[[1L]]$columns, names(Filter(\(x) takes_levels(x, scales[[1L]]$levels, NULL), worded))
  )
  unlist(recursive = FALSE, lapply(scales, function(scale) {
    each <- function(values) if (alone) values else rlang::rep_named(scale$columns, list(values))
    remedy <- list(levels = each(scale$levels))
    if (length(scale$codes) > 0L) remedy$na_codes <- each(scale$codes)
    problem <- sprintf(
      "%s %s answers as text or as a factor, with no order.",
      columns_phrase(column_labels(scale$columns, seq_along(scale$columns))),
      if (length(scale$columns) > 1L) "hold" else "holds"
    )
    c(
      finding(scale$columns, problem, length(worded[[1L]]), remedy, "not_numeric"),
      if (!scale$certain) finding(NULL, NULL, NULL, "Check that order: it is taken from the data.")
    )
  }))
}

other_text_findings <- function(names, count, reading) {
  if (length(names) == 0L) {
    return(NULL)
  }
  subject <- columns_phrase(column_labels(names, seq_along(names)))
  problem <- paste(subject, if (length(names) > 1L) "are" else "is", "not numeric.")
  named <- intersect(names, reading$named)
  free <- length(names) < count && length(named) == 0L
  remedy <- if (free) list(supplementary = names) else "Leave such columns out of the analysis."
  c(
    finding(names, problem, NA, remedy, "not_numeric"),
    finding(NULL, NULL, NULL, "To analyse categories, use `pca_mixed()`.")
  )
}

# ordered() sorts the answers by their spelling, unless it is told their order.
order_findings <- function(columns, reading) {
  sorted <- Filter(function(column) {
    levels <- if (is.ordered(column)) levels(column)
    counting <- identical(levels, as.character(seq_along(levels)))
    length(levels) > 2L && !counting &&
      (!is.unsorted(levels) || identical(levels, sort(levels, method = "radix")))
  }, columns[setdiff(names(columns), reading$applied$levels)])
  scales <- Filter(function(scale) {
    agreement <- vapply(sorted[scale$columns], FUN.VALUE = 1, function(column) {
      ranks <- rank(match_words(levels(column), scale$levels), na.last = NA)
      if (length(ranks) > 2L) abs(stats::cor(ranks, seq_along(ranks))) else 1
    })
    any(agreement < if (scale$certain) 1 - 1e-9 else 0.7)
  }, find_scales(sorted))
  found <- scale_findings(scales, Filter(is_worded, columns), reading)
  lapply(found, function(one) {
    if (!is.null(one$column)) {
      one$cause <- "screen"
      one$problem <- sprintf(
        "The levels of %s are in alphabetical order: %s.",
        enumerate(column_labels(one$column, seq_along(one$column))),
        paste(quoted(levels(sorted[[one$column[1L]]])), collapse = " < ")
      )
    }
    one
  })
}
