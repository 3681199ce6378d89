# The blocks of a report, without drawing its figures.
report_of <- function(fit, data, ..., times = 50L) {
  study <- list(fit = fit, data = data, identifiers = FALSE, times = times)
  study <- overlay(study, list(..., rows = report_rows(fit, data)))
  with_fixed_seed(report_blocks(study))
}

report_words <- function(...) {
  words <- lapply(report_of(...), function(block) c(block$text, block$cells))
  paste(unlist(words), collapse = " | ")
}
