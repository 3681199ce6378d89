# The log-density of the values that each row has.
observed_log_likelihood <- function(x, center, w, noise) {
  covariance <- tcrossprod(w) + diag(noise, ncol(x))
  sum(apply(x, 1, function(row) {
    seen <- !is.na(row)
    root <- chol(covariance[seen, seen])
    white <- backsolve(root, (row - center)[seen], transpose = TRUE)
    -sum(white^2 + log(2 * pi)) / 2 - sum(log(diag(root)))
  }))
}

gappy <- withr::with_seed(1, {
  x <- planted_rows(300, 6, c(5, 3), 0.7) + 10
  replace(x, sample(length(x), 450), NA)
})
gappy_fit <- quietly(pca_probabilistic(gappy, min_observed = 0))

test_that("complete data give the closed form", {
  fit <- pca_probabilistic(USArrests)
  exact <- eigen(cov(USArrests) * 49 / 50)
  expect_equal(unname(fit$eigenvalues), exact$values[1:2])
  expect_equal(fit$noise_variance, mean(exact$values[3:4]))
  expect_equal(fit$loadings, pca_fit(USArrests, rank. = 2)$loadings)
  expected <- observed_log_likelihood(USArrests, colMeans(USArrests), fit$W, fit$noise_variance)
  # Four means, seven free entries of W, and the noise.
  expect_equal(c(AIC(fit), BIC(fit)), -2 * expected + 12 * c(2, log(50)))
})

test_that("EM on complete data reaches the closed form, tall or wide", {
  withr::local_seed(2)
  wide <- lapply(c(70, 300), function(p) planted_rows(20, p, c(9, 5), 1))
  for (x in c(list(USArrests), wide)) {
    em <- pca_probabilistic(x, method = "em")
    fields <- c("W", "noise_variance", "center", "log_likelihood", "x")
    expect_gt(length(em$trace), 1)
    expect_equal(em[fields], pca_probabilistic(x)[fields], tolerance = 1e-10)
  }
})

test_that("the likelihood never falls during EM", {
  for (rank in 1:4) {
    trace <- quietly(pca_probabilistic(gappy, rank))$trace
    expect_gt(length(trace), 10)
    # The allowance is for rounding in the sum over rows.
    expect_true(all(diff(trace) > -1e-13 * abs(trace[-1])))
  }
})

test_that("EM ends where the likelihood of the observed values is flat", {
  likelihood <- function(theta) {
    observed_log_likelihood(gappy, theta[1:6], matrix(theta[7:18], 6), theta[19])
  }
  best <- with(gappy_fit, c(center, W, noise_variance))
  expect_equal(as.numeric(logLik(gappy_fit)), likelihood(best), tolerance = 1e-12)
  rise <- function(step) likelihood(best + step) - likelihood(best - step)
  expect_lt(max(abs(apply(diag(1e-5, 19), 1, rise) / 2e-5)), 1e-4)
})

test_that("EM on many columns climbs to a maximum, with or without structure", {
  withr::local_seed(3)
  for (sds in list(c(9, 5), c(0.1, 0.1))) {
    x <- planted_rows(12, 210, sds, 1) + 1e3
    x[-1, ][sample(11 * 210, 300)] <- NA
    fit <- quietly(pca_probabilistic(rbind(x, NA), threads = 1))
    expect_identical(quietly(pca_probabilistic(rbind(x, NA), threads = 3)), fit)
    expect_true(all(diff(fit$trace) > -1e-13 * abs(fit$trace[-1])))
    likelihood <- function(theta) {
      observed_log_likelihood(x, theta[1:210], matrix(theta[211:630], 210), theta[631])
    }
    best <- with(fit, c(center, W, noise_variance))
    expect_equal(as.numeric(logLik(fit)), likelihood(best), tolerance = 1e-12)
    for (part in list(1:210, 211:630, 631)) {
      step <- replace(numeric(631), part, 1e-5 * sign(rnorm(length(part))))
      expect_lt(abs(likelihood(best + step) - likelihood(best - step)) / 2e-5, 1e-3)
    }
  }
})

test_that("scores and imputations are posterior means", {
  w <- gappy_fit$W
  scores <- t(apply(gappy, 1, function(row) {
    seen <- !is.na(row)
    part <- w[seen, , drop = FALSE]
    m <- crossprod(part) + diag(gappy_fit$noise_variance, 2)
    solve(m, crossprod(part, (row - gappy_fit$center)[seen]))
  }))
  expect_equal(unname(gappy_fit$x), scores)
  expect_equal(predict(gappy_fit, gappy), gappy_fit$x)
  fitted <- t(gappy_fit$center + w %*% t(scores))
  domains <- gappy_fit$scorer$domains
  fitted <- t(pmin(pmax(t(fitted), domains$lower), domains$upper))
  completed <- ifelse(is.na(gappy), fitted, gappy)
  expect_equal(pca_complete(gappy_fit, gappy), completed, ignore_attr = TRUE)
})

test_that("a row with few values counts in the fit, but is not scored", {
  few <- rowMeans(!is.na(gappy)) < 0.5
  expect_message(fit <- pca_probabilistic(gappy), paste("No scores for", sum(few), "rows"))
  expect_identical(fit$W, gappy_fit$W)
  expect_identical(is.na(fit$x[, 1L]), few)
  expect_identical(predict(fit, gappy), fit$x)
})

test_that("empty rows are left out, and a large mean does not cancel", {
  expect_message(fit <- pca_probabilistic(rbind(NA, gappy + 1e9)), "Omitted 1 empty row")
  expect_true(all(is.na(fit$x[1, ])))
  expect_equal(fit$W, gappy_fit$W, tolerance = 1e-7)
  expect_equal(logLik(fit), logLik(gappy_fit), tolerance = 1e-7)
})

test_that("BIC finds the planted rank", {
  scores <- vapply(1:4, function(rank) BIC(quietly(pca_probabilistic(gappy, rank))), 0)
  expect_identical(which.min(scores), 2L)
})

test_that("invalid parameters, no noise and non-convergence are errors", {
  expect_refusal(pca_probabilistic(USArrests, 4), "argument", "below the number")
  expect_refusal(pca_probabilistic(USArrests, method = "EM"), "argument")
  expect_refusal(pca_probabilistic(cbind(USArrests, rowSums(USArrests)), 4), "no_noise")
  expect_refusal(pca_probabilistic(USArrests[1:3, ]), "no_noise")
  expect_refusal(pca_probabilistic(gappy, max_iter = 3), "em_unsettled")
})

test_that("a component that is close to the noise of wide data settles in few iterations", {
  x <- with_gaps(random_matrix(40L, 400L), 0.1)
  fit <- quietly(pca_probabilistic(x, 2))
  expect_lt(length(fit$trace), 70L)
  expect_gte(min(diff(fit$trace)), -1e-8)
})
