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

test_that("a clustered design has the standard error of its replicates", {
  withr::local_seed(1L)
  schools <- package_data("api", "survey")$apiclus2
  design <- survey::svydesign(~dnum, weights = ~pw, fpc = ~fpc1, data = schools)
  fit <- pca_fit(~ api99 + api00 + ell + hsg + meals + emer, design, scale. = TRUE)
  by_design <- pca_bootstrap(fit, design, 500)$eigenvalues$std.error[1L]
  by_rows <- pca_bootstrap(fit, schools, 500)$eigenvalues$std.error[1L]
  expect_printed(by_design, 0.29, 2L)
  expect_within(by_rows, 0.22, 0.02)
  expect_refusal(
    pca_bootstrap(pca_fit(~ ell + hsg, subset(design, ell > 5)), subset(design, ell > 5)),
    "design"
  )
  unclustered <- survey::svydesign(~1, weights = ~pw, data = schools)
  expect_within(pca_bootstrap(fit, unclustered, 120)$eigenvalues$std.error[1L], by_rows, 0.04)
  expect_refusal(
    pca_bootstrap(fit, survey::calibrate(design, ~1, sum(schools$pw))),
    "design",
    "calibration"
  )
})

test_that("strata are resampled as the survey package does it", {
  withr::local_seed(1L)
  schools <- package_data("api", "survey")$apistrat
  stratified <- function(rows) survey::svydesign(~1, strata = ~stype, weights = ~pw, data = rows)
  intervals <- function(design, ...) {
    pca_bootstrap(pca_fit(~ ell + hsg + meals, design), design, ..., k = 1)$eigenvalues
  }
  jackknife <- survey::as.svrepdesign(stratified(schools))
  expect_equal(intervals(stratified(schools)), intervals(jackknife))
  districts <- survey::svydesign(~dnum, strata = ~stype, weights = ~pw, data = schools, nest = TRUE)
  expect_equal(intervals(districts), intervals(survey::as.svrepdesign(districts)))

  # With strata far apart, drawing across them would multiply the error.
  many <- transform(schools[sample(200, 900, TRUE), ], ell = ell + 200 * as.integer(stype))
  peer <- survey::as.svrepdesign(stratified(many), "subbootstrap", replicates = 400)
  expect_equal(
    intervals(stratified(many), 800)$std.error, intervals(peer)$std.error,
    tolerance = 0.1
  )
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

test_that("many clusters are resampled with the design's corrections", {
  skip_if_not_installed("survey")
  set.seed(4)
  data <- data.frame(stratum = rep(c("all", "some", "lone"), c(100, 999, 1)))
  data$size <- c(all = 100, some = 2000, lone = 50)[data$stratum]
  common <- replace(rnorm(1100, sd = ifelse(data$stratum == "all", 10, 1)), 1100, 2)
  data[c("a", "b")] <- common + rnorm(2200, sd = 0.3)
  design <- survey::svydesign(~1, strata = ~stratum, fpc = ~size, data = data)
  fit <- pca_fit(~ a + b, design)
  squares <- update(design, square = fit$x[, 1L]^2)
  for (rule in c("adjust", "certainty", "average")) {
    withr::local_options(survey.lonely.psu = rule)
    expected <- as.vector(survey::SE(survey::svymean(~square, squares)))
    expect_equal(pca_bootstrap(fit, design, k = 1)$eigenvalues$std.error, expected, tolerance = 0.1)
  }
  withr::local_options(survey.lonely.psu = "fail")
  expect_refusal(pca_bootstrap(fit, design), "design", "lone")
})
