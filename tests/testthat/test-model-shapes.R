test_that("the shape of a column follows from its skewness and kurtosis", {
  # Bernoulli's distribution has the skewness 8 / 3 and the kurtosis 73 / 9 at a chance of 0.1.
  expected <- list(skewness = 8 / 3, size = 2 * 200 / (73 / 9 - 1), clustering = 1)
  rows <- table_of(cbind(c(rep(0:1, c(180L, 20L)), NA), 5))
  expect_equal(typical_shape(rows, 1:2, NULL, FALSE), expected)
  expect_equal(typical_shape(table_of(cbind(0:2 * 1e-200)), 1L, c(180, 20, 0), TRUE), expected)
})
