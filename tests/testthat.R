library(testthat)
library(briskpca)

# .ci/check counts the tests from this.
results <- test_check("briskpca")
if (nzchar(Sys.getenv("BRISKPCA_TEST_RESULTS"))) {
  saveRDS(results, Sys.getenv("BRISKPCA_TEST_RESULTS"))
}
