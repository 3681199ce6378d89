test_that("bad values are refused by column and row", {
  data <- data.frame(a = c(1, 2, 4, 7), b = c(2, 1, NA, 3), c = c(5, 5, 6, 5))
  expect_snapshot(error = TRUE, {
    pca_fit(transform(data, a = log(a - 1)))
    pca_fit(data, missing = "fail")
    pca_fit(data, scale. = TRUE)
    pca_fit(transform(data, d = NA))
    pca_fit(data[1L, ])
    pca_fit(data[2:3, ])
    pca_fit(matrix(1, 3, 2))
    pca_fit(data[0L])
    pca_fit(cbind(c(-1e308, 1e308, 0), 1:3))
  })
})

test_that("a column is constant relative to its magnitude", {
  z <- random_matrix(1e4, 2L)
  expect_refusal(pca_fit(cbind(z, k = 0.1), scale. = TRUE), "constant", "`k`")
  expect_refusal(pca_fit(cbind(z, k = c(0.3, 0.1 + 0.2)), scale. = TRUE), "constant", "`k`")
  expect_same_fit(
    pca_fit(z * rep(c(1, 1e-18), each = 1e4), scale. = TRUE),
    pca_fit(z, scale. = TRUE)
  )
  expect_identical(pca_fit(cbind(z, 0.1))$rank, 2L)
})

test_that("a failure far into a large table is found and placed", {
  x <- random_matrix(70000, 3L)
  x[69999, 2L] <- -Inf
  expect_refusal(pca_fit(x), "infinite", "Column 2 .* row 69999")
  expect_refusal(pca_fit(x, weights = rep(1:0, c(100, 69900))), "infinite")
  expect_refusal(pca_fit(x, missing = "pairwise"), "infinite")
  expect_refusal(pca_fit(~., as.data.frame(x), subset = 60000:70000), "infinite", "69999")
})

test_that("braces in a name stay text", {
  data <- data.frame(a = 1:3, "{stop('run')}" = 1, check.names = FALSE)
  expect_refusal(pca_fit(data, scale. = TRUE), "constant", "stop[(]'run'[)]")
  data[[2L]] <- c("1", "{stop('run')}", "3")
  expect_refusal(pca_fit(data), "not_numeric", "in row 2")
})
