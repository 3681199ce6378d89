test_that("the distances and their shares follow their definitions", {
  x <- as.matrix(USArrests)
  reference <- prcomp(x, scale. = TRUE)
  found <- pca_outliers(pca_fit(x, scale. = TRUE), x, 2)
  residuals <- reference$x[, 3:4] %*% t(reference$rotation[, 3:4])
  expect_within(found$t2, rowSums(scale(reference$x[, 1:2])^2), 1e-10)
  expect_within(found$q_share * found$q, residuals^2, 1e-10)
  expect_within(rowSums(found$t2_share), rep(1, 50), 1e-12)
  expect_identical(row.names(found), rownames(x))

  whole <- pca_outliers(pca_fit(x), x, 4)
  expect_within(whole$t2, mahalanobis(x, colMeans(x), cov(x)), 1e-9)
  expect_identical(whole$outlier, whole$t2 > whole$t2_limit)
})

test_that("the limits hold their rate for fitted and for new rows", {
  withr::local_seed(1L)
  draw <- function() matrix(rnorm(320), 40L) * rep(c(8, 5, 1.2, 1, 1, 0.8, 0.7, 0.5), each = 40L)
  rates <- replicate(250L, {
    x <- draw()
    fit <- pca_fit(x)
    sapply(list(x, draw()), function(rows) {
      with(pca_outliers(fit, rows, 2, level = 0.95), c(mean(t2 > t2_limit), mean(q > q_limit)))
    })
  })
  expect_within(apply(rates, 1:2, mean), rep(0.05, 4), 0.01)
})

test_that("a miskeyed value is found and named, and gaps give NA", {
  x <- indicator_data(200L, 2L)
  fit <- pca_fit(x, scale. = TRUE)
  rows <- x[1:3, ]
  rows[1L, "v7"] <- 9
  rows[2L, "v1"] <- NA
  found <- pca_outliers(fit, rows, 2)
  expect_identical(found$outlier, c(TRUE, NA, FALSE))
  expect_identical(found$q_variable[1:2], c("v7", NA))
  expect_output(print(found), "99% limits for new rows, with 2 components")
  expect_gt(found$t2_limit[1L], pca_outliers(fit, rows, 2, new = FALSE)$t2_limit[1L])
  expect_false(anyNA(pca_outliers(pca_fit(x, missing = "impute"), rows, 2)$q))
  tiny <- pca_outliers(pca_fit(x * 1e-170), rows * 1e-170, 2)
  expect_identical(tiny$outlier, found$outlier)
  expect_identical(nrow(pca_outliers(fit, x[0L, ], 2)), 0L)
})

test_that("rounding error is not flagged when the components span the data", {
  d <- transform(USArrests, total = Murder + Rape)
  fit <- pca_fit(d)
  expect_false(with(pca_outliers(fit, d, 4), any(q > q_limit)))
  expect_true(with(pca_outliers(fit, transform(d, total = total + 0.1), 4), all(q > q_limit)))
})

test_that("fits without valid limits are refused", {
  unknown <- pca_fit(mtcars, weights = 1:32, retx = FALSE)
  expect_refusal(pca_outliers(unknown, mtcars), "no_scores", "new")
  expect_refusal(
    pca_outliers(pca_fit(mtcars, correlation = "spearman"), mtcars),
    "argument",
    "pearson"
  )
  bare <- pca_power(mtcars, rank. = 1, retx = FALSE)
  expect_refusal(pca_outliers(bare, mtcars[1:5, ], new = TRUE), "truncated")
  expect_refusal(pca_outliers(pca_fit(mtcars[1:4, ]), mtcars, 2), "too_few_rows")
  expect_refusal(pca_outliers(pca_fit(mtcars), transform(mtcars, wt = Inf)), "infinite")
})

test_that("the fitted rows get the same limits whichever solver truncated the fit", {
  for (weights in list(NULL, 1:32)) {
    limits <- lapply(list(pca_power, pca_svd), function(fitter) {
      pca_outliers(fitter(mtcars, scale. = TRUE, rank. = 2, weights = weights), mtcars)$q_limit
    })
    expect_equal(limits[[1L]], limits[[2L]])
  }
})

