test_that("rows of weight zero are scored but not counted", {
  weights <- rep(c(0, 3), c(10, 40))
  fit <- pca_fit(USArrests, weights = weights, scale. = TRUE)
  reference <- oriented(prcomp(USArrests[-(1:10), ], scale. = TRUE))
  expect_identical(fit$n, 40)
  expect_equal(fit$x, predict(reference, USArrests))
})

test_that("weights can be a column, which is then not analysed", {
  data <- cbind(USArrests, w = 1:50)
  reference <- pca_fit(USArrests, weights = 1:50)
  expect_same_fit(pca_fit(data, weights = "w"), reference)
  expect_same_fit(pca_fit(as.matrix(data), weights = "w"), reference)
  expect_same_fit(pca_power(~., data, weights = w), reference)
  expect_same_fit(pca_fit(~., data, weights = data$w), reference)
  expect_same_fit(pca_fit(USArrests, weights = 1:50 * 1e300), reference)
})

test_that("bad weights are refused", {
  expect_snapshot(error = TRUE, {
    pca_fit(USArrests, weights = 1:2)
    pca_fit(USArrests, weights = c(1, -1, NA, 4:50))
    pca_fit(USArrests, weights = numeric(50))
    pca_fit(USArrests, weights = "pw")
  })
})
