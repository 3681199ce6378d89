test_that("standard errors match normal theory, and signs are aligned", {
  withr::local_seed(1L)
  n <- 3000L
  # The second loadings add up to zero, so the sign rule alone would flip half the draws.
  vectors <- cbind(c(1, 1, 1) / sqrt(3), c(1, 0, -1) / sqrt(2), c(1, -2, 1) / sqrt(6))
  x <- random_matrix(n, 3L) %*% (c(3, 2, 1) * t(vectors))
  fit <- pca_fit(x)
  result <- pca_bootstrap(fit, x)
  values <- unname(fit$eigenvalues)
  expected <- values * sqrt(2 / n)
  expect_within(result$eigenvalues$std.error, expected, 0.1 * expected)
  expect_within(
    result$eigenvalues$conf.high - result$eigenvalues$conf.low,
    3.92 * expected,
    0.5 * expected
  )
  mixing <- outer(values, values) / outer(values, values, `-`)^2
  diag(mixing) <- 0
  expected <- c(sqrt(fit$loadings^2 %*% mixing / n))
  expect_within(result$loadings$std.error, expected, 0.15 * expected)
  expect_false(any(result$stability$unstable))
})

test_that("tied components are flagged", {
  withr::local_seed(1L)
  x <- data_with_sds(c(4, 2, 1.99, 1), 500L)
  result <- pca_bootstrap(pca_fit(x), x, 300)
  expect_identical(result$stability$unstable, c(FALSE, TRUE, TRUE, FALSE))
  expect_identical(pca_bootstrap(pca_fit(x, rank. = 2), x, 300)$stability$unstable, c(FALSE, TRUE))
  expect_output(print(result), "PC2[^\n]*unstable")
})

test_that("rotation steadies components that are tied before it", {
  withr::local_seed(1L)
  x <- indicator_data(500L, 3L)
  rotated <- pca_rotate(pca_fit(x, scale. = TRUE), 3, "oblimin")
  result <- pca_bootstrap(rotated, x, 200)
  expect_identical(result$loadings$estimate, c(rotated$loadings))
  expect_lt(max(result$loadings$conf.high - result$loadings$conf.low), 0.2)
  expect_false(any(result$stability$unstable))
  expect_true(all(with(result$eigenvalues, conf.low < estimate & estimate < conf.high)))
})

test_that("each replicate repeats the whole fit", {
  skip_if_not_installed("survey")
  withr::local_seed(1L)
  d <- as.data.frame(with_gaps(round(indicator_data(120L, 2L, 3L)), 0.03))
  design <- survey::as.svrepdesign(survey::svydesign(
    ~ rep(1:8, 15),
    weights = rep(1:3, 40),
    data = d
  ))
  recipes <- list(
    list(),
    list(correlation = "spearman"),
    list(correlation = "polychoric"),
    list(missing = "pairwise", scale. = TRUE)
  )
  for (recipe in recipes) {
    fit_with <- function(...) quietly(do.call(pca_fit, c(list(...), recipe)))
    first_share <- function(weights, data) fit_with(data, weights = weights)$contribution[[1]]
    expected <- unname(survey::SE(survey::withReplicates(design, first_share)))
    found <- pca_bootstrap(fit_with(~., design), design, k = 1)$contributions$std.error
    expect_within(found, expected, 1e-8)
  }
})

test_that("a sparse matrix gives the draws of its dense form", {
  skip_if_not_installed("Matrix")
  for (least in c(0, 2)) {
    x <- random_matrix(400L, 6L)
    x[x < least] <- 0
    run <- function(x) withr::with_seed(1L, pca_bootstrap(pca_fit(x), x, 50, k = 1))
    expect_equal(run(Matrix::Matrix(x, sparse = TRUE)), run(x))
  }
})

test_that("frequency weights are resampled as observations", {
  withr::local_seed(1L)
  x <- indicator_data(40L, 1L)
  error <- function(data, ...) {
    pca_bootstrap(pca_fit(data, ...), data, 2000, k = 1)$eigenvalues$std.error
  }
  expected <- error(x[rep(1:40, 25), ])
  expect_within(
    error(x, weights = rep(25, 40), weight_type = "frequency"),
    expected,
    0.1 * expected
  )
})