test_that("new rows are judged by a fit that computed only its leading components", {
  x <- correlated_data(12000, 40)
  fitted <- 1:2000
  rows <- lapply(list(pca_power, pca_svd), function(fitter) {
    pca_outliers(fitter(x[fitted, ], scale. = TRUE, rank. = 3), x[-fitted, ], level = 0.95)
  })
  expect_equal(rows[[1L]]$q_limit, rows[[2L]]$q_limit, tolerance = 0.03)
  expect_within(mean(rows[[1L]]$q > rows[[1L]]$q_limit), 0.05, 0.01)
})

test_that("a part of the fitted rows can be judged after a truncating solver", {
  fit <- pca_power(mtcars, scale. = TRUE, rank. = 2)
  part <- pca_outliers(fit, mtcars[1:10, ], new = FALSE)
  whole <- pca_outliers(fit, mtcars)[1:10, ]
  expect_equal(part[c("t2", "t2_limit", "q")], whole[c("t2", "t2_limit", "q")], ignore_attr = TRUE)
  expect_equal(part$q_limit, whole$q_limit, tolerance = 0.2)
})

test_that("a fit without scores judges its own rows as usual, and new ones by normal theory", {
  x <- cbind(as.data.frame(correlated_data(90, 5L)), w = 1:3)
  for (weights in list(NULL, "w")) {
    fit <- function(...) pca_fit(x[1:60, ], weights = weights, ...)
    expect_equal(pca_outliers(fit(retx = FALSE), x[1:60, ], 2), pca_outliers(fit(), x[1:60, ], 2))
    for (rows in list(x[61:90, ], x[31:90, ])) {
      bare <- pca_outliers(fit(retx = FALSE), rows, 2)
      whole <- pca_outliers(fit(), rows, 2)
      expect_equal(c(bare[c("t2", "q", "q_share")]), c(whole[c("t2", "q", "q_share")]))
      expect_true(all(bare$t2_limit <= whole$t2_limit & bare$q_limit <= whole$q_limit))
      expect_output(print(bare), "^Limits that assume normal data")
    }
  }
  merged <- pca_fit(streamed_moments(x[1:60, ], c(10L, 50L), weights = "w"))
  expect_equal(
    pca_outliers(merged, x[61:90, ], 2), pca_outliers(fit(retx = FALSE), x[61:90, ], 2)
  )
})

test_that("wide noise and rare binary items pass the limits no more than they should", {
  passed <- function(found) with(found, max(mean(t2 > t2_limit), mean(q > q_limit)))
  wide <- random_matrix(120L, 2000L)
  expect_lte(passed(pca_outliers(pca_fit(wide), wide)), 0.025)
  items <- 1 * (scale(indicator_data(3000L, 2L)) > qnorm(0.9))
  fit <- pca_fit(items[1:1000, ], scale. = TRUE)
  for (rows in list(1:1000, 1001:3000)) {
    expect_lte(passed(pca_outliers(fit, items[rows, ], 2)), 0.025)
  }
})

test_that("gross outliers do not raise the limits over themselves", {
  for (count in c(1L, 20L)) {
    x <- scale(indicator_data(400L, 2L))
    x[cbind(seq_len(count), rep_len(1:10, count))] <- 8
    expect_true(all(pca_outliers(pca_fit(x, scale. = TRUE), x, 2)$outlier[seq_len(count)]))
  }
})

test_that("the limits of sparse and probabilistic fits hold their rate for new rows", {
  x <- indicator_data(22000L, 2L) * rep(1:10, each = 22000L)
  for (fit in list(pca_sparse(x[1:2000, ], c(5, 5)), pca_probabilistic(x[1:2000, ], 2))) {
    found <- pca_outliers(fit, x[-(1:2000), ], level = 0.95)
    rates <- with(found, c(mean(t2 > t2_limit), mean(q > q_limit)))
    expect_within(rates, c(0.05, 0.05), 0.012)
  }
})

test_that("sparse components that span the rows flag only a row that leaves their span", {
  for (seed in 1:40) {
    x <- random_matrix(60L, 2L, seed = seed)[, c(1L, 2L, 1L)]
    fit <- quietly(pca_sparse(x, 2L, rank. = 2L, scale. = TRUE))
    found <- pca_outliers(fit, x)
    expect_true(all(found$q <= found$q_limit))
    expect_true(pca_outliers(fit, rbind(colMeans(x) + c(0, 0, 0.01)))$outlier)
  }
})
