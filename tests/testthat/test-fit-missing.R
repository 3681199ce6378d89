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

# The method as its authors define it, one plain step at a time.
impute_by_definition <- function(x, k, scale) {
  gaps <- is.na(x)
  x[gaps] <- colMeans(x, na.rm = TRUE)[col(x)[gaps]]
  n <- nrow(x)
  p <- ncol(x)
  for (step in 1:600) {
    z <- scale(x, scale = scale)
    s <- svd(z, k, k)
    noise <- n * p / min(p, n - 1) * sum(s$d[-(1:k)]^2) / ((n - 1 - k) * (p - k))
    fitted <- s$u %*% ((s$d[1:k] - min(noise, s$d[k + 1]^2) / s$d[1:k]) * t(s$v))
    x[gaps] <- t(t(fitted) * (attr(z, "scaled:scale") %||% 1) + attr(z, "scaled:center"))[gaps]
  }
  x
}

test_that("imputation reaches the fixed point of its definition", {
  for (x in list(
    with_gaps(correlated_data(80, 8), 0.15),
    with_gaps(correlated_data(15, 30), 0.1)
  )) {
    for (scale in c(TRUE, FALSE)) {
      fit <- quietly(pca_fit(x, scale. = scale, missing = "impute", rank. = 2))
      completed <- pca_complete(fit, x)
      expect_within(completed, impute_by_definition(x, 2L, scale), 1e-5)
      expect_identical(completed[!is.na(x)], x[!is.na(x)])
      expect_same_fit(fit, pca_fit(completed, scale. = scale, rank. = 2), tolerance = 1e-7)
      expect_equal(predict(fit, x), fit$x)
    }
  }
})

test_that("imputation matches missMDA", {
  skip_if_not_installed("missMDA")
  x <- as.matrix(airquality[1:4])

  for (scale in c(TRUE, FALSE)) {
    reference <- missMDA::imputePCA(
      x,
      ncp = 2,
      scale = scale,
      threshold = 1e-15,
      maxiter = 1e4
    )$completeObs
    fit <- quietly(pca_fit(x, scale. = scale, missing = "impute", impute_rank = 2))
    expect_equal(pca_complete(fit, x), reference, tolerance = 1e-5, ignore_attr = TRUE)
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
