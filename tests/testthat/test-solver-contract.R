# Every solver must pass every case here.

for_each_solver <- function(case, code) {
  for (solver in all_solvers) {
    fit_by <- function(x, ...) pca_fit(x, ..., solver = solver)
    test_that(paste0(solver, ": ", case), {
      code(fit_by)
    })
  }
}

for_each_kernel <- function(code) {
  for (kernel in cpp_kernel_names()) withr::with_options(list(briskpca.kernel = kernel), code())
}

for_each_solver("real data agree with prcomp on every instruction set", function(fit_by) {
  cases <- list(
    list(iris[1:4]), list(USArrests, scale. = TRUE), list(longley), list(longley, scale. = TRUE),
    list(digits[1:64]), list(USArrests, center = FALSE), list(mtcars, center = FALSE, scale. = TRUE)
  )
  for (case in cases) {
    reference <- do.call(prcomp, case)
    for_each_kernel(function() expect_like_prcomp(do.call(fit_by, case), reference))
  }
})

for_each_solver("bfi agrees with prcomp on every instruction set", function(fit_by) {
  items <- na.omit(package_data("bfi", "psych")[1:25])
  reference <- prcomp(items, scale. = TRUE)
  for_each_kernel(function() expect_like_prcomp(fit_by(items, scale. = TRUE), reference))
})

for_each_solver("random shapes agree with prcomp on every instruction set", function(fit_by) {
  shapes <- withr::with_seed(7L, c(
    list(c(2, 1), c(2, 5), c(9, 1), c(3, 3), c(2500, 3), c(1100, 17), c(260, 130), c(50, 700)),
    replicate(10L, sample(2:70, 2L), simplify = FALSE)
  ))
  for (shape in shapes) {
    x <- correlated_data(shape[1L], shape[2L], seed = shape[1L])
    for (rank in list(NULL, 3L)) {
      reference <- prcomp(x, rank. = rank)
      for_each_kernel(function() expect_like_prcomp(fit_by(x, rank. = rank), reference))
    }
  }
})

for_each_solver("a cutoff or tol stops at the right component", function(fit_by) {
  shares <- cumsum(prop.table(prcomp(digits[1:64])$sdev^2))
  for (cutoff in c(0.1, 0.8, 0.99)) {
    fit <- fit_by(digits[1:64], cutoff = cutoff)
    expect_within(fit$cumulative, shares[seq_len(which(shares >= cutoff)[1L])], 1e-10)
  }
  expect_length(fit_by(digits[1:64], cutoff = 0.99, rank. = 5)$eigenvalues, 5L)
  expect_length(fit_by(data_with_sds(c(2, 1), 10), cutoff = 0.8)$eigenvalues, 1L)
  for (tol in c(0.3, 1e-8)) {
    expect_like_prcomp(fit_by(digits[1:64], tol = tol), prcomp(digits[1:64], tol = tol))
  }
})

for_each_solver("every copy of a tied eigenvalue is found and flagged", function(fit_by) {
  fit <- fit_by(data_with_sds(c(5, 5, 5, 4.5, seq(2, 1, length.out = 196)), 300), rank. = 3)
  expect_sds(fit, c(5, 5, 5))
  expect_identical(fit$convergence$tied, rep(TRUE, 3L))

  # More copies than a Lanczos block is wide.
  sds <- c(rep(5, 19), 4.5, 4, 3, seq(1, 0.5, length.out = 228))
  expect_sds(fit_by(data_with_sds(sds, 300), rank. = 21), sds[1:21])

  dummies <- diag(12)[rep(1:12, 5), ]
  fit <- fit_by(dummies)
  expect_sds(fit, rep(sqrt(5 / 59), 11L))
  expect_identical(fit$rank, 11L)
})

for_each_solver("no start is unlucky", function(fit_by) {
  z <- random_matrix(200, 2)
  fit <- fit_by(cbind(3 * z[, 1L], -3 * z[, 1L], z[, 2L]), rank. = 1)
  expect_sds(fit, prcomp(cbind(3 * z[, 1L], -3 * z[, 1L], z[, 2L]))$sdev[1L])
  expect_within(fit$rotation[1L] * fit$rotation[2L], -0.5, 1e-3)

  independent <- qr.Q(qr(cbind(1, random_matrix(50, 4))))[, -1L] * 7
  blocks <- independent %*%
    rbind(c(1, 1, 0, 0), c(0.5, -0.5, 0, 0), c(0, 0, 3, -3), c(0, 0, 0.1, 0.1))
  expect_sds(fit_by(blocks), sqrt(2) * c(3, 1, 0.5, 0.1))
})

for_each_solver("near ties and pure noise converge", function(fit_by) {
  for (gap in c(1e-3, 1e-6, 1e-9)) {
    sds <- c(1 + gap * 2:0, seq(0.9, 0.1, length.out = 147))
    expect_sds(fit_by(data_with_sds(sds, 200), rank. = 2), sds[1:2])
  }
  noise <- random_matrix(600, 250)
  expect_sds(fit_by(noise, rank. = 5), prcomp(noise, rank. = 5)$sdev[1:5])
})

