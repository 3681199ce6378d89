# foreign::read.spss() keeps labels and missing codes beside the columns. This puts them on the
# columns, as haven does, and returns anything else as it is.
from_spss <- function(data) {
  labels <- attr(data, "variable.labels", exact = TRUE)
  # read.dta() has a table of that name too, but not by column, and its factors hide no codes.
  codings <- if (is.null(attr(data, "val.labels"))) attr(data, "label.table", exact = TRUE)
  if (!is.list(data) || (is.null(labels) && is.null(codings))) {
    return(data)
  }
  declared <- attr(data, "missings", exact = TRUE)
  columns <- Map(data, names(data), f = function(column, name) {
    column <- spss_codes(column, codings[[name]] %||% attr(column, "value.labels", exact = TRUE))
    if (!is.factor(column)) column <- spss_missing(column, declared[[name]])
    if (name %in% names(labels)) attr(column, "label") <- labels[[name]]
    column
  })
  rows <- if (is.data.frame(data)) .row_names_info(data, 0L) else .set_row_names(length(data[[1L]]))
  structure(columns, row.names = rows, class = "data.frame")
}

# A factor's levels are the labels of its codes, or the codes that had none.
spss_codes <- function(column, labels) {
  if (!is.numeric(labels)) {
    return(column)
  }
  if (is.factor(column) && !is.ordered(column)) {
    levels <- levels(column)
    ascending <- sort(labels)
    codes <- unname(ascending[match(levels, names(ascending))])
    unlabelled <- is.na(codes)
    codes[unlabelled] <- suppressWarnings(as.double(sub(".*_duplicated_", "", levels[unlabelled])))
    if (anyNA(codes)) {
      return(column)
    }
    column <- structure(codes[column], was_factor = TRUE)
  }
  if (is.numeric(column)) structure(column, labels = sort(labels)) else column
}

# Where categories may be analysed, what the user saw as a factor is one, though it has its codes.
is_seen_as_words <- function(column) is_worded(column) || !is.null(attr(column, "was_factor"))

spss_missing <- function(column, declared) {
  values <- declared$value
  range <- switch(sub("+1", "", declared$type %||% "none", fixed = TRUE),
    range = values[1:2],
    low = c(-Inf, values[1L]),
    high = c(values[1L], Inf)
  )
  codes <- if (is.null(range)) values else if (endsWith(declared$type, "+1")) values[length(values)]
  structure(column, na_values = codes, na_range = range)
}
