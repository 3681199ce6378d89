# Applies `na_codes` and `levels`, by giving the columns the attributes and classes that say the
# same. From there on they are columns like any other.

# How a call asks for its table to be read. `frame` holds any of these arguments.
table_reading <- function(frame = parent.frame()) {
  defaults <- list(
    na_codes = NULL, levels = NULL, screen = TRUE, supplementary = NULL, cluster = NULL
  )
  reading <- mget(names(defaults), frame, ifnotfound = defaults)
  # Only where there are clusters does `level` name one of theirs.
  if (exists("cluster", frame, inherits = FALSE)) {
    reading <- c(reading, adjustment_reading(frame$adjust, frame$level, reading$cluster))
  }
  reading$mixed <- get0(".mixed", frame, inherits = FALSE)
  check_flag(reading$screen, "screen")
  for (name in c("na_codes", "levels")) check_declaration(reading[[name]], name)
  reading
}

check_declaration <- function(x, name) {
  is_set <- function(values) {
    is.atomic(values) && length(values) > 0L && !anyNA(values) &&
      (name == "na_codes" || !anyDuplicated(tidy_words(values)))
  }
  valid <- if (is.list(x)) rlang::is_dictionaryish(x) && all(vapply(x, is_set, NA)) else is_set(x)
  if (!is.null(x) && !valid) {
    abort_argument(name, "a vector of different values, or a list of them named by column", x)
  }
}

# `analysed` are the positions of the columns that a vector of levels is for. A vector of codes is
# for the `others` too.
declare_columns <- function(data, reading, analysed, others = NULL) {
  if (is.null(reading$na_codes) && is.null(reading$levels)) {
    return(data)
  }
  if (!is.matrix(data) && !is.data.frame(data)) {
    abort_briskpca("argument", c(
      "{.arg na_codes} and {.arg levels} are for the columns of a data frame or a dense matrix.",
      i = "Set such values to NA before you fit."
    ))
  }
  if (is.matrix(data)) data <- stats::setNames(as_data_frame(data, "x"), colnames(data))
  by_column <- function(name, positions) {
    given <- reading[[name]]
    if (is.list(given)) positions <- find_columns(data, names(given), name)
    replace(vector("list", length(data)), positions, if (is.list(given)) given else list(given))
  }
  codes <- by_column("na_codes", c(analysed, others))
  levels <- by_column("levels", analysed)
  columns <- as.list(data)
  for (j in which(lengths(codes) + lengths(levels) > 0L)) {
    column <- columns[[j]]
    taken <- is.list(reading$levels) || takes_levels(column, levels[[j]], codes[[j]])
    order <- if (taken) levels[[j]]
    columns[[j]] <- declare_column(column, codes[[j]], order, column_labels(names(data), j))
  }
  structure(columns, row.names = .row_names_info(data, 0L), class = "data.frame")
}

is_worded <- function(column) is.character(column) || is.factor(column)

# Levels given for all items pass over a column that has none of them, or a scale of its own.
takes_levels <- function(column, levels, codes) {
  if (!is_worded(column) || is.null(levels)) {
    return(FALSE)
  }
  known <- tidy_words(distinct_answers(column, codes)) %in% tidy_words(levels)
  if (is.ordered(column)) all(known) else any(known) || length(known) == 0L
}

# What a column says, other than nothing or one of the `codes`.
distinct_answers <- function(column, codes = NULL) {
  answers <- if (is.factor(column)) levels(column) else unique(plain_values(column))
  answers <- answers[!is.na(answers)]
  check_valid_text(answers, "An answer")
  words <- tidy_words(answers)
  trimws(answers)[!words %in% c("", tidy_words(codes)) & !duplicated(words)]
}

declare_column <- function(column, codes, levels, name) {
  if (is.null(levels) && is.ordered(column)) levels <- levels(column)
  if (!is.null(levels)) {
    levels <- as.character(levels)
    codes <- as.character(unique(c(attr(column, "na_values", exact = TRUE), codes)))
    levels <- levels[!is.na(levels) & !tidy_words(levels) %in% tidy_words(codes)]
    record <- list(levels = levels, ordered = TRUE, skipped = codes)
    ranks <- as_fitted_levels(column, column_record(attributes(column)), record, name, "`levels`")
    label <- attr(column, "label", exact = TRUE)
    return(structure(ranks, na_values = if (length(codes) > 0L) codes, label = label))
  }
  if (is_worded(column)) {
    return(replace(column, tidy_words(column) %in% tidy_words(codes), NA))
  }
  numbers <- code_numbers(codes, attr(column, "labels", exact = TRUE))
  numbers <- unique(c(attr(column, "na_values", exact = TRUE), numbers))
  if (is.numeric(column) && length(numbers) > 0L) attr(column, "na_values") <- numbers
  column
}

# The names of the columns to which each declaration applies, of those in `columns`.
applied_declarations <- function(columns, reading) {
  levels <- if (is.list(reading$levels)) {
    names(reading$levels)
  } else if (!is.null(reading$levels)) {
    names(Filter(\(x) is.ordered(x) && all(levels(x) %in% reading$levels), columns))
  }
  list(na_codes = if (!is.null(reading$na_codes)) names(columns), levels = levels)
}

# The encoder with further codes, for the columns and the inputs that it reads.
add_declared_codes <- function(encoder, na_codes) {
  if (is.null(na_codes)) {
    return(encoder)
  }
  declare <- function(record, name) {
    codes <- if (is.list(na_codes)) na_codes[[name]] else na_codes
    if (!is.null(record$term)) {
      record$inputs <- Map(declare, record$inputs, names(record$inputs))
    } else if (!is.null(record$levels)) {
      record$skipped <- c(record$skipped, as.character(codes))
    } else if (length(codes) > 0L) {
      record <- add_codes(record, list(codes = code_numbers(codes, record$value_labels)))
    }
    record
  }
  covariates <- encoder$adjustment$covariates
  of_covariates <- is.list(na_codes) & names(na_codes) %in% input_names(covariates)
  if (any(of_covariates)) {
    encoder$adjustment$covariates <- add_declared_codes(covariates, na_codes[of_covariates])
  }
  names <- filled_names(encoder$variables, max(column_variables(encoder)))
  known <- c(names, input_names(encoder), input_names(covariates))
  unknown <- if (is.list(na_codes)) setdiff(names(na_codes), known)
  if (length(unknown) > 0L) abort_absent(unknown, "object")
  replace(encoder, "records", list(unname(Map(declare, encoder$records %||% list(NULL), names))))
}

# A code may be given by its label, or as text because others beside it are.
code_numbers <- function(codes, labels) {
  numbers <- if (is.numeric(codes)) codes else as_number(as.character(codes))
  numbers <- c(numbers, labels[tidy_words(names(labels)) %in% tidy_words(codes)])
  if (!all(is.na(numbers))) unname(numbers[!is.na(numbers)])
}