for_each_solver("a mean of 1e9 changes nothing, dense or sparse", function(fit_by) {
  skip_if_not_installed("Matrix")
  # Multiples of 2^-20 stay exact when 1e9 is added.
  x <- round(correlated_data(500, 6) * 2^20) / 2^20
  expect_like_prcomp(fit_by(x + 1e9), prcomp(x))
  x <- cbind(x[, 1:2], x[, rep(3:6, 5)] * (random_matrix(500, 20) > 1.5))
  sparse <- Matrix::Matrix(x + rep(c(1e9, 0), c(1000, 10000)), sparse = TRUE)
  expect_like_prcomp(fit_by(sparse), prcomp(x))
})

for_each_solver("the units of the data do not matter", function(fit_by) {
  for (x in list(correlated_data(60, 5), correlated_data(6, 40))) {
    reference <- fit_by(x, rank. = 5)
    scaled <- fit_by(x, rank. = 5, scale. = TRUE)
    for (unit in c(1e-170, 1e-9, 1e170)) {
      fit <- fit_by(x * unit, rank. = 5)
      expect_sds(fit, reference$sdev[1:5] * unit)
      expect_within(fit$rotation, reference$rotation, 1e-9)
      expect_within(fit$contribution, reference$contribution, 1e-12)
      expect_within(fit$x / unit, reference$x, 1e-8)
      expect_within(fit_by(x * unit, rank. = 5, scale. = TRUE)$x, scaled$x, 1e-8)
    }
  }
})

for_each_solver("ill-conditioned data get the accuracy of an SVD", function(fit_by) {
  for (exponent in c(2.6, 4, 8, 12)) {
    sds <- 10^-seq(0, exponent, length.out = 30)
    for (x in list(data_with_sds(sds, 2000), data_with_sds(sds, 40, 200))) {
      fit <- fit_by(x)
      expect_sds(fit, sds)
      expect_identical(fit$rank, 30L)
      expect_within(crossprod(fit$rotation), diag(ncol(fit$rotation)), 1e-10)
    }
    sds <- c(sds, rep(sds[30L] / 2, 120L))
    expect_sds(fit_by(data_with_sds(sds, 300), rank. = 25), sds[1:25])
  }
})

for_each_solver("a total-score column lowers the rank and is never whitened", function(fit_by) {
  x <- correlated_data(300, 4) + 1000
  x <- cbind(x, total = rowSums(x))
  fit <- fit_by(x)
  expect_identical(fit$rank, 4L)
  expect_within(apply(predict(fit, x, whiten = TRUE), 2L, sd), c(1, 1, 1, 1, 0), 1e-8)
})

for_each_solver("signs survive shuffling, and R's random stream stays put", function(fit_by) {
  x <- correlated_data(80, 7)
  shuffled <- x[order(random_matrix(80, 1)), ]
  withr::local_seed(3L)
  seed <- .Random.seed
  expect_within(fit_by(shuffled)$rotation, pca_svd(x)$rotation, 1e-8)
  expect_identical(fit_by(x), fit_by(x))
  expect_identical(.Random.seed, seed)
  # The second column sums to zero, so its first entry decides.
  expect_within(fit_by(cars, scale. = TRUE)$rotation, sqrt(0.5) * cbind(c(1, 1), c(1, -1)), 1e-9)
})

for_each_solver("results are bit-identical for 1, 2 and 5 threads", function(fit_by) {
  skip_if_not_installed("Matrix")
  tall <- correlated_data(40000, 24)
  sparse <- Matrix::Matrix(tall * (random_matrix(40000, 24, 9L) > 1), sparse = TRUE)
  for (x in list(tall, correlated_data(120, 4000), correlated_data(900, 700), sparse)) {
    one <- fit_by(x, rank. = 3, threads = 1)
    expect_identical(fit_by(x, rank. = 3, threads = 2), one)
    expect_identical(fit_by(x, rank. = 3, threads = 5), one)
  }
})

for_each_solver("sparse input agrees with dense, with weights and gaps too", function(fit_by) {
  skip_if_not_installed("Matrix")
  for (shape in list(c(14000, 21), c(60, 300), c(900, 90))) {
    x <- correlated_data(shape[1L], shape[2L]) * (random_matrix(shape[1L], shape[2L], 9L) > 1.9)
    x[1:3, ] <- x[1:3, ] + 1:3
    x[7L, 2L] <- NA
    weights <- rep_len(c(1, 2.5, 4, 0), shape[1L])
    for (options in list(list(), list(scale. = TRUE, weights = weights))) {
      fits <- lapply(list(x, Matrix::Matrix(x, sparse = TRUE)), function(data) {
        quietly(do.call(fit_by, c(list(data, rank. = 10), options)))
      })
      expect_sds(fits[[2L]], fits[[1L]]$sdev[1:10])
      expect_within(fits[[2L]]$x, fits[[1L]]$x, 1e-6 * max(abs(fits[[1L]]$x), na.rm = TRUE))
      expect_equal(fits[[2L]]$rows$distances, fits[[1L]]$rows$distances)
    }
  }
})

for_each_solver("frequency weights equal repeated rows, tall or wide", function(fit_by) {
  for (x in list(correlated_data(3000, 9), correlated_data(12, 80))) {
    counts <- rep_len(c(2, 0, 1, 5), nrow(x))
    rows <- rep(seq_len(nrow(x)), counts)
    fit <- fit_by(x, weights = counts, weight_type = "frequency", scale. = TRUE, rank. = 4)
    reference <- oriented(prcomp(x[rows, ], scale. = TRUE, rank. = 4))
    expect_sds(fit, reference$sdev[1:4])
    expect_within(fit$x, predict(reference, x), 1e-6)
  }
})
