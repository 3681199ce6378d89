# Installs the package and runs its tests. Run it from the package root.
# Tests of a partner package are skipped unless that package is installed; --all installs them.

arguments <- commandArgs(trailingOnly = TRUE)
if (!all(arguments == "--all")) stop("Usage: Rscript tools/test.R [--all]", call. = FALSE)

source("tools/dependencies.R")
source("tools/results.R")
suggested <- requirements("Suggests")
if (length(arguments) > 0L) try_to_install(suggested)
install_with(c(requirements(c("Imports", "LinkingTo")), suggested[c("testthat", "withr", "callr")]))

Sys.setenv(NOT_CRAN = "true")
results <- testthat::test_dir(
  "tests/testthat",
  package = "briskpca", load_package = "installed", reporter = "check", stop_on_failure = FALSE
)
quit(status = report_results(results, absent = unmet(suggested)))
