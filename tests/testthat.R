library(testthat)
library(briskpca)

test_check("briskpca")
