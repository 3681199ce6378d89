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
  expect_same_fit(quietly(pca_power(~., data, weights = w)), reference)
  expect_same_fit(quietly(pca_fit(~., data, weights = data$w)), reference)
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

test_that("only a column that is the weights is left out, with a message", {
  data <- mtcars[c("mpg", "hp", "wt")]
  name <- "wt"
  calls <- alist(
    pca_fit(~., data, weights = wt), pca_fit(~., data, weights = data[[name]]),
    pca_fit(~., data, weights = name), pca_fit(data, weights = data$wt),
    pca_fit(as.matrix(data), weights = data$wt), pca_fit(pca_moments(data, data$wt))
  )
  for (call in calls) {
    expect_message(fit <- eval(call), "`wt`", class = "briskpca_message_left_out")
    expect_named(fit$center, c("mpg", "hp"))
  }
  expect_named(expect_silent(pca_fit(~., data, weights = 1 / wt))$center, names(data))
  expect_named(expect_silent(pca_fit(~ mpg + wt, data, weights = wt))$center, c("mpg", "wt"))
  data$wt[1L] <- NA
  fit <- quietly(pca_fit(~., data, weights = data$wt, subset = !is.na(wt)))
  expect_named(fit$center, c("mpg", "hp"))
})
