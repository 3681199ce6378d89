# Installs the package and runs its tests. Run it from the package root.
# Tests of a partner package are skipped unless that package is installed.

source("tools/dependencies.R")
install_with(c(
  requirements(c("Imports", "LinkingTo")),
  requirements("Suggests")[c("testthat", "withr", "callr")]
))

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "briskpca", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- sum(results$failed > 0L | results$error | results$warning > 0L)
skipped <- sum(results$skipped)
cat(sprintf("%d passed, %d failed", nrow(results) - failed - skipped, failed))
cat(if (skipped > 0L) sprintf(", %d skipped", skipped), "\n", sep = "")
quit(status = as.integer(failed > 0L))
