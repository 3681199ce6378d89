flagged <- function(fit) which(fit$distances$outlier)

test_that("a planted subspace is recovered with a fifth of the rows contaminated", {
  withr::local_seed(1)
  for (size in list(c(1000, 10), c(60, 300))) {
    x <- planted_rows(size[1], size[2], c(8, 6, 4), 0.1)
    bad <- seq_len(size[1] / 5)
    away <- qr.resid(qr(attr(x, "basis")), rnorm(size[2]))
    x[bad, ] <- x[bad, ] + rep(30 * away / sqrt(sum(away^2)), each = length(bad))
    fit <- pca_robust(x, rank. = 3)
    expect_lt(span_gap(fit$loadings, attr(x, "basis")), 0.1)
    expect_gt(span_gap(pca_fit(x, rank. = 3)$loadings, attr(x, "basis")), 0.9)
    expect_true(all(bad %in% flagged(fit)))
    expect_equal(crossprod(fit$loadings), diag(3), ignore_attr = TRUE)
  }
})

test_that("the known outliers of hbk and octane are flagged, as rrcov flags them", {
  withr::local_seed(1)
  cases <- list(
    list(x = package_data("hbk", "robustbase"), known = 1:14),
    list(x = package_data("octane", "rrcov")[-1], known = c(25L, 26L, 36:39))
  )
  for (case in cases) {
    fit <- pca_robust(case$x, rank. = 2)
    peer <- rrcov::PcaHubert(case$x, k = 2, mcd = FALSE)
    expect_identical(flagged(fit), case$known)
    expect_identical(flagged(fit), unname(which(!peer@flag)))
    expect_identical(flagged(pca_robust(case$x)), case$known)
  }
})

test_that("clean normal data give their own variances and few flags", {
  withr::local_seed(2)
  fit <- pca_robust(planted_rows(2e4, 6, c(4, 2), 1), rank. = 2)
  expect_equal(unname(fit$eigenvalues), c(17, 5), tolerance = 0.03)
  expect_equal(mean(fit$distances$outlier) / (1 - 0.975^2), 1, tolerance = 0.1)
})

test_that("outliers inside the subspace, or absurdly far, do not move the fit", {
  withr::local_seed(3)
  x <- planted_rows(500, 4, c(4, 2), 0.1)
  clean <- pca_robust(x[-(1:75), ], rank. = 2)
  x[1:75, ] <- x[1:75, ] + rep(40 * attr(x, "basis")[, 2], each = 75)
  x[1, 1] <- 1e30
  fit <- pca_robust(x, rank. = 2)
  expect_equal(fit$sdev, clean$sdev, tolerance = 0.1)
  expect_true(all(fit$distances$score[1:75] > fit$limits[["score"]]))
  expect_refusal(pca_robust(replace(x, 1, 1e200)), "too_far")
})

test_that("distances follow their definitions, for new rows too", {
  fit <- pca_robust(USArrests, rank. = 2, scale. = TRUE)
  expect_equal(fit$scale, vapply(USArrests, mad, 0))
  residuals <- scale(USArrests - pca_reconstruct(fit), FALSE, fit$scale)
  expect_equal(fit$distances$orthogonal, unname(sqrt(rowSums(residuals^2))))
  expect_equal(fit$distances$score^2, unname(mahalanobis(fit$x, c(0, 0), diag(fit$eigenvalues))))
  expect_equal(predict(fit, USArrests[c(9, 2), ], type = "distances"), fit$distances[c(9, 2), ])

  off_plane <- qr.Q(qr(fit$loadings), complete = TRUE)[, 3]
  steps <- 20 * rbind(0, fit$loadings[, 1], off_plane, fit$loadings[, 1] + off_plane, NA)
  types <- predict(fit, t(fit$center + fit$scale * t(steps)), type = "distances")$type
  expect_identical(as.character(types), c(outlier_types, NA))
})

test_that("with every component kept, no row has an orthogonal distance", {
  expect_identical(pca_robust(USArrests, rank. = 4)$distances$orthogonal, numeric(50))
})

test_that("Likert items whose MAD is zero are scaled and analysed", {
  withr::local_seed(4)
  trait <- rnorm(400)
  answers <- function(mean) pmin(pmax(round(mean + trait + rnorm(400) / 2), 1), 5)
  items <- sapply(c(3, 3, 3, 3, 5), answers)
  expect_identical(mad(items[, 5]), 0)
  fit <- pca_robust(items, rank. = 1, scale. = TRUE)
  expect_equal(fit$scale[[5]], sqrt(pi / 2) * mean(5 - items[, 5]))
  expect_true(all(fit$loadings > 0))
  expect_gt(cor(fit$x[, 1], trait), 0.9)

  # Nine in ten give the top answer, which is more than the default coverage.
  items[, 5] <- answers(6)
  expect_message(pca_robust(items, 1, scale. = TRUE), "Column 5 is constant")
  expect_true(all(pca_robust(items, 1, scale. = TRUE, coverage = 0.95)$loadings > 0))
})

test_that("rows off a hyperplane that holds the bulk are outliers", {
  withr::local_seed(5)
  x <- cbind(rnorm(200), rnorm(200), rep(c(9, 0), c(20, 180)))
  expect_message(expect_message(fit <- pca_robust(x, rank. = 3), "Kept 2 of the 3"), "Column 3")
  expect_identical(which(fit$distances$orthogonal > fit$limits[["orthogonal"]]), 1:20)
})

test_that("impossible requests are errors", {
  expect_refusal(pca_robust(USArrests[c(rep(1, 45), 2:6), ]), "identical_rows")
  expect_refusal(pca_robust(USArrests[1:3, ]), "too_few_for_robust")
  expect_refusal(pca_robust(USArrests, coverage = 0.4), "argument", "coverage")
  expect_refusal(pca_robust(USArrests, level = 1), "argument", "level")
  expect_refusal(pca_robust(USArrests, rank. = 51), "argument", "rank")
})

test_that("data too large to copy are refused", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:9, 1:9, x = 1, dims = c(1e5, 3e4))
  expect_refusal(pca_robust(x), "too_large")
})

test_that("items with a floor are named, even if each keeps some loading", {
  withr::local_seed(1)
  latent <- 0.7 * matrix(rnorm(600), 300)[, rep(1:2, 5)] + 0.7 * rnorm(3000)
  items <- matrix(findInterval(latent, c(1.3, 1.8, 2.3)), 300)
  expect_message(pca_robust(items, 2), "coverage", class = "briskpca_message_idle_columns")
})

test_that("with many rows, the orthogonal limit comes from the median and MAD of their own", {
  fit <- pca_robust(correlated_data(5000L, 4L), rank. = 2)
  roots <- fit$distances$orthogonal^(2 / 3)
  expected <- (median(roots) + qt(0.975, 0.37 * 5000) * mad(roots))^1.5
  expect_equal(fit$limits[["orthogonal"]], expected)
})

test_that("few clean rows of wide data are flagged, whether fitted or new", {
  rates <- sapply(1:20, function(seed) {
    x <- correlated_data(140L, 100L, 10L * seed)
    fit <- pca_robust(x[1:40, ], rank. = 3)
    c(mean(fit$distances$outlier), mean(predict(fit, x[-(1:40), ], type = "distances")$outlier))
  })
  expect_lt(max(rowMeans(rates)), 0.1)
})
