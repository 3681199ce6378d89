calibrated_design <- function(convert = identity) {
  skip_if_not_installed("survey")
  rows <- data.frame(correlated_data(200L, 3L), age = c(random_matrix(200L, 1L, 9L)), psu = 1:40)
  design <- survey::svydesign(~psu, weights = rep(5, 200), data = rows)
  survey::calibrate(convert(design), ~age, c(1000, 700))
}
formula <- ~ v1 + v2 + v3

test_that("negative weights give the variances and errors of svyvar()", {
  withr::local_seed(1L)
  design <- calibrated_design()
  expect_lt(min(weights(design)), 0)
  fit <- pca_fit(formula, design)
  covariance <- matrix(survey::svyvar(formula, design), 3L)
  expect_sds(fit, sqrt(eigen(covariance)$values))
  expect_sds(pca_fit(formula, design, scale. = TRUE), sqrt(eigen(cov2cor(covariance))$values))
  expect_equal(fit$center, coef(survey::svymean(formula, design)))
  expect_equal(predict(fit, design), fit$x, ignore_attr = TRUE)
  expect_design_error(design, ~v1)
  expect_false(anyNA(pca_retain(fit, "all", data = design)$k))
  expect_false(anyNA(pca_outliers(fit, design, 2)$outlier))
  expect_s3_class(pca_plot_scores(fit, ellipse = TRUE), "ggplot")

  replicated <- calibrated_design(survey::as.svrepdesign)
  found <- pca_bootstrap(pca_fit(~v1, replicated), replicated)$eigenvalues
  expect_equal(found$std.error, as.vector(survey::SE(survey::svyvar(~v1, replicated))))
})

test_that("estimators that cannot use negative weights refuse them", {
  design <- calibrated_design()
  options <- list(correlation = "spearman", missing = "pairwise", supplementary = "age")
  for (i in seq_along(options)) {
    expect_refusal(do.call(pca_fit, c(list(formula, design), options[i])), "negative_weights")
  }
  expect_refusal(pca_retain(pca_fit(formula, design), "cv", data = design), "negative_weights")
})
