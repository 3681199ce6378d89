# Patterns that deserve a look but prove no mistake, so that only pca_screen() lists them.

pattern_findings <- function(table, columns) {
  if (length(columns) == 0L) {
    return(NULL)
  }
  census <- take_census(table, columns)
  finders <- list(repeat_findings, uniform_findings, skip_findings, near_constant_findings)
  unlist(lapply(finders, function(find) find(census)), recursive = FALSE)
}

# The `values` of these columns and, by row, how many are `answered`. By column: its name, how many
# rows are `absent`, its number of different `steps`, the rows that have the `usual` one, and the
# chance of `agreement` between two rows.
take_census <- function(table, columns) {
  values <- unname(table_column(table, columns))
  tallies <- vapply(seq_along(columns), FUN.VALUE = numeric(4L), function(j) {
    # Adding zero turns -0 into 0.
    x <- values[, j] + 0
    found <- cpp_number_values(x)
    counts <- tabulate(found$numbers)
    known <- counts[!is.na(x[found$first])]
    c(table$n - sum(known), length(known), max(known, 0L), sum((counts / table$n)^2))
  })
  list(
    values = values, answered = length(columns) - rowSums(is.na(values)),
    names = table$names[columns], absent = tallies[1L, ], steps = tallies[2L, ],
    usual = tallies[3L, ], agreement = tallies[4L, ]
  )
}

# Those of `rows` that equal an earlier one in these columns. A row drops out once it is alone in
# its group, which for nearly all takes a few columns.
repeated_rows <- function(values, rows, columns) {
  groups <- rep(1L, length(rows))
  for (j in columns) {
    if (length(rows) == 0L) break
    groups <- group_numbers(groups, values[rows, j])
    shared <- tabulate(groups)[groups] > 1L
    rows <- rows[shared]
    groups <- groups[shared]
  }
  rows[duplicated(groups)]
}

# Rows that differ in one column alone show how many would be equal by chance.
repeat_findings <- function(census) {
  values <- census$values
  agreement <- census$agreement
  if (ncol(values) < 2L) {
    return(NULL)
  }
  columns <- order(agreement)
  j <- columns[1L]
  rows <- repeated_rows(values, which(census$answered > 0L), columns)
  if (length(rows) == 0L || prod(agreement) * nrow(values) > 0.1) {
    return(NULL)
  }
  others <- which(census$answered > !is.na(values[, j]))
  near <- length(repeated_rows(values, others, columns[-1L])) - length(rows)
  expected <- if (near > 0L) 3 * (near + 1) * agreement[j] / (1 - agreement[j]) else 0
  if (near <= nrow(values) / 5 && is_excess(length(rows), expected)) {
    problem <- sprintf("Some rows repeat earlier ones: %s.", enumerate(rows))
    remedy <- "If they are the same people, keep one row of each with `!duplicated()`."
    finding(NA_character_, problem, length(rows), remedy)
  }
}

is_excess <- function(count, expected) stats::ppois(count - 1, expected, lower.tail = FALSE) < 1e-3

# Likewise, people who leave their one answer just once show how many would never do so by chance.
uniform_findings <- function(census) {
  items <- census$values[, census$steps > 2L & census$steps <= most_answers, drop = FALSE]
  p <- ncol(items)
  if (p < 5L) {
    return(NULL)
  }
  # An answer to all the items but one is among the first two.
  same <- function(j) rowSums(items == items[, j], na.rm = TRUE)
  most <- pmax(same(1L), same(2L))
  rows <- which(most == p)
  near <- sum(most == p - 1L)
  unlikely <- (p >= 10L && near < p) || is_excess(length(rows), 2 * (near + 1) / p)
  if (length(rows) > 0L && unlikely) {
    problem <- sprintf("Some rows have one answer to all %d items: %s.", p, enumerate(rows))
    remedy <- "Check whether these people read the items; if not, remove them."
    finding(NA_character_, problem, length(rows), remedy)
  }
}

# Questions that most people skipped, and that so leave few rows complete.
skip_findings <- function(census) {
  absent <- census$absent
  complete <- mean(census$answered == length(absent))
  worst <- which(absent >= max(absent, 1) / 2 & complete < 0.5)
  if (length(worst) > 0L) {
    problems <- sprintf(
      "Column %s is missing in %s, and only %s of the rows are complete.",
      column_labels(census$names, worst), count_of(absent[worst], "row"), format_percent(complete)
    )
    names <- census$names[worst]
    few <- length(worst) <= length(absent) / 2
    remedy <- if (few) list(supplementary = names) else list(missing = "impute")
    finding(names, problems, absent[worst], remedy)
  }
}

near_constant_findings <- function(census) {
  shares <- census$usual / (nrow(census$values) - census$absent)
  flat <- which(shares >= 0.95)
  if (length(flat) > 0L) {
    problems <- sprintf(
      "Column %s has one value in %s of its rows.",
      column_labels(census$names, flat), format_percent(shares[flat])
    )
    names <- census$names[flat]
    finding(names, problems, census$usual[flat], list(supplementary = names))
  }
}
