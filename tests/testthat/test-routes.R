test_that("the blocked eigensolver agrees with LAPACK, clustered or not", {
  spectra <- list(seq(2, 1, length.out = 701), rep(c(3, 2, 1), each = 111), 1 + 1e-13 * 200:1)
  for (sds in spectra) {
    covariance <- cov(data_with_sds(sds, length(sds) + 5L))
    fit <- pca_cov(covariance)
    expect_sds(fit, sds)
    expect_within(covariance %*% fit$rotation, sweep(fit$rotation, 2L, sds^2, `*`), 1e-12)
    expect_within(crossprod(fit$rotation), diag(length(sds)), 1e-13)
  }
})

test_that("auto takes Lanczos for few components of large data, and is right", {
  x <- correlated_data(1200, 1025)
  sds <- sqrt(eigen(cov(x), symmetric = TRUE, only.values = TRUE)$values)
  few <- pca_fit(x, rank. = 3)
  expect_identical(few$solver, "lanczos")
  expect_sds(few, sds[1:3])
  expect_true(all(is.na(few$sdev[-(1:3)])))
  expect_lte(max(few$convergence$residuals), 1e-8)
  expect_sds(pca_power(x, rank. = 3), sds[1:3])
  expect_sds(pca_fit(x), sds)

  half <- pca_fit(x, cutoff = 0.9)
  expect_length(half$eigenvalues, which(cumsum(sds^2) >= 0.9 * sum(sds^2))[1L])
})

test_that("an SD that was not computed to full accuracy is NA", {
  fit <- pca_fit(data_with_sds(c(1, 0.5, 0.1, 1e-9), 50), rank. = 2)
  expect_within(fit$sdev, c(1, 0.5, 0.1, NA), 1e-12)
})

test_that("power iteration records its work and stops at the cutoff", {
  fit <- pca_power(five_subjects[-1L], cutoff = 0.8)
  expect_true(all(fit$convergence$iterations > 5L))
  residuals <- cov(five_subjects[-1L]) %*%
    fit$rotation /
    rep(fit$eigenvalues, each = 5L) -
    fit$rotation
  expect_lte(max(fit$convergence$residuals), 1e-12)
  expect_lte(max(abs(residuals)), 1e-11)
  expect_identical(is.na(fit$sdev), c(FALSE, FALSE, TRUE, TRUE, TRUE))
})

test_that("a huge sparse matrix stays sparse, and all its components are refused", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:100000, 1:100000, x = c(300, 200, rep(1, 99998)))
  expect_refusal(pca_fit(x), "too_large")
  expect_sds(pca_fit(x, rank. = 2, center = FALSE), c(300, 200) / sqrt(99999))
})

test_that("Lanczos finds components that the rows of its sketch do not show", {
  x <- correlated_data(24600, 70)
  x[, 68:70] <- 0
  # The sketch takes the first 24 rows of every 1,537.
  x[100:102, 68:70] <- diag(c(9000, 9000, 4000))
  sds <- sqrt(eigen(cov(x), symmetric = TRUE, only.values = TRUE)$values)
  fit <- pca_fit(x, rank. = 6, solver = "lanczos", threads = 1)
  expect_sds(fit, sds[1:6])
  expect_identical(pca_fit(x, rank. = 6, solver = "lanczos", threads = 5), fit)
  expect_sds(pca_fit(x, rank. = 1, solver = "lanczos"), sds[1])
})

test_that("auto is right on pure noise, where Lanczos on the data gives way", {
  x <- withr::with_seed(8, matrix(rnorm(4001 * 601), 4001))
  sds <- sqrt(eigen(crossprod(scale(x, scale = FALSE)), TRUE, only.values = TRUE)$values / 4000)
  expect_sds(pca_fit(x, rank. = 10), sds[1:10])
})
