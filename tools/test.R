# Installs the package and runs its tests. Run it from the package root.
# Tests of a partner package are skipped unless that package is installed; --all installs them.
# A regular expression picks test files by name.

arguments <- commandArgs(trailingOnly = TRUE)
pattern <- setdiff(arguments, "--all")
if (length(pattern) > 1L || any(startsWith(pattern, "--"))) {
  stop("Usage: Rscript tools/test.R [--all] [PATTERN]", call. = FALSE)
}

source("tools/dependencies.R")
source("tools/results.R")
suggested <- requirements("Suggests")
if ("--all" %in% arguments) try_to_install(suggested)
install_with(c(requirements(c("Imports", "LinkingTo")), suggested[c("testthat", "withr", "callr")]))

Sys.setenv(NOT_CRAN = "true")
recorder <- testthat::SilentReporter$new()
reporter <- testthat::MultiReporter$new(list(testthat::CheckReporter$new(), recorder))
results <- testthat::test_dir(
  "tests/testthat", if (length(pattern) > 0L) pattern,
  package = "briskpca", load_package = "installed", reporter = reporter, stop_on_failure = FALSE
)
quit(status = report_results(results, recorder$expectations()))
