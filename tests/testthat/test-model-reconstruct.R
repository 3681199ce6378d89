test_that("reconstruction returns the data, or their best approximation", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_equal(pca_reconstruct(fit), as.matrix(USArrests))
  s <- svd(scale(USArrests), 2L, 2L)
  best <- t(s$v %*% (s$d[1:2] * t(s$u)) * fit$scale + fit$center)
  expect_equal(pca_reconstruct(fit, k = 2), best, ignore_attr = TRUE)
  expect_equal(pca_reconstruct(fit, USArrests[3:4, 4:1], k = 2), best[3:4, ], ignore_attr = TRUE)
  expect_equal(pca_reconstruct(fit, scores = fit$x[, 2:1]), best, ignore_attr = TRUE)
  expect_equal(pca_reconstruct(fit, scores = c(0, 0))[1L, ], colMeans(USArrests))
  expect_refusal(pca_reconstruct(fit, k = 5), "argument", "from 1 to 4")
  expect_refusal(pca_reconstruct(fit, scores = fit$x[, 2:3]), "absent_column", "PC1")
})

test_that("scores are taken by the names of augment(), and as a vector for one component", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_refusal(pca_reconstruct(fit, scores = augment(fit)[".fittedPC2"]), "absent_column", "PC1")
  one <- pca_fit(USArrests, scale. = TRUE, rank. = 1)
  expect_equal(pca_reconstruct(one, scores = one$x[, 1L]), pca_reconstruct(fit, k = 1))
})
