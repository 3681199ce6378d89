test_that("the three kinds of loadings mean what they say", {
  fit <- pca_fit(USArrests, rank. = 2)
  expect_equal(pca_loadings(fit, "correlation"), cor(USArrests, fit$x))
  expect_equal(colSums(pca_loadings(fit, "scaled")^2), fit$eigenvalues)
  expect_identical(pca_loadings(fit), fit$rotation)
  expect_refusal(pca_loadings(fit, "corr"), "argument", "correlation")
  expect_refusal(pca_loadings(prcomp(USArrests)), "argument", "pca_fit")
})

test_that("contributions and squared cosines match FactoMineR, truncated and weighted", {
  skip_if_not_installed("FactoMineR")
  fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2, weights = 1:50)
  reference <- FactoMineR::PCA(USArrests, row.w = 1:50, graph = FALSE)
  expect_within(100 * pca_contributions(fit), reference$var$contrib[, 1:2], 1e-8)
  expect_within(100 * pca_contributions(fit, "rows"), reference$ind$contrib[, 1:2], 1e-8)
  expect_within(pca_cos2(fit), reference$var$cos2[, 1:2], 1e-10)
  expect_within(pca_cos2(fit, "rows"), reference$ind$cos2[, 1:2], 1e-10)
})

test_that("the shares of rows keep names and gaps, across blocks of rows", {
  x <- random_matrix(5000, 3L)
  rownames(x) <- paste0("r", 1:5000)
  x[c(2L, 4500L), 1L] <- NA
  fit <- quietly(pca_fit(x))
  squares <- fit$x^2
  expect_equal(pca_cos2(fit, "rows"), squares / rowSums(squares))
  expect_equal(pca_contributions(fit, "rows"), t(t(squares) / colSums(squares, na.rm = TRUE)))
  expect_true(all(is.na(pca_contributions(pca_fit(cbind(cars, k = 1)), "rows")[, 3L])))
})
