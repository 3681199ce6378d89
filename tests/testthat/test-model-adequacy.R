test_that("bfi has the published KMO and Bartlett statistic, and psych's MSA", {
  adequacy <- pca_adequacy(bfi_fit())
  expect_printed(adequacy$kmo, 0.848645, 6L)
  expect_printed(adequacy$bartlett$statistic, 18146.07, 2L)
  expect_s3_class(adequacy$bartlett, "htest")
  expect_within(adequacy$msa, psych::KMO(cor(na.omit(bfi_items())))$MSAi, 1e-10)
  expect_output(print(adequacy), "n = 2,436")
})

test_that("covariance, truncated and published fits give the same answer", {
  expected <- pca_adequacy(pca_fit(attitude, scale. = TRUE))
  expect_equal(pca_adequacy(pca_fit(attitude)), expected)
  expect_equal(pca_adequacy(pca_cov(cor(attitude), n = 30)), expected)
  truncated <- pca_fit(attitude, rank. = 2)
  expect_equal(pca_adequacy(truncated, attitude), expected)
  expect_refusal(pca_adequacy(truncated), "truncated", "data")
  expect_true(is.na(pca_adequacy(pca_cov(cor(attitude)))$bartlett$p.value))
})

test_that("a singular matrix names the dependent columns", {
  totalled <- transform(attitude, total = rating + learning)
  expect_refusal(pca_adequacy(pca_fit(totalled)), "singular", "`rating`, `learning` and `total`")
  expect_refusal(pca_adequacy(pca_fit(attitude[1:5, ])), "singular", "more rows")
  expect_refusal(pca_adequacy(pca_fit(cbind(attitude, one = 1))), "constant", "`one`")
  expect_refusal(pca_adequacy(pca_fit(attitude, center = FALSE)), "uncentered")
})
