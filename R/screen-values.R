# Findings in the numbers of a table. The `profile` of its columns (their `low`, `high`, `mean` and
# `sd`) comes from the pass that a fit makes anyway, and only what it makes suspect is read again.

screen_table <- function(table, profile = NULL) {
  if (isTRUE(table$reading$screen)) refuse_findings(value_findings(table, profile), table$reading)
}

value_findings <- function(table, profile = NULL) {
  if (length(table$blocks) == 0L || table$n == 0L || table$p == 0L) {
    return(NULL)
  }
  profile <- profile %||% run_core(cpp_profile, table)
  total_findings(table, profile) %||%
    c(code_findings(table, profile), identifier_findings(table, profile))
}

table_column <- function(table, j) {
  table <- given_table(table)
  if (!is.null(table$sparse)) {
    starts <- table$sparse$starts
    counts <- starts[j + 1L] - starts[j]
    entries <- lapply(table$sparse[c("rows", "values")], `[`, sequence(counts, starts[j] + 1L))
    table$sparse <- c(list(starts = c(0L, cumsum(counts))), entries)
  }
  table$select <- as.integer((table$select %||% seq_len(table$p))[j])
  table[c("p", "names", "row_names")] <- list(length(j), NULL, NULL)
  dense_values(table)
}

total_findings <- function(table, profile) {
  n <- table$n
  shown <- utils::head(which(profile$high > profile$low & !is_indicator(table$encoder)), 20L)
  if (n < 5L || length(shown) < 2L) {
    return(NULL)
  }
  # A total holds much of its column's sum of squares. Under weights it is at least an extreme that
  # other rows do not reach, as they do the ends of a scale.
  reach <- (pmax(profile$high - profile$mean, profile$mean - profile$low) / profile$sd)[shown]
  cells <- run_core(cpp_cell_values, table, c(n, seq_len(min(n - 1L, 64L))), shown)
  last <- cells[1L, ]
  extreme <- (last == profile$high[shown] | last == profile$low[shown]) &
    rowSums(t(cells) == last, na.rm = TRUE) == 1L
  if (mean(reach^2 > 0.2 * n) < 0.25 && !isTRUE(mean(extreme) >= 0.5)) {
    return(NULL)
  }
  values <- table_column(table, shown)
  farthest <- which.max(abs(values[, which.max(reach)]))
  row <- Find(function(row) is_total(values, row), unique(c(n, farthest)))
  if (!is.null(row)) {
    number <- table$source_rows[row] %||% row
    name <- sprintf(" (%s)", quoted(setdiff(table$row_names[row], as.character(number))))
    problem <- paste0("Row ", number, name, " is the total of the other rows.")
    finding(NA_character_, problem, 1L, bquote(data[-.(as.double(number)), ]))
  }
}

# Whether a row is the sum of the others, of those above it, or of others that include subtotals.
is_total <- function(values, row) {
  others <- colSums(values[-row, , drop = FALSE], na.rm = TRUE)
  # A few rows add up to the next one by chance.
  above <- if (row > 5L) colSums(values[seq_len(row - 1L), , drop = FALSE], na.rm = TRUE) else 0
  any(vapply(list(others, above, others / 2), FUN.VALUE = NA, function(sums) {
    agrees <- abs(values[row, ] - sums) <= 0.002 * abs(sums) & sums != 0
    needed <- max(0.6 * ncol(values), if (nrow(values) < 20L) 3L else 2L)
    sum(agrees, na.rm = TRUE) >= needed
  }))
}

name_words <- function(names) {
  trimws(tolower(gsub("([a-z])([A-Z])|[._ -]+", "\\1 \\2", names, perl = TRUE)))
}

# Patterns for the words of a name.
identifier_words <- paste(collapse = "|", c(
  "(^| )(id|idx|mrn|seqn|serial|phone|telephone|tel|rownames?|row names?)( |$)|(^| )(nr|no)$",
  "^(case|hh|p|pat|patient|subj|subject|resp|user|study|record|row|u)id$|\u756a\u53f7$",
  "^(row|case|record|subject|patient|student|respondent|participant|person)( num(ber)?| code)?$"
))
made_up_words <- "^(x|v1|[0-9]+)$"
measure_words <- "(^| )(year|yr|month|week|day|date|time|age|period|rank|order|count|[a-z])( |$)"

