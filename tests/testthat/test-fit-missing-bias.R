test_that("skewed items that are missing by other items are reported, and get no level", {
  withr::local_seed(1L)
  normal <- scale(indicator_data(600L, 1L, 6L))
  skewed <- replace(normal, TRUE, findInterval(normal, c(0, 0.7, 1.2, 1.7)))
  chance <- runif(length(normal))
  by_first <- col(normal) > 1L & chance < 0.5 * pnorm(normal[, 1L])
  fit_of <- function(x, lost) pca_fit(replace(x, lost, NA), scale. = TRUE, missing = "impute")

  expect_message(fit <- fit_of(skewed, by_first), "skewed")
  expect_output(print(fit), "skewed")
  intervals <- pca_bootstrap(fit, replace(skewed, by_first, NA), 50L, k = 1)
  expect_output(print(intervals), "^Rough.*skewed")
  expect_null(quietly(fit_of(skewed, chance < 0.2))$details$imputation_doubts)
  expect_null(quietly(fit_of(normal, by_first))$details$imputation_doubts)
})

test_that("many missing values in few rows are reported", {
  x <- with_gaps(indicator_data(60L, 1L, 5L), 0.25)
  expect_message(pca_fit(x, missing = "impute"), "so few rows")
  counts <- rep(20, 60)
  counted <- quietly(pca_fit(x, missing = "impute", weights = counts, weight_type = "frequency"))
  expect_null(counted$details$imputation_doubts)
})
