# Shapes that are large enough to be cut into several panels, with ragged edges on every side.

set.seed(31)
large <- matrix(rnorm(1631 * 389), 1631) +
  rnorm(1631) +
  rep(runif(389, 0, 100), each = 1631)
widest <- grep("avx512", cpp_kernel_names(), value = TRUE)

# The largest error of a row of scores, relative to the length of that row.
row_error <- function(fit, x) {
  centered <- scale(x, fit$center, FALSE)
  size <- rowSums(abs(centered))
  max(abs(fit$x - centered %*% fit$rotation) / size, na.rm = TRUE)
}

for (kernel in union(cpp_kernel_names()[1], widest)) {
  test_that(paste("large fits are right to rounding with kernel", kernel), {
    withr::local_options(briskpca.kernel = kernel)
    fit <- pca_fit(large, threads = 1)
    expect_equal(
      unname(fit$eigenvalues),
      eigen(cov(large), only.values = TRUE)$values,
      tolerance = 1e-13
    )
    expect_lt(row_error(fit, large), 1e-15)
    expect_identical(pca_fit(large, threads = 5), fit)
    for (unit in c(1e-170, 1e170)) {
      expect_equal(
        pca_fit(large * unit, rank. = 257)$x[, 1] / unit,
        fit$x[, 1],
        tolerance = 1e-12
      )
    }

    turned <- t(scale(large))
    wide <- pca_fit(turned)
    expect_lt(row_error(wide, turned), 1e-14)
    expect_equal(
      unname(crossprod(wide$rotation)),
      diag(ncol(wide$rotation)),
      tolerance = 1e-11
    )
  })

  test_that(paste("Lanczos is right for any way of storing rows with kernel", kernel), {
    withr::local_options(briskpca.kernel = kernel)
    whole <- round(large * 100)
    weights <- 1 + seq_len(1631) %% 5
    # Gaps of every length up to 20, and the last row too.
    thinned <- replace(weights, c(sequence(1:20, 40 * (1:20)), 900:1500 %/% 3 * 3, 1631), 0)
    for (w in list(weights, thinned)) {
      sds <- sqrt(eigen(cov(whole[rep(1:1631, w), ]), only.values = TRUE)$values[1:3])
      for (x in list(whole, array(as.integer(whole), dim(whole)))) {
        expect_sds(
          pca_fit(x, rank. = 3, solver = "lanczos", weights = w, weight_type = "frequency"),
          sds
        )
      }
    }
  })

  test_that(
    paste("no row or column of a large fit spoils another with kernel", kernel),
    {
      withr::local_options(briskpca.kernel = kernel)
      x <- large * c(0, 1e-200, 1e-9, 30, rep(1, 1627))
      x[7, 5] <- NA
      fit <- suppressMessages(pca_fit(x, center = FALSE))
      expect_lt(row_error(fit, x), 1e-15)
      expect_identical(unique(fit$x[1, ]), 0)
      expect_identical(which(!stats::complete.cases(fit$x)), 7L)

      graded <- large * rep(c(1e9, 0, rep(1, 387)), each = 1631)
      fit <- pca_fit(graded)
      expect_equal(
        unname(fit$x[, 300]),
        drop(scale(graded, TRUE, FALSE) %*% fit$rotation[, 300]),
        tolerance = 1e-11
      )
      expect_equal(
        pca_fit(pca_moments(graded[, -2]), scale. = TRUE)$sdev,
        pca_fit(large[, -2], scale. = TRUE)$sdev,
        tolerance = 1e-12
      )
    }
  )
}

test_that("threads that share the columns of a few rows give the same, right answer", {
  x <- correlated_data(37, 3001)
  weights <- 1 + seq_len(37) %% 4
  fit <- pca_fit(x, rank. = 3, weights = weights, scale. = TRUE, threads = 1)
  z <- scale(x, fit$center, fit$scale)
  expect_within(fit$x, z %*% fit$rotation, 1e-11)
  expect_within(fit$rows$distances, rowSums(z^2), 1e-9)
  expect_within(predict(fit, x[5, ]), fit$x[5, ], 1e-11)
  expect_identical(pca_fit(x, rank. = 3, weights = weights, scale. = TRUE, threads = 5), fit)
})

test_that("Lanczos is right on a stored matrix of which it reads one triangle", {
  x <- correlated_data(40, 3107)
  covariance <- crossprod(scale(x, scale = FALSE)) / 39
  fit <- pca_kernel(covariance, "precomputed", rank. = 4, threads = 1)
  features <- scale(t(scale(x, scale = FALSE)), scale = FALSE) / sqrt(39)
  expect_equal(unname(fit$eigenvalues), svd(features)$d[1:4]^2 / 3106, tolerance = 1e-10)
  expect_identical(pca_kernel(covariance, "precomputed", rank. = 4, threads = 5), fit)
})
