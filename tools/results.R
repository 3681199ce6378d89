# Sums up a run of the tests. It needs tools/dependencies.R.

skip_reasons <- function(outcomes) {
  skips <- Filter(function(outcome) inherits(outcome, "expectation_skip"), outcomes)
  sub("^Reason: ", "", vapply(skips, conditionMessage, ""))
}

# `absent` names the suggested packages that are not installed.
explain_skips <- function(reasons, absent) {
  say <- function(...) writeLines(c("", strwrap(paste(...), 90L)))
  tally <- function(x) {
    counts <- sort(table(x), decreasing = TRUE)
    toString(sprintf("%s (%d)", names(counts), counts))
  }
  # The wording of a reason varies with the version of testthat, but it names the package.
  package <- vapply(strsplit(reasons, "[ {}]+"), function(words) intersect(words, absent)[1L], "")
  on_server <- grepl("spark|postgres", reasons, ignore.case = TRUE)
  lacking <- !is.na(package) & !on_server
  if (any(lacking)) {
    say("Tests skipped for want of a package:", tally(package[lacking]))
    say("To install the suggested packages and run these too:")
    cat("  Rscript tools/test.R --all\n")
  }
  if (any(on_server)) {
    say("Tests skipped for want of a server:", tally(reasons[on_server]))
    say("To set up Spark and PostgreSQL and run these too, on Linux with micromamba:")
    cat("  BRISKPCA_CI_CACHE=~/.cache/briskpca .ci/engines\n")
  }
  if (!all(lacking | on_server)) {
    say("Tests that cannot run on this system:", tally(reasons[!lacking & !on_server]))
  }
}

# Ends with the line that .ci/run reads, and returns an exit status. A warning counts as a failure.
# `results` leaves out the files that were skipped whole, so skips are taken from `outcomes`.
report_results <- function(results, outcomes = list()) {
  reasons <- skip_reasons(outcomes)
  explain_skips(reasons, unmet(requirements("Suggests")))
  tests <- as.data.frame(results)
  failed <- tests$failed > 0L | tests$error | tests$warning > 0L
  cat(sprintf("\n%d passed, %d failed", sum(!failed & !tests$skipped), sum(failed)))
  cat(if (length(reasons) > 0L) sprintf(", %d skipped", length(reasons)), "\n", sep = "")
  as.integer(any(failed))
}
