# Findings in how a table was read, and in its text and factors. None needs a pass over the numbers.

check_table_form <- function(data, reading) {
  if (reading$screen) {
    check_valid_text(column_names(data), "The name of a column")
    refuse_findings(grouping_findings(data, reading), reading)
  }
  refuse_findings(separator_findings(data), reading)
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
  bad <- bad[!vapply(bad, inherits, NA, "difftime")]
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

# Text that should have been read as numbers.
number_findings <- function(worded) {
  typed <- Filter(looks_numeric, worded)
  if (length(worded) > 0L) header_findings(worded) %||% if (length(typed) > 0L) number_text_findings(typed)
}

looks_numeric <- function(column) {
  text <- utils::head(as.character(column), 1000L)
  text <- text[!is.na(text) & grepl("[^[:space:]]", text, useBytes = TRUE)]
  isTRUE(mean(grepl("^[^A-Za-z0-9]{0,3}[ -]*[0-9][0-9 .,e+-]*[^A-Za-z]{0,3}$", text, useBytes = TRUE)) >= 0.5)
}

as_number <- function(text) suppressWarnings(as.double(iconv(text, to = "ASCII", sub = "?")))

# Rows of headings under the names, as Qualtrics exports them, make every column text.
header_findings <- function(worded) {
  text <- lapply(worded, function(column) as.character(utils::head(column, 200L)))
  leading <- vapply(text, function(x) match(FALSE, is.na(as_number(x)), 0L) - 1L, 1L)
  words <- mapply(function(x, rows) any(grepl("[[:alpha:]]", x[seq_len(max(rows, 0L))], useBytes = TRUE)), text, leading)
  marked <- vapply(text, function(x) match(TRUE, startsWith(x, "{\"ImportId"), 0L), 1L)
  rows <- if (any(marked > 0L)) max(marked) else if (sum(words) >= 2L) min(leading[words])
  if (is.null(rows) || rows > 5L || (all(marked == 0L) && any(leading == 0L))) {
    return(NULL)
  }
  j <- if (any(words)) which(words)[1L] else 1L
  problem <- sprintf(
    "The table starts with %s of headings: column %s has %s in row 1.",
    count_of(rows, "row"), column_labels(names(worded), j), quoted(text[[j]][1L])
  )
  unnamed <- mean(grepl("^(X([.][0-9]+)?|[.]{3}[0-9]+|V[0-9]+|)$", names(worded))) >= 0.5
  remedy <- if (unnamed) {
    sprintf("The names are in the file's line %1$d, so read it with `skip = %2$d`.", rows + 1L, rows)
  } else {
    dropped <- if (rows == 1L) -1 else bquote(-(1:.(rows)))
    bquote(type.convert(data[.(dropped), ], as.is = TRUE))
  }
  finding(names(worded)[j], problem, rows, remedy, "not_numeric")
}

number_text_findings <- function(typed) {
  text <- lapply(typed, as.character)
  odd <- lapply(text, function(x) which(!is.na(x) & is.na(as_number(x)) & grepl("[^ ]", x, useBytes = TRUE)))
  labels <- column_labels(names(typed), seq_along(typed))
  first <- vapply(odd, `[`, 1L, 1L)
  problems <- ifelse(
    is.na(first),
    sprintf("Column %s holds numbers stored as text or as a factor.", labels),
    sprintf("Column %s has %s in row %d.", labels, quoted(mapply(`[`, text, first)), first)
  )
  strays <- unique(unlist(Map(`[`, text, odd)))
  check_valid_text(strays, "A value")
  blank <- grepl("^[ .?*-]+$|^(null|nan|#n/a)$", tolower(strays)) | is_no_answer(strays)
  # 1,234 could be a thousand, or a little over one.
  commas <- grepl("^ *-?[0-9]+,[0-9]+ *$", strays)
  decimal <- any(commas & !grepl(",[0-9]{3} *$", strays)) && !any(grepl("[0-9][.][0-9]", unlist(text)))
  remedy <- if (all(blank | (commas & decimal))) {
    as.call(c(
      quote(type.convert), quote(data), if (any(blank)) list(na.strings = c("NA", strays[blank])),
      if (decimal) list(dec = ","), list(as.is = TRUE)
    ))
  } else {
    "Correct the text, or read the file again with the right separator and decimal mark."
  }
  finding(names(typed), problems, pmax(lengths(odd), lengths(text) * is.na(first)), remedy, "not_numeric")
}

scale_findings <- function(scales, worded, reading) {
  alone <- length(scales) == 1L && is.null(reading$levels) && all(vapply(
    worded[setdiff(names(worded), scales[[1L]]$columns)], Negate(takes_levels), NA, scales[[1L]]$levels, NULL
  ))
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
  aside <- if (length(names) < count && length(named) == 0L) list(supplementary = names)
  c(
    finding(names, problem, NA, aside %||% "Leave such columns out of the analysis.", "not_numeric"),
    finding(NULL, NULL, NULL, "To analyse answers that have an order, give it as `levels`.")
  )
}

# ordered() sorts the answers by their spelling, unless it is told their order.
order_findings <- function(columns, reading) {
  sorted <- Filter(function(column) {
    levels <- if (is.ordered(column)) levels(column)
    length(levels) > 2L && (!is.unsorted(levels) || identical(levels, sort(levels, method = "radix")))
  }, columns[setdiff(names(columns), reading$applied$levels)])
  scales <- Filter(function(scale) {
    ranks <- lapply(sorted[scale$columns], \(x) stats::na.omit(match_words(levels(x), scale$levels)))
    agreement <- vapply(ranks, \(x) if (length(x) > 2L) abs(stats::cor(x, seq_along(x), method = "spearman")) else 1, 1)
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