identifier_findings <- function(table, profile) {
  n <- table$n
  span <- profile$high - profile$low
  whole <- which(profile$low == round(profile$low) & span == round(span) & span >= 9)
  whole <- whole[!table$names[whole] %in% c(table$reading$named, "", NA)]
  if (n < 10L || length(whole) == 0L) {
    return(NULL)
  }
  names <- table$names[whole]
  # Wide tables number a few stems, so each stem is read once.
  stems <- sub("[0-9]+$", "0", names, perl = TRUE)
  distinct <- unique(stems)
  words <- name_words(distinct)
  is_worded_as <- function(pattern) grepl(pattern, words, perl = TRUE)[match(stems, distinct)]
  low <- profile$low[whole]
  digits <- floor(log10(pmax(cbind(low, profile$high[whole]), 1)))
  long <- digits[, 1L] >= 7 & digits[, 1L] == digits[, 2L] & span[whole] > 100 * n
  # Each is one ground for a closer look. read.csv() and its kin name a first column of row names.
  grounds <- cbind(
    named = is_worded_as(identifier_words),
    first = whole == 1L & span[whole] > n / 2 & names != "x" &
      grepl(made_up_words, name_words(names[1L])),
    counter = low <= n / 4 & span[whole] < n & span[whole] > n / 2 & n >= 20L &
      abs(profile$sd[whole] / span[whole] - sqrt(1 / 12)) < 0.02 & !is_worded_as(measure_words),
    long = long & digits[, 2L] < 13 & sum(long) <= min(table$p / 2, 2)
  )
  suspects <- which(rowSums(grounds) > 0L)
  reasons <- lapply(suspects, \(j) identifier_reason(table_column(table, whole[j]), grounds[j, ]))
  found <- suspects[lengths(reasons) > 0L]
  if (length(found) > 0L && length(found) < table$p) {
    labels <- column_labels(names, found)
    problems <- sprintf("Column %s looks like an identifier: %s.", labels, unlist(reasons))
    finding(names[found], problems, n, list(supplementary = names[found]))
  }
}

identifier_reason <- function(values, grounds) {
  values <- values[!is.na(values)]
  distinct <- length(unique(values))
  if (distinct < 10L || any(values != round(values))) {
    return(NULL)
  }
  unique <- distinct == length(values)
  if (any(grounds[c("named", "first", "counter")]) && all(diff(values) == 1)) {
    "it counts the rows"
  } else if (grounds[["named"]]) {
    paste("it is named as one, and has", count_of(distinct, "different whole number"))
  } else if (grounds[["first"]] && unique && (!is.unsorted(values) || max(values) == distinct)) {
    "it numbers the rows"
  } else if (grounds[["long"]] && unique) {
    "every row has its own long number"
  }
}

# For columns that the core could not scale, being constant in the rows that it used.
refuse_constant <- function(table, columns) {
  labels <- column_labels(table$names, columns)
  verb <- if (length(columns) > 1L) "are" else "is"
  problem <- paste(columns_phrase(labels), verb, "constant in the rows used, and cannot be scaled.")
  profile <- if (length(table$blocks) > 0L) run_core(cpp_profile, given_table(table))
  high <- profile$high[columns]
  cause <- if (!is.null(profile) && any(high - profile$low[columns] > 1e-12 * abs(high))) {
    "The other values are in rows that are left out, for missing values or a weight of zero."
  }
  names <- table$names[columns]
  free <- length(table$blocks) > 0L && length(columns) < table$p && !is.null(names) &&
    all(names %in% setdiff(table$encoder$variables, c(table$reading$named, "")))
  remedy <- if (free) list(supplementary = names) else "Leave such columns out of the analysis."
  found <- finding(columns, c(problem, cause), table$n, remedy, "constant")
  refuse_findings(found, table$reading)
}
