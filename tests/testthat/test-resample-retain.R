test_that("on bfi, parallel analysis keeps five components and Kaiser's rule six", {
  withr::local_seed(1L)
  fit <- bfi_fit()
  expect_identical(pca_retain(fit, c("parallel", "kaiser"))$k, c(parallel = 5L, kaiser = 6L))
  expect_identical(pca_retain(fit, "parallel", data = bfi_items())$k, 5L)
})

test_that("the cumulative rule follows the cutoff", {
  fit <- pca_fit(iris[1:4], scale. = TRUE)
  expect_identical(pca_retain(fit, cutoff = 0.95)$k, 2L)
  expect_identical(pca_retain(fit, cutoff = 0.7)$k, 1L)
  expect_identical(pca_retain(fit, cutoff = 1)$k, 4L)
})

test_that("the rules find three planted factors, with gaps and weights too", {
  withr::local_seed(1L)
  x <- indicator_data(400L, 3L)
  gappy <- with_gaps(x, 0.1)
  cases <- list(
    list(x),
    list(x, weights = rep(1:4, 100)),
    list(x, correlation = "spearman"),
    list(gappy, missing = "pairwise", scale. = TRUE),
    list(sign(x), correlation = "polychoric")
  )
  for (case in cases) {
    k <- pca_retain(quietly(do.call(pca_fit, case)), "all", data = case[[1L]])$k
    expect_identical(k[-1L], c(kaiser = 3L, elbow = 3L, parallel = 3L, map = 3L, cv = 3L))
  }
  noise <- random_matrix(300L, 10L)
  expect_identical(
    pca_retain(pca_fit(noise), c("parallel", "cv"), data = noise)$k,
    c(parallel = 0L, cv = 0L)
  )
})

test_that("parallel thresholds match a plain simulation, for tall and wide data", {
  withr::local_seed(1L)
  for (n in c(8L, 60L)) {
    x <- random_matrix(n, 12L)
    simulated <- replicate(1000L, eigen(cor(matrix(rnorm(n * 12L), n)), TRUE, TRUE)$values[1:5])
    expected <- apply(simulated, 1L, quantile, 0.95)
    for (data in list(NULL, x)) {
      found <- pca_retain(
        pca_fit(x, scale. = TRUE),
        "parallel",
        data = data,
        draws = 2000
      )$evidence$parallel
      expect_within(found[1:5], expected, 0.04 * expected)
    }
  }
})

test_that("cross-validation predicts each cell from the rest of its row", {
  x <- indicator_data(20L, 2L, 3L)
  squared_error <- function(i, k) {
    training <- prcomp(x[-i, ], scale. = TRUE)
    z <- (x[i, ] - training$center) / training$scale
    v <- training$rotation[, seq_len(k), drop = FALSE]
    sum(sapply(1:6, function(j) z[j] - if (k > 0) v[j, ] %*% qr.solve(v[-j, ], z[-j]) else 0)^2)
  }
  expected <- sapply(0:3, function(k) sum(sapply(1:20, squared_error, k)))
  # Every resample keeps the divisor of the whole sample, a factor that cancels.
  found <- pca_retain(pca_fit(x, scale. = TRUE), "cv", data = x, folds = 20)$evidence$cv_error
  expect_within(found[1:3], expected[-1L] / expected[1L], 1e-9)
})

test_that("frequency weights are drawn and held out as repeated rows", {
  x <- indicator_data(60L, 2L)
  counts <- rep(1:3, 20)
  evidence <- function(data, ...) {
    withr::with_seed(1L, pca_retain(pca_fit(data, ...), "all", data = data)$evidence)
  }
  expect_equal(
    evidence(x, weights = counts, weight_type = "frequency"),
    evidence(x[rep(1:60, counts), ])
  )
})

test_that("draws follow the seed and not the threads", {
  fit <- pca_fit(mtcars, scale. = TRUE)
  run <- function(seed, threads) {
    withr::with_seed(seed, pca_retain(fit, "all", data = mtcars, threads = threads))
  }
  expect_identical(run(1L, 1L), run(1L, 2L))
  expect_false(identical(run(1L, 1L), run(2L, 1L)))
  expect_output(print(run(1L, 1L)), "Parallel analysis +2 +above the 95% point of 200 draws")
})

test_that("what cannot be decided is said", {
  short <- pca_fit(indicator_data(100L, 3L), rank. = 1, solver = "power")
  expect_warning(k <- pca_retain(short, "elbow")$k, class = "briskpca_warning_undecided")
  expect_identical(k, NA_integer_)
  fit <- pca_fit(mtcars, correlation = "spearman")
  expect_identical(pca_retain(fit, "all")$rule, c("cumulative", "kaiser", "elbow", "map"))
  expect_refusal(pca_retain(fit, "parallel"), "no_data")
  expect_refusal(pca_retain(fit, "scree"), "argument", "elbow")
  expect_refusal(pca_retain(fit, draws = 1e9), "argument", "100,000")
  expect_refusal(pca_retain(pca_cov(cor(mtcars)), "parallel"), "unknown_n")
})

test_that("normal draws, like random signs, hold the variances of a covariance fit", {
  set.seed(2)
  fit <- pca_fit(USArrests)
  drawn <- pca_retain(fit, "parallel")
  signed <- pca_retain(fit, "parallel", data = USArrests)
  expect_identical(drawn$k, 1L)
  expect_within(drawn$evidence$parallel / signed$evidence$parallel, rep(1, 4), 0.03)
})

test_that("Kaiser's bound is 1 for a published correlation matrix that is indefinite", {
  fit <- suppressWarnings(pca_cov(rbind(c(1, 0.9, -0.6), c(0.9, 1, 0.6), c(-0.6, 0.6, 1))))
  expect_equal(pca_retain(fit, "kaiser")$mean_eigenvalue, 1)
})

test_that("unequal weights need the rows, which the scores of a whole fit give back", {
  x <- correlated_data(80L, 5L)
  fit <- function(...) pca_fit(x, scale. = TRUE, weights = exp(x[, 1L] / 4), ...)
  thresholds <- function(...) withr::with_seed(1L, pca_retain(..., rule = "parallel")$evidence)
  expect_equal(thresholds(fit()), thresholds(fit(), data = x))
  expect_refusal(thresholds(fit(rank. = 2)), "no_data")
})
