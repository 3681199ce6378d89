test_that("incomplete rows are omitted, counted and scored NA", {
  expect_snapshot(fit <- pca_fit(airquality))
  complete <- complete.cases(airquality)
  expect_true(all(is.na(fit$x[!complete, ])))
  fit$x <- fit$x[complete, ]
  expect_like_prcomp(fit, prcomp(airquality[complete, ]))
  expect_refusal(pca_fit(~., airquality, na.action = na.fail), "missing")
})

test_that("pairwise matches cov() and cor()", {
  x <- with_gaps(correlated_data(5000, 40), 0.1)
  fit <- quietly(pca_fit(x, missing = "pairwise"))
  expect_sds(fit, sqrt(eigen(cov(x, use = "pairwise"))$values))
  expect_equal(fit$center, colMeans(x, na.rm = TRUE))
  expect_identical(fit$n, min(crossprod(!is.na(x))))
  scaled <- quietly(pca_fit(x, missing = "pairwise", scale. = TRUE))
  expect_sds(scaled, sqrt(eigen(cor(x, use = "pairwise"))$values))
  expect_equal(scaled$scale, apply(x, 2L, sd, na.rm = TRUE))
})

test_that("pairwise sums hold for wide data and for mostly empty columns", {
  x <- with_gaps(correlated_data(3000, 261), 0.001)
  x[-(1:1400), 7L] <- NA
  for (p in c(1L, 9L, 261L)) {
    part <- x[, seq_len(p), drop = FALSE]
    fit <- suppressWarnings(quietly(pca_fit(part, missing = "pairwise", scale. = TRUE)))
    alone <- suppressWarnings(quietly(
      pca_fit(part, missing = "pairwise", scale. = TRUE, threads = 1)
    ))
    expect_identical(alone, fit)
    values <- eigen(cor(part, use = "pairwise"))$values
    negative <- sort(fit$details$negative_eigenvalues, decreasing = TRUE)
    expect_equal(negative, values[values < 0], tolerance = 1e-10)
    if (all(values > 0)) expect_sds(fit, sqrt(values))
  }
})

test_that("a pair stays accurate when the rows that it lacks dwarf the others", {
  x <- correlated_data(200, 2L)
  x[1:2, ] <- c(1e7, -1e7, NA, NA)
  r <- abs(cor(x[-(1:2), ])[2L])
  fit <- quietly(pca_fit(x, missing = "pairwise", scale. = TRUE))
  expect_sds(fit, sqrt(1 + c(r, -r)))
  x[1:2, 1L] <- c(1, -1) + mean(x[-(1:2), 1L])
  weights <- rep(c(1e12, 1), c(2L, 198L))
  fit <- quietly(pca_fit(x, missing = "pairwise", scale. = TRUE, weights = weights))
  expect_sds(fit, sqrt(1 + c(r, -r)))
})

test_that("pairwise and imputed fits respect weights", {
  x <- with_gaps(correlated_data(90, 5), 0.08)
  counts <- rep(0:2, 30)
  for (missing in c("pairwise", "impute")) {
    fit <- quietly(pca_fit(x, weights = counts, weight_type = "frequency", missing = missing))
    expect_equal(
      fit$sdev,
      quietly(pca_fit(x[rep(1:90, counts), ], missing = missing))$sdev,
      tolerance = 1e-7
    )
  }
  pair_covariance <- Vectorize(function(i, j) {
    rows <- !is.na(x[, i] + x[, j]) & counts > 0
    cov.wt(x[rows, c(i, j)], counts[rows], method = "ML")$cov[2L] * sum(rows) / (sum(rows) - 1)
  })
  fit <- quietly(pca_fit(x, weights = counts, missing = "pairwise"))
  expect_sds(fit, sqrt(eigen(outer(1:5, 1:5, pair_covariance))$values))
})

