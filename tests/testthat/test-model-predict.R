test_that("new rows are matched by name and use the stored centre and scale", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expected <- fit$x[c(5L, 9L), ]
  rows <- USArrests[c(5L, 9L), ]
  expect_equal(predict(fit), fit$x)
  expect_equal(predict(fit, cbind(note = "x", rows[4:1])), expected)
  expect_equal(predict(fit, as.matrix(rows[4:1])), expected)
  expect_equal(predict(fit, unname(as.matrix(rows))), expected, ignore_attr = TRUE)
  expect_equal(predict(fit, unlist(rows[1L, 4:1]))[1L, ], expected[1L, ])
  expect_equal(predict(fit, as.list(rows[1L, ]))[1L, ], expected[1L, ])
  expect_identical(dim(predict(fit, rows[0L, ])), c(0L, 4L))
  expect_within(cov(predict(fit, USArrests, whiten = TRUE)), diag(4), 1e-12)
})

test_that("duplicate or empty names go by position only when that is safe", {
  x <- correlated_data(20, 3L)
  colnames(x) <- c("a", "a", "")
  fit <- pca_fit(x)
  expect_equal(predict(fit, x), fit$x)
  expect_equal(predict(fit, unname(x)), fit$x)
  expect_refusal(predict(fit, x[, 3:1]), "duplicate_names", "\"a\"")
  expect_refusal(predict(pca_fit(cars), cbind(cars, dist = 1)), "duplicate_names", "dist")
})

test_that("bad new data are refused", {
  fit <- pca_fit(USArrests)
  expect_snapshot(error = TRUE, {
    predict(fit, USArrests[1:2])
    predict(fit, matrix(1, 2, 3))
    predict(fit, transform(USArrests, Rape = 1 / (Rape - 21.2)))
    predict(fit, new_data = USArrests)
  })
  fit$center <- fit$center[-1L]
  expect_refusal(predict(fit, USArrests), "damaged_fit")
})

test_that("whitened scores have variance 1 under rank correlations too", {
  fit <- pca_fit(USArrests, correlation = "spearman")
  expect_within(apply(predict(fit, USArrests, whiten = TRUE), 2L, sd), rep(1, 4L), 1e-10)
})