test_that("draws follow the seed and not the threads", {
  fit <- quietly(pca_fit(airquality[1:4], scale. = TRUE, missing = "impute"))
  run <- function(threads) {
    withr::with_seed(
      1L,
      pca_bootstrap(fit, airquality, 50, type = "correlation", threads = threads)
    )
  }
  expect_identical(run(1L), run(2L))
  expect_identical(run(1L)$loadings$estimate, c(pca_loadings(fit, "correlation")))
})

test_that("resamples that cannot be fitted are counted", {
  withr::local_seed(1L)
  x <- cbind(random_matrix(30L, 2L), rare = c(1, numeric(29)))
  expect_warning(
    result <- pca_bootstrap(pca_fit(x, scale. = TRUE), x, 200),
    class = "briskpca_warning_failed_draws"
  )
  expect_within(result$settings$times, 200 * (1 - (29 / 30)^30), 25)
})

test_that("absurd sizes are refused", {
  expect_refusal(pca_bootstrap(pca_fit(mtcars), mtcars, 1e9), "argument", "100,000")
  x <- random_matrix(60L, 50L)
  expect_refusal(pca_bootstrap(pca_fit(x), x, 1e5), "too_large")
  expect_refusal(pca_bootstrap(pca_fit(x)), "argument", "data")
})

test_that("wide data give the draws of the same fits made one by one", {
  x <- correlated_data(12, 40)
  skip_if_not_installed("survey")
  design <- survey::svydesign(~1, weights = rep(1, 12), data = data.frame(x))
  design <- survey::as.svrepdesign(design)
  fit <- pca_fit(~., design, scale. = TRUE)
  values <- sapply(1:12, function(i) prcomp(x[-i, ], scale. = TRUE)$sdev[1:10]^2)
  expected <- sqrt(11 / 12 * rowSums((values - rowMeans(values))^2))
  expect_equal(pca_bootstrap(fit, design)$eigenvalues$std.error[1:10], expected)
})

test_that("intervals cover a share whose estimate is far too large", {
  withr::local_seed(1L)
  correlations <- diag(0.6, 20L) + kronecker(diag(4L), matrix(0.4, 5L, 5L))
  truth <- sum(eigen(correlations)$values[1:4]) / 20
  runs <- do.call(rbind, replicate(60L, simplify = FALSE, {
    x <- matrix(rnorm(2000L), 100L) %*% chol(correlations)
    pca_bootstrap(pca_fit(x, scale. = TRUE, rank. = 4), x, 100L)$cumulative[4L, ]
  }))
  expect_gt(mean(runs$estimate) - truth, mean(runs$std.error))
  expect_gte(mean(runs$conf.low < truth & truth < runs$conf.high), 0.88)
})

test_that("no level is printed where it cannot be reached", {
  x <- correlated_data(15L, 10L)
  expect_output(print(pca_bootstrap(pca_fit(x), x, 50L, k = 1)), "^Rough.*so many variables")
  rows <- data.frame(correlated_data(100L, 3L), site = 1:5)
  found <- pca_bootstrap(pca_fit(rows, cluster = "site"), rows, 50L)
  expect_output(print(found), "^Rough.*of 5 clusters.*too few")
})

test_that("long tails and few rows take the level from the loadings first", {
  withr::local_seed(1L)
  x <- indicator_data(200L, 2L, 3L)
  printed <- function(x) capture_output(print(pca_bootstrap(pca_fit(x), x, 50L, k = 1)))
  expect_no_match(printed(x), "^Rough|Those are only rough")
  expect_match(printed(x[1:40, ]), "^95%.*Those are only rough")
  expect_match(printed(exp(2 * x)), "^Rough.*a few rows hold most")
})

test_that("the intervals of loadings are centred on the estimate", {
  withr::local_seed(1L)
  x <- indicator_data(60L, 2L, 3L)
  loadings <- pca_bootstrap(pca_fit(x), x, 100L, k = 2, type = "scaled")$loadings
  expect_within(with(loadings, (conf.low + conf.high) / 2), loadings$estimate, 1e-12)
})