test_that("an indefinite pairwise matrix is repaired and reported", {
  up <- c(1, 2, 3, 4)
  x <- cbind(a = c(up, up, up * NA), b = c(up, up * NA, up), c = c(up * NA, up, rev(up)))
  expect_snapshot(fit <- pca_fit(x, scale. = TRUE, missing = "pairwise"))
  expect_within(fit$eigenvalues, c(1.5, 1.5, 0), 1e-12)
  expect_within(fit$details$largest_change, 0.5, 1e-12)
  expect_refusal(pca_fit(x[1:8, ], missing = "pairwise"), "no_overlap", "`b` and `c`")
})

impute <- function(...) quietly(pca_fit(..., missing = "impute"))

analysed_matrix <- function(fit) {
  unname(tcrossprod(scale_columns(fit$loadings, kept_sdev(fit)) * fit_transform(fit)$scale))
}

# Every entry, in SDs of its two columns.
expect_covariance <- function(fit, expected, tolerance = 1e-7) {
  expect_within(analysed_matrix(fit), expected, tolerance * tcrossprod(sqrt(diag(expected))))
}

# EM as in a textbook, one row at a time. `restrict` is the M step.
em_by_definition <- function(x, weights = rep(1, nrow(x)), restrict = identity, steps = 150L) {
  weights <- weights / sum(weights)
  center <- colMeans(x, na.rm = TRUE)
  model <- diag(apply(x, 2L, var, na.rm = TRUE))
  for (step in seq_len(steps)) {
    filled <- x
    uncertainty <- 0 * model
    for (i in which(!complete.cases(x))) {
      m <- is.na(x[i, ])
      slopes <- solve(model[!m, !m], model[!m, m, drop = FALSE])
      filled[i, m] <- center[m] + (x[i, !m] - center[!m]) %*% slopes
      uncertainty[m, m] <- uncertainty[m, m] + weights[i] * (model[m, m] - model[m, !m] %*% slopes)
    }
    moments <- cov.wt(filled, weights, method = "ML")
    center <- moments$center
    model <- restrict(moments$cov + uncertainty)
  }
  list(center = center, covariance = unname(moments$cov + uncertainty), filled = filled)
}

# The M step for `k` components and noise, in columns divided by `sds`.
low_rank_step <- function(k, sds) {
  function(covariance) {
    pairs <- eigen(covariance / tcrossprod(sds), symmetric = TRUE)
    values <- replace(pairs$values, -seq_len(k), mean(pairs$values[-seq_len(k)]))
    pairs$vectors %*% (values * t(pairs$vectors)) * tcrossprod(sds)
  }
}

observed_sds <- function(x, weights) {
  apply(x, 2L, \(v) sqrt(cov.wt(cbind(na.omit(v)), weights[!is.na(v)], method = "ML")$cov))
}

test_that("tall data give the estimate of norm", {
  skip_if_not_installed("norm")
  for (x in list(as.matrix(airquality), with_gaps(correlated_data(500, 21), 0.25))) {
    summary <- norm::prelim.norm(x)
    theta <- norm::em.norm(summary, showits = FALSE, criterion = 1e-12)
    reference <- norm::getparam.norm(summary, theta)
    for (scale in c(TRUE, FALSE)) {
      fit <- impute(x, scale. = scale, divisor = "n")
      expect_covariance(fit, reference$sigma)
      expect_equal(unname(fit$center), reference$mu, tolerance = 1e-8)
    }
    expect_covariance(impute(x), reference$sigma * nrow(x) / (nrow(x) - 1))
  }
})

test_that("tall data give lavaan's saturated model", {
  skip_if_not_installed("lavaan")
  x <- as.data.frame(with_gaps(correlated_data(200, 5), 0.15))
  reference <- lavaan::lavCor(x, missing = "ml", output = "cov", em.h1.tol = 1e-10)
  expect_covariance(impute(x, divisor = "n"), unname(unclass(reference)), 1e-5)
})

test_that("weighted estimates and scores are those of the definition", {
  x <- with_gaps(correlated_data(80, 6), 0.12)
  weights <- rep(1:4, 20)
  for (k in c(2L, 5L)) {
    reference <- em_by_definition(x, weights, low_rank_step(k, observed_sds(x, weights)))
    fit <- impute(x, weights = weights, impute_rank = k, divisor = "n", min_observed = 0)
    expect_covariance(fit, reference$covariance)
    expect_within(fit$x, sweep(reference$filled, 2L, reference$center) %*% fit$loadings, 1e-6)
    expect_equal(predict(fit, x), fit$x)
  }
  raw <- impute(x, weights = weights, center = FALSE, divisor = "n")
  expect_covariance(raw, reference$covariance + tcrossprod(reference$center))
})

