# How often intervals cover the truth, and how often clean data raise an alarm, in percent.
# Usage: bench/run calibration [PATTERN] [RUNS]
# The pattern is a regular expression for "group: case", such as "^parallel" or "clusters".

source("bench/common.R")
source("bench/calibration-data.R")
source("bench/calibration-cases.R")

arguments <- commandArgs(trailingOnly = TRUE)
pattern <- if (length(arguments) > 0L) arguments[1L] else ""
runs <- if (length(arguments) > 1L) as.integer(arguments[2L]) else 1000L
options(briskpca.threads = 1L, cli.progress_show_after = Inf)

# One row for each run. A run that is refused, because a few weights outweigh the rest, has none.
measure <- function(case) {
  set.seed(1L)
  run <- case()
  quiet_run <- function(i) suppressWarnings(suppressMessages(run()), "briskpca_warning")
  do.call(rbind, lapply(seq_len(runs), function(i) {
    tryCatch(quiet_run(i), briskpca_error_too_few_rows = function(error) NULL)
  }))
}

table_row <- function(cells) cat("|", paste(cells, collapse = " | "), "|\n")

for (group in names(cases)) {
  chosen <- grep(pattern, paste0(group, ": ", names(cases[[group]])))
  for (i in chosen) {
    results <- measure(cases[[group]][[i]])
    rates <- 100 * colMeans(results, na.rm = TRUE)
    if (i == chosen[1L]) {
      cat("\n")
      table_row(c("Case", "Runs", names(rates)))
      table_row(c("---", rep("--:", length(rates) + 1L)))
    }
    cells <- ifelse(is.na(rates), "", sprintf("%.1f", rates))
    table_row(c(names(cases[[group]])[i], nrow(results), cells))
  }
}
