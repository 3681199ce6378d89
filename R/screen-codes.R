# Codes for no answer that nobody has declared.

code_findings <- function(table, profile) {
  code_finding(c(stray_codes(table, profile), input_codes(table)), table, profile)
}

# A term that mentions a code has dealt with it.
input_codes <- function(table) {
  if (!is.null(table$inputs)) {
    found <- stray_codes(table$inputs, run_core(cpp_profile, table$inputs))
    Filter(function(one) !any(one$codes %in% table$inputs$mentioned), found)
  }
}

# By name, the `codes` of each column that has some, their `rows`, and how they are `shown`.
stray_codes <- function(table, profile) {
  strays <- run_core(cpp_stray_codes, table, profile)
  if (length(strays) == 0L && is.null(table$encoder$records)) {
    return(list())
  }
  records <- records_by_column(table$encoder)
  worded <- union(records_with(records, "value_labels"), records_with(records, "levels"))
  worded <- setdiff(worded, c(records_with(records, "parts"), records_with(records, "values")))
  # Most items share their labels, which are then read once.
  labels <- lapply(records[worded], \(record) c(names(record$value_labels), record$levels))
  words <- unique(unlist(labels))
  blank <- words[is_no_answer(words)]
  worded <- worded[length(blank) > 0L & vapply(labels, function(own) any(own %in% blank), NA)]
  found <- Filter(length, lapply(worded, \(j) labelled_codes(table, j, records[[j]], profile)))

  bare <- Filter(x = strays, function(one) {
    record <- records[[one$column]]
    is.null(record$levels) && !any(one$codes %in% record$value_labels)
  })
  # What may be a rare answer in one column is a code in several.
  first <- vapply(bare, function(one) one$codes[1L], 1)
  shared <- stats::ave(first, first, FUN = length) >= 3L
  found <- c(found, bare[shared | vapply(bare, `[[`, NA, "certain")])
  columns <- vapply(found, `[[`, 1L, "column")
  names(found) <- filled_names(table$names, table$p)[columns]
  found[setdiff(order(columns), which(columns %in% records_with(records, "term")))]
}

# Values that are labelled as no answer, beyond every real answer. One between them is left alone.
labelled_codes <- function(table, j, record, profile) {
  labels <- record$value_labels %||% stats::setNames(seq_along(record$levels), record$levels)
  blank <- is_no_answer(names(labels))
  if (!any(c(profile$low[j], profile$high[j]) %in% labels[blank])) {
    return(NULL)
  }
  values <- table_column(table, j)
  answers <- c(labels[!blank], setdiff(values, c(labels[blank], NA)))
  codes <- labels[blank & (labels > max(answers, -Inf) | labels < min(answers, Inf))]
  seen <- codes[codes %in% values]
  if (length(seen) > 0L) {
    ranked <- !is.null(record$levels)
    list(
      column = j, codes = if (ranked) names(codes) else as.double(codes),
      rows = sum(values %in% codes),
      shown = if (ranked) quoted(names(seen)) else sprintf("%s (%s)", seen, quoted(names(seen)))
    )
  }
}

code_finding <- function(found, table, profile) {
  if (length(found) == 0L) {
    return(NULL)
  }
  found <- found[!duplicated(names(found))]
  rows <- vapply(found, `[[`, 1, "rows")
  problems <- sprintf(
    "Column %s has %s in %s, outside its scale.", column_labels(names(found), seq_along(found)),
    vapply(found, function(one) enumerate(one$shown %||% one$codes), ""), count_of(rows, "row")
  )
  codes <- field_of(found, "codes")
  pooled <- sort(unique(unlist(codes, use.names = FALSE)))
  # One vector will do if no code can be an answer in another column.
  is_clear <- function(code) {
    within <- filled_names(table$names, table$p)[which(profile$low <= code & code <= profile$high)]
    all(vapply(within, function(name) code %in% codes[[name]], NA))
  }
  clear <- is.numeric(pooled) && is.null(table$inputs) && all(vapply(pooled, is_clear, NA)) &&
    !is.list(table$reading$na_codes)
  if (clear || is.null(table$names)) codes <- pooled
  finding(names(found), problems, rows, list(na_codes = codes))
}

# New rows may be few, but the fit knows how far out a value is.
screen_new_rows <- function(fit, table, reading) {
  if (length(table$blocks) == 0L || table$n == 0L) {
    return(invisible())
  }
  table <- given_table(table)
  table$reading <- c(reading, list(applied = list(na_codes = table$names)))
  profile <- run_core(cpp_profile, table)
  if (any(lengths(fit_transform(fit)) != table$p)) abort_failure(list(status = "damaged_fit"), NULL)
  fitted <- given_moments(fit)
  far <- function(values, least) abs(values - fitted$center) > least * fitted$sd
  found <- stray_codes(table, profile)
  usual <- !(far(profile$low, 3) | far(profile$high, 3))
  found <- Filter(function(one) !is.null(one$shown) || isFALSE(usual[one$column]), found)
  for (end in if (table$n < 20L) profile[c("low", "high")]) {
    for (j in setdiff(which(far(end, 10) & abs(end) > 9), unlist(field_of(found, "column")))) {
      if (cpp_is_conventional_code(end[j]) && is.null(records_by_column(fit$encoder)[[j]]$term)) {
        rows <- sum(table_column(table, j) %in% end[j])
        found[[filled_names(table$names, table$p)[j]]] <- list(codes = end[j], rows = rows)
      }
    }
  }
  refuse_findings(code_finding(c(found, input_codes(table)), table, profile), table$reading)
}