test_that("many columns give the expected moments of the definition, tall or wide", {
  for (n in c(40L, 210L)) {
    x <- correlated_data(n, 200L)
    x[1:4, ] <- with_gaps(x[1:4, ], 0.1)
    weights <- rep_len(1:3, n)
    reference <- em_by_definition(x, weights, low_rank_step(3L, observed_sds(x, weights)), 30L)
    fit <- impute(x, weights = weights, impute_rank = 3, divisor = "n", threads = 1)
    expect_identical(impute(x, weights = weights, impute_rank = 3, divisor = "n", threads = 3), fit)
    expect_within(fit$center, reference$center, 1e-6)
    expect_within(fit$column_sd, sqrt(diag(reference$covariance)), 1e-6)
    expect_equal(sum(fit$eigenvalues), sum(diag(reference$covariance)))
    if (n > 200L) expect_covariance(fit, reference$covariance)
    # The components span the filled rows, which sparse PCA and reconstruction rely on.
    expect_within(pca_reconstruct(fit), reference$filled, 1e-5)
  }
})

test_that("neither `rank.`, the units nor the threads change the estimate", {
  x <- with_gaps(correlated_data(3000, 30), 0.2)
  fit <- impute(x, scale. = TRUE, threads = 1)
  expect_identical(impute(x, scale. = TRUE, threads = 3), fit)
  expect_equal(impute(x, scale. = TRUE, rank. = 2)$x, fit$x[, 1:2])
  units <- rep(c(1e-150, 1, 1e150), 10)
  expect_equal(impute(scale_columns(x + 1e4, units), scale. = TRUE)$x, fit$x, tolerance = 1e-7)
  wide <- with_gaps(correlated_data(30, 60), 0.1)
  expect_equal(impute(wide, rank. = 1)$eigenvalues, impute(wide)$eigenvalues[1L])
})

test_that("complete data give the ordinary fit", {
  for (x in list(USArrests, correlated_data(12, 30))) {
    expect_same_fit(impute(x, rank. = 3), pca_fit(x, rank. = 3))
  }
})

test_that("a total is filled with the sum of its parts, and a constant with itself", {
  x <- correlated_data(300, 5)
  complete <- cbind(x, total = rowSums(x), constant = 7.1)
  x <- with_gaps(complete, 0.1)
  fit <- impute(x)
  expect_identical(fit$rank, 5L)
  filled <- completed_values(fit, table_of(x), imputer_of(fit))[!is.na(fit$x[, 1L]), ]
  expect_within(filled[, "total"], rowSums(filled[, 1:5]), 1e-5)
  expect_true(all(filled[, "constant"] == 7.1))
  expect_refusal(impute(x, scale. = TRUE), "constant")
  expect_refusal(impute(x[, 6:7]), "too_small_to_impute")
})

test_that("few rows, or columns that are never seen together, get a low-rank model", {
  x <- indicator_data(400L, 2L, items = 5L)
  expect_message(pca_fit(with_gaps(x, 0.1), missing = "impute"), "unrestricted")
  expect_message(pca_fit(with_gaps(x[1:30, ], 0.1), missing = "impute"), "components? and noise")
  x[cbind(1:400, 1:2)] <- NA
  expect_message(pca_fit(x, missing = "impute"), "components and noise")
})

