new_rates <- function(x, n, ...) {
  found <- pca_outliers(pca_fit(x[1:n, ], scale. = TRUE, ...), x[-(1:n), ], level = 0.9)
  with(found, c(mean(t2 > t2_limit), mean(q > q_limit)))
}

test_that("new rows pass the limits at about their rate, with the default k of wide data", {
  rates <- sapply(1:8, function(seed) new_rates(random_matrix(260L, 300L, seed), 60L))
  expect_within(rowMeans(rates), c(0.1, 0.1), 0.05)
})

test_that("components of noise do not make the limit of Q too narrow", {
  rates <- sapply(1:8, function(seed) new_rates(random_matrix(700L, 40L, seed), 200L))
  expect_within(mean(rates[2L, ]), 0.1, 0.04)
})

test_that("a fit that cannot hold rows out prints no level where it would need to", {
  x <- random_matrix(50L, 80L)
  found <- pca_outliers(pca_fit(x[1:40, ], rank. = 20), x[41:50, ])
  expect_output(print(found), "^Rough limits for new rows.*too few rows")
  expect_output(print(pca_outliers(pca_fit(x[1:40, ]), x[41:50, ], 20)), "^99% limits")
})

test_that("a column that varies in one row does not stop cross-validation", {
  x <- cbind(random_matrix(45L, 60L), c(1, numeric(44L)))
  found <- pca_outliers(pca_fit(x[1:40, ], scale. = TRUE), x[41:45, ])
  expect_true(all(is.finite(c(found$t2_limit, found$q_limit))))
})
