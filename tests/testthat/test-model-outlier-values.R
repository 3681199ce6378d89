test_that("one value 8 SDs out is found among thousands, in new and in fitted rows", {
  x <- random_matrix(140L, 2000L)
  x[c(1L, 121L), 7L] <- 8
  for (rank in list(NULL, 3L)) {
    fit <- pca_fit(x[1:120, ], scale. = TRUE, rank. = rank)
    for (rows in list(1:120, 121:140)) {
      found <- pca_outliers(fit, x[rows, ])
      expect_identical(with(found, which(extreme > extreme_limit)), 1L)
      expect_true(found$outlier[1L])
      sizes <- abs(scale(x[rows, ], fit$center, fit$scale))
      expect_within(found$extreme, apply(sizes, 1L, max), 1e-10)
      expect_identical(found$extreme_variable, paste0("V", max.col(sizes, "first")))
    }
  }
})

test_that("single values are judged in SDs of their own variables", {
  x <- random_matrix(80L, 120L)
  units <- rep(10^(1:120 %% 4), each = 80L)
  plain <- pca_outliers(pca_fit(x), x, 2)
  unscaled <- pca_outliers(pca_fit(x * units), x * units, 2)
  columns <- c("extreme", "extreme_limit", "extreme_variable")
  expect_equal(c(unscaled[columns]), c(plain[columns]))
})

test_that("rare answers and long tails are not taken for wrong values", {
  x <- random_matrix(400L, 150L)
  rare <- cbind(x, 1 * (seq_len(400L) %% 50L == 0L))
  for (values in list(rare, exp(x / 2))) {
    found <- pca_outliers(pca_fit(values[1:200, ], scale. = TRUE), values[201:400, ], 3)
    expect_lte(with(found, mean(extreme > extreme_limit)), 0.005)
  }
  tailed <- pca_fit(exp(x[1:80, ] / 2), scale. = TRUE)
  expect_output(print(pca_outliers(tailed, exp(x[81:82, ] / 2))), "pass unnoticed")
  normal <- pca_outliers(pca_fit(x[1:80, ], scale. = TRUE), x[81:82, ])
  expect_no_match(capture_output(print(normal)), "unnoticed")
})