test_that("the leading share is that of the complete data", {
  withr::local_seed(1L)
  gap <- function(n, items, lose, weights = NULL, shape = identity) {
    mean(replicate(20L, {
      x <- shape(indicator_data(n, 3L, items = items, seed = sample(1e6, 1L)))
      share <- function(x) impute(x, scale. = TRUE, rank. = 3, weights = weights)$cumulative[[3L]]
      share(replace(x, lose(x), NA)) - share(x)
    }))
  }
  at_random <- function(x) runif(length(x)) < 0.3
  by_first <- function(x) runif(length(x)) < 0.6 * (x[, 1L] > 0 & col(x) > 1L)
  gaps <- c(
    gap(1000L, 4L, at_random), gap(1000L, 4L, by_first),
    gap(1000L, 4L, at_random, weights = rep(1:4, 250L)),
    gap(1000L, 4L, at_random, shape = \(x) 1 * (x > 0.8) + (x > 1.5)),
    gap(200L, 80L, at_random)
  )
  expect_lt(max(abs(gaps)), 0.005)
})

test_that("a row with too few values counts in the estimate, but has no scores", {
  x <- with_gaps(correlated_data(200, 10), 0.35)
  shares <- rowSums(!is.na(x)) / 10
  every <- impute(x, min_observed = 0)
  for (least in c(0.3, 0.5, 0.7, 1)) {
    fit <- impute(x, min_observed = least)
    expect_identical(fit$sdev, every$sdev)
    expect_identical(is.na(fit$x[, 1L]), shares < least)
    expect_equal(predict(fit, x), fit$x)
    expect_identical(is.na(predict(pca_rotate(fit, 2), x)[, 1L]), shares < least)
    expect_identical(!complete.cases(pca_complete(fit, x)), shares < least)
  }
  expect_message(pca_fit(x, missing = "impute"), paste("No scores for", sum(shares < 0.5), "rows"))
  expect_refusal(impute(x, min_observed = 50), "argument", "from 0 to 1")
})

test_that("whitened, rotated and sparse scores put filled rows on the scale of complete ones", {
  for (n in c(200L, 20L)) {
    x <- with_gaps(indicator_data(n, 2L, items = 12L), 0.1)
    fit <- impute(x, scale. = TRUE)
    filled <- completed_values(fit, table_of(x), imputer_of(fit))
    whitened <- predict(fit, x, whiten = TRUE)[, 1:2]
    expect_equal(whitened, scale_columns(fit$x[, 1:2], 1 / fit$sdev[1:2]))
    expect_true(all(apply(whitened, 2L, sd) < 1))
    for (model in list(pca_rotate(fit, 2, "promax"), pca_sparse(fit, c(12, 12)))) {
      expect_equal(model$x, predict(model, x))
      expect_equal(model$x, predict(model, filled))
    }
  }
})

test_that("rank correlations come from pairs, and incomplete rows are scored", {
  x <- with_gaps(round(indicator_data(300L, 2L, items = 3L)), 0.05)
  for (correlation in c("spearman", "polychoric")) {
    fit <- impute(x, correlation = correlation, rank. = 2)
    pairwise <- quietly(pca_fit(x, correlation = correlation, missing = "pairwise", rank. = 2))
    expect_identical(fit$loadings, pairwise$loadings)
    filled <- em_by_definition(x, steps = 30L)$filled
    expect_within(fit$x, predict(pairwise, filled), 1e-6)
    expect_equal(predict(fit, x), fit$x)
    expect_equal(pca_cos2(fit, "rows"), fit$x^2 / rowSums(scale(filled, fit$center, fit$scale)^2))
  }
})

test_that("empty rows are never imputed", {
  x <- rbind(as.matrix(airquality[1:4]), NA)
  expect_snapshot(fit <- pca_fit(x, scale. = TRUE, missing = "impute"))
  expect_identical(fit$n, 153)
  expect_true(all(is.na(fit$x[154L, ])) && all(is.na(pca_complete(fit, x)[154L, ])))
  expect_equal(fit$sdev, quietly(pca_fit(x[-154L, ], scale. = TRUE, missing = "impute"))$sdev)
})

test_that("a patient with a gap is scored on request, by the conditional mean", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  patient <- replace(USArrests[1L, ], "Rape", NA)
  expected <- replace(patient, "Rape", predict(lm(Rape ~ ., USArrests), patient))
  expect_true(all(is.na(predict(fit, patient))))
  expect_equal(predict(fit, patient, missing = "impute"), predict(fit, expected))
  expect_refusal(predict(fit, patient, missing = "fail"), "missing", "Rape")
})
