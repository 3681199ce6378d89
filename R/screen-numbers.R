# Text that should have been read as numbers.
number_findings <- function(worded) {
  if (length(worded) > 0L) {
    header_findings(worded) %||% number_text_findings(Filter(looks_numeric, worded))
  }
}

looks_numeric <- function(column) {
  text <- utils::head(as.character(column), 1000L)
  text <- text[!is.na(text) & grepl("[^[:space:]]", text, useBytes = TRUE)]
  number <- "^[^A-Za-z0-9]{0,3}[ -]*[0-9][0-9 .,e+-]*[^A-Za-z]{0,3}$"
  isTRUE(mean(grepl(number, text, useBytes = TRUE)) >= 0.5)
}

as_number <- function(text) suppressWarnings(as.double(iconv(text, to = "ASCII", sub = "?")))

# Whether most names are those that readers make up for empty cells.
lacks_names <- function(columns) {
  names <- utils::head(names(columns), 50L)
  isTRUE(mean(grepl("^(X([.][0-9]+)?|[.]{3}[0-9]+|V[0-9]+|)$", names, useBytes = TRUE)) >= 0.5)
}

# Rows of headings under the names, as Qualtrics exports them, make every column text.
header_findings <- function(worded) {
  text <- lapply(worded, function(column) as.character(utils::head(column, 200L)))
  leading <- vapply(text, function(x) match(FALSE, is.na(as_number(x)), 0L) - 1L, 1L)
  words <- leading > 0L & grepl("[^0-9 ,.;<>*-]", vapply(text, `[`, "", 1L), useBytes = TRUE)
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
  remedy <- if (lacks_names(worded)) {
    sprintf("Read the file again with `skip = %d`, to take the names from that row.", rows)
  } else {
    dropped <- if (rows == 1L) -1 else bquote(-(1:.(rows)))
    bquote(type.convert(data[.(dropped), ], as.is = TRUE))
  }
  finding(names(worded)[j], problem, rows, remedy, "not_numeric")
}

number_text_findings <- function(typed) {
  if (length(typed) == 0L) {
    return(NULL)
  }
  text <- lapply(typed, as.character)
  odd <- lapply(text, function(x) which(is.na(as_number(x)) & grepl("[^ ]", x, useBytes = TRUE)))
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
  decimal <- any(commas & !grepl(",[0-9]{3} *$", strays)) &&
    !any(grepl("[0-9][.][0-9]", unlist(text)))
  remedy <- if (all(blank | (commas & decimal))) {
    as.call(c(
      quote(type.convert), quote(data), if (any(blank)) list(na.strings = c("NA", strays[blank])),
      if (decimal) list(dec = ","), list(as.is = TRUE)
    ))
  } else {
    "Correct the text, or read the file again with the right separator and decimal mark."
  }
  rows <- ifelse(is.na(first), lengths(text), lengths(odd))
  finding(names(typed), problems, rows, remedy, "not_numeric")
}
