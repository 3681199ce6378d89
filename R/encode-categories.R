# A nominal variable fills one indicator column for each category. The core makes those from its
# codes as it reads them, so they are never stored.

is_nominal <- function(record) !is.null(record$levels) && !is.null(record$parts)

nominal_variables <- function(encoder) {
  if (is.null(encoder$records)) {
    return(integer())
  }
  intersect(records_with(encoder$records, "levels"), records_with(encoder$records, "parts"))
}

# Unlike as.integer(), this does not copy a factor.
level_numbers <- function(x) if (is.factor(x)) `attributes<-`(x, NULL) else as.integer(x)

# f(x), for a function of a long column that can as well be given each value once.
by_distinct_values <- function(x, f) {
  if (!typeof(x) %in% c("logical", "integer", "double", "character")) {
    return(f(x))
  }
  found <- cpp_number_values(x)
  values <- f(x[found$first])
  if (identical(values, seq_along(values))) found$numbers else values[found$numbers]
}

has_categories <- function(fit) length(nominal_variables(fit$encoder)) > 0L

is_indicator <- function(encoder) column_variables(encoder) %in% nominal_variables(encoder)

# A variable's indicators add up to 1, which takes one dimension from them.
dimension_count <- function(encoder) encoder$width - length(nominal_variables(encoder))

# The columns, with those that `reading$mixed` takes as nominal made so.
declare_categories <- function(columns, reading) {
  mixed <- reading$mixed
  if (is.null(mixed)) {
    return(columns)
  }
  names <- filled_names(names(columns), length(columns))
  if (!all(mixed$nominal %in% names)) abort_absent(setdiff(mixed$nominal, names), "x")
  is_category <- function(x) is_seen_as_words(x) && (!is.ordered(x) || mixed$ordinal == "nominal")
  chosen <- which(names %in% mixed$nominal | vapply(columns, is_category, NA))
  # Numbers that were read as text are a fault, not hundreds of categories.
  text <- Filter(is.character, columns[setdiff(chosen, which(names %in% mixed$nominal))])
  many <- Filter(function(x) length(unique(utils::head(x, 1000L))) > most_answers, text)
  refuse_findings(if (length(many) > 0L) number_findings(many), reading)
  columns[chosen] <- lapply(columns[chosen], as_categories)
  refuse_findings(free_text_findings(stats::setNames(columns, names)[chosen], reading), reading)
  columns
}

# Categories are told apart as answers are matched: whatever their case, and spaces around them.
as_categories <- function(column) {
  labels <- column_record(attributes(column))$value_labels
  groups <- if (is.factor(column)) column else by_distinct_values(plain_values(column), factor)
  words <- levels(groups)
  if (is.numeric(labels)) {
    codes <- as.double(words)
    words <- ifelse(codes %in% labels, names(labels)[match(codes, labels)], words)
  }
  check_valid_text(words, "A category")
  keys <- tidy_words(words)
  used <- tabulate(groups, length(words)) > 0L & !is.na(keys) & nzchar(keys)
  kept <- which(used)[!duplicated(keys[used])]
  recoding <- match(keys, keys[kept])
  values <- if (identical(recoding, seq_along(words))) level_numbers(groups) else recoding[groups]
  # A column without a value still needs an indicator, to say that its rows are incomplete.
  structure(
    values,
    levels = if (length(kept) > 0L) trimws(words[kept]) else "",
    class = c("briskpca_nominal", "factor"), label = attr(column, "label", exact = TRUE),
    labels = if (is.numeric(labels)) stats::setNames(codes, trimws(words))[used],
    na_values = as.character(attr(column, "na_values", exact = TRUE))
  )
}

free_text_findings <- function(columns, reading) {
  counts <- vapply(columns, nlevels, 1L)
  n <- length(columns[1L][[1L]])
  words <- name_words(names(columns))
  meant <- names(columns) %in% c(reading$named, reading$mixed$nominal)
  personal <- reading$screen & counts > 2L & !meant & grepl(identifier_words, words, perl = TRUE)
  large <- counts > limits$categories | (n >= 20L & counts > n / 2)
  found <- which(large | personal)
  if (length(found) > 0L) {
    problems <- sprintf(
      "Column %s has %s categories in %s, and looks like free text or an identifier.",
      column_labels(names(columns), found), format_count(counts[found]), count_of(n, "row")
    )
    named <- any(names(found) %in% reading$named)
    remedy <- if (named) "Leave it out, or merge some." else list(supplementary = names(found))
    finding(names(found), problems, n, remedy, if (any(large)) "too_large" else "screen")
  }
}

# The table without the indicators at these positions. Their categories are then missing values.
drop_categories <- function(table, columns) {
  encoder <- without_categories(table$encoder, columns)
  for (j in unique(column_variables(table$encoder)[columns])) {
    recoding <- match(table$encoder$records[[j]]$levels, encoder$records[[j]]$levels)
    table$blocks[[j]] <- recoding[table$blocks[[j]]]
  }
  table[c("encoder", "p", "names")] <- list(encoder, encoder$width, encoder$columns)
  table$categories <- category_counts(encoder)
  table
}

without_categories <- function(encoder, columns) {
  variables <- column_variables(encoder)
  records <- encoder$records
  for (j in unique(variables[columns])) {
    gone <- which(variables == j) %in% columns
    records[[j]]$skipped <- setdiff(c(records[[j]]$skipped, records[[j]]$levels[gone]), "")
    records[[j]]$levels <- records[[j]]$parts <- records[[j]]$levels[!gone]
  }
  new_encoder(encoder$variables, records)
}

# By variable, how many indicators the core is to make of it; NULL if there are none.
category_counts <- function(encoder) {
  nominal <- nominal_variables(encoder)
  if (length(nominal) > 0L) {
    replace(integer(length(encoder$records)), nominal, record_widths(encoder$records[nominal]))
  }
}
