#' Check a table before you analyse it
#'
#' Lists what would spoil an analysis, and what deserves a look, without fitting
#' anything. Each finding comes with a remedy.
#'
#' # What a fit refuses
#'
#' Every fitting function makes these checks itself. It stops with the column or
#' row, what it saw, and a remedy to paste, unless you set `screen = FALSE`.
#'
#' | Finding | Evidence |
#' |---|---|
#' | A code for no answer | A label such as "don't know", beyond the real answers |
#' | The same, unlabelled | A code such as 9, 99 or -999, apart from all other values |
#' | A total row | It is the sum of the other rows in most columns |
#' | An identifier | It counts the rows, has long distinct numbers, or is named as one |
#' | An accidental order | The levels of an ordered factor are alphabetical, and should not be |
#' | Names that are not text | The file was read with the wrong encoding |
#' | Groups | The table comes from `dplyr::group_by()` |
#'
#' A column that a formula names is never taken for an identifier. [predict()][predict.briskpca]
#' checks new rows for codes. Sparse matrices are not screened.
#'
#' The screen knows common English answers by their meaning, and orders others by
#' how the items go together. It cannot see a code that is also a plausible value,
#' such as an age of 99, so your codebook remains the authority.
#'
#' # What only this function lists
#'
#' * More repeated rows than chance would give.
#' * More people with one answer throughout than chance would give.
#' * Missing values that leave under half of the rows complete.
#' * Items on which at least 95% of the answers are the same.
#' * Labelled codes with uneven steps, which look nominal.
#' * Text, which a fit refuses even with `screen = FALSE`.
#'
#' @param data A data frame or a matrix.
#' @inheritParams pca_fit
#' @return A data frame with one row per finding, and none if the table is clean.
#'   `column` is NA for a finding about whole rows, `problem` says what was seen,
#'   `rows` is the number of rows concerned, and `remedy` is code or advice.
#' @examples
#' answers <- data.frame(id = 1:30, attitude)
#' answers$raises[c(4, 9)] <- -99
#' pca_screen(answers)
#' pca_screen(answers, na_codes = -99, supplementary = "id")
#' @export
pca_screen <- function(data, na_codes = NULL, levels = NULL, supplementary = NULL) {
  reading <- table_reading()
  if (is_survey_design(data)) {
    reading$supplementary <- c(supplementary, colnames(data)[design_columns(data, data$variables)])
    data <- unpack_design(data)$data
  }
  data <- as_data_frame(as_rectangle(data, "data"), "data")
  findings <- tryCatch(all_findings(data, reading), briskpca_error_encoding = function(error) {
    remedy <- "Read the file again with its `fileEncoding`, such as \"CP932\" for Shift-JIS."
    finding(NA_character_, "Some names or answers are not valid text.", NA, remedy)
  })
  rows <- lapply(Filter(function(one) length(one$problem) > 0L, findings), function(one) {
    remedy <- if (is.list(one$remedy)) merge_remedies(list(one$remedy), reading) else one$remedy
    data.frame(
      column = one$column, problem = unname(one$problem), rows = as.integer(one$rows),
      remedy = remedy_text(remedy, reading)
    )
  })
  none <- data.frame(column = "", problem = "", rows = 0L, remedy = "")[0L, ]
  do.call(rbind, c(list(none), rows))
}

all_findings <- function(data, reading) {
  check_valid_text(names(data), "The name of a column")
  unread <- separator_findings(data)
  if (!is.null(unread)) {
    return(unread)
  }
  names(data) <- filled_names(names(data), length(data))
  aside <- find_columns(data, reading$supplementary, "supplementary")
  analysed <- setdiff(seq_along(data), aside)
  grouping <- grouping_findings(data, reading)
  data <- declare_columns(data, reading, analysed)
  columns <- .subset(data, analysed)
  reading$applied <- applied_declarations(columns, reading)
  text <- text_findings(columns, reading)
  usable <- vapply(columns, function(x) is.numeric(stored_numbers(x)) || is.logical(x), NA)
  table <- table_of(data, analysed[usable])
  table$reading <- reading
  numbers <- if (table$p > 0L && table$n > 0L) {
    strong <- value_findings(table)
    flagged <- unlist(lapply(Filter(is.list, field_of(strong, "remedy")), `[[`, "supplementary"))
    c(strong, pattern_findings(table, which(!table$names %in% flagged)))
  }
  c(grouping, order_findings(columns, reading), numbers, nominal_findings(columns[usable]), text)
}

nominal_findings <- function(columns) {
  names <- names(Filter(x = columns, function(column) {
    labels <- column_record(attributes(column))$value_labels
    steps <- if (length(labels) > 0L) diff(sort(labels[!is_no_answer(names(labels))]))
    length(steps) > 1L && max(steps) > 2 * min(steps) &&
      all(plain_values(column) %in% c(labels, NA))
  }))
  if (length(names) > 0L) {
    problem <- "Column %s has labelled codes with uneven steps, which look nominal."
    remedy <- sprintf("pca_mixed(%s, nominal = %s)", as.character(data_name()), deparse1(names))
    problems <- sprintf(problem, column_labels(names, seq_along(names)))
    finding(names, problems, length(columns[[1L]]), remedy)
  }
}
