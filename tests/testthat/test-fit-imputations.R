# Three versions of a table, which differ in a tenth of their cells.
sets <- lapply(1:3, function(seed) {
  x <- indicator_data(120L, 2L, items = 3L)
  redrawn <- is.na(with_gaps(x, 0.1))
  as.data.frame(round(x + redrawn * random_matrix(120L, 6L, seed + 10L)))
})
as_imputations <- function(sets) structure(list(imputations = sets), class = "imputationList")
long <- do.call(rbind, Map(cbind, .imp = 1:3, .id = list(1:120), sets))
average <- function(f) Reduce(`+`, lapply(sets, f)) / 3

test_that("the fit is that of the mean covariance matrix, with the mean scores", {
  weights <- rep(1:4, 30L)
  covariance <- average(\(x) cov.wt(x, weights, method = "ML")$cov) * 120 / 119
  for (scale in c(TRUE, FALSE)) {
    fit <- pca_fit(as_imputations(sets), scale. = scale, weights = weights, rank. = 2)
    expect_sds(fit, sqrt(eigen(if (scale) cov2cor(covariance) else covariance)$values[1:2]))
    expect_equal(fit$center, average(\(x) cov.wt(x, weights)$center))
    expect_equal(fit$x, average(\(x) predict(fit, x)))
    expect_equal(predict(fit, as_imputations(sets)), fit$x)
    expect_identical(c(fit$n, fit$spec$imputations), c(120, 3))
    expect_equal(fit$effective_n, sum(weights)^2 / sum(weights^2))
  }
  expect_output(print(fit), "3 imputations")
})

test_that("copies of one table give its own fit", {
  x <- transform(sets[[1L]], v1 = replace(v1, 3L, NA))
  choices <- list(
    list(center = FALSE), list(scale. = 1:6), list(cutoff = 0.6), list(missing = "pairwise"),
    list(weights = rep(1:2, 60L), weight_type = "frequency", divisor = "n"),
    list(correlation = "polychoric", rank. = 2)
  )
  for (choice in choices) {
    fits <- quietly(lapply(list(as_imputations(list(x, x)), x), function(data) {
      do.call(pca_fit, c(list(data), choice))
    }))
    expect_same_fit(fits[[1L]], fits[[2L]])
    expect_equal(pca_cos2(fits[[1L]], "rows"), pca_cos2(fits[[2L]], "rows"))
    expect_equal(pca_rotate(fits[[1L]], 2)$x, pca_rotate(fits[[2L]], 2)$x)
  }
})

test_that("rank correlations are averaged", {
  fit <- pca_fit(long, correlation = "spearman")
  expect_sds(fit, sqrt(eigen(average(\(x) cor(x, method = "spearman")))$values))
  each <- average(\(x) pca_fit(x, correlation = "polychoric")$details$correlations)
  expect_sds(pca_fit(long, correlation = "polychoric"), sqrt(eigen(each)$values))
})

test_that("the long format is read as imputations, in any order", {
  reference <- pca_fit(as_imputations(sets))
  incomplete <- cbind(.imp = 0L, .id = 1:120, with_gaps(as.matrix(sets[[1L]]), 0.1))
  for (data in list(long, rbind(incomplete, long), long[c(1:120, 360:121), ], as.matrix(long))) {
    expect_same_fit(pca_fit(data), reference)
    expect_same_fit(pca_fit(~., data), reference)
  }
  expect_refusal(pca_fit(long[-5L, ]), "imputations", "same values")
  expect_refusal(pca_fit(incomplete), "imputations", "no imputation")
  for (fitter in list(pca_robust, pca_kernel, pca_probabilistic, pca_moments)) {
    expect_refusal(fitter(long), "imputations", "pca_fit")
  }
})

test_that("the objects of mice, mitools and survey are read", {
  skip_if_not_installed("mice")
  skip_if_not_installed("survey")
  imputed <- mice::mice(airquality, m = 2, maxit = 1, printFlag = FALSE, seed = 1)
  fit <- pca_fit(imputed, weights = "Day", supplementary = "Month")
  completed <- mitools::imputationList(mice::complete(imputed, "all"))
  stacked <- mice::complete(imputed, "long", include = TRUE)
  for (data in list(imputed, completed, stacked)) {
    expect_same_fit(pca_fit(~ . - Month, data, weights = Day) |> quietly(), fit)
  }
  design <- survey::svydesign(~1, weights = ~Day, data = completed)
  expect_same_fit(pca_fit(~ Ozone + Solar.R + Wind + Temp, design), fit)
  expect_same_fit(update(fit, data = design), fit)
})

test_that("the verbs follow", {
  rotated <- pca_rotate(pca_fit(~ . - v6, long, scale. = TRUE), 2)
  expect_equal(rotated$x, average(\(x) predict(rotated, x)), ignore_attr = TRUE)
  expect_output(print(pca_table(rotated)), "v5")
  expect_identical(update(rotated, data = long), rotated)
  expect_null(update(rotated, data = sets[[1L]])$spec$imputations)
  fit <- pca_fit(long, scale. = TRUE)
  expect_identical(update(fit, data = cbind(long, other = 1:360)), fit)
  expect_refusal(pca_retain(fit, "parallel"), "no_data", "imputations")
  expect_identical(withr::with_seed(1, pca_retain(fit, "parallel", data = long))$k, 2L)
  sparse <- pca_sparse(long, c(3, 3), scale. = TRUE)
  expect_equal(sparse$x, predict(sparse, as_imputations(sets)))
})

test_that("a supplementary value that was imputed counts as missing", {
  data <- cbind(long, site = replace(rep(c("a", "b"), 180L), 1L, "b"))
  expect_identical(pca_supplementary(pca_fit(data, supplementary = "site"))$centers$n, c(59L, 60L))
})

test_that("imputations that do not match are refused", {
  expect_refusal(pca_fit(~., long, subset = v1 > 0), "imputations", "same rows")
  expect_refusal(pca_fit(~ v2 + v3, long, weights = abs(v1)), "imputations", "same weights")
  expect_refusal(pca_fit(~ scale(v1) + v2, long), "imputations", "same variables")
  expect_refusal(pca_fit(long, missing = "impute"), "argument", "imputed already")
})
