test_that("every model has tidy tables", {
  for (fitter in variant_fitters) {
    fit <- fitter(iris[1:4])
    expect_identical(tidy(fit)$value, as.vector(t(fit$x)))
    expect_equal(tidy(fit, "eigenvalues")$percent, unname(fit$contribution))
    expect_equal(augment(fit, iris)$.fittedPC2, fit$x[, 2])
  }
  expect_identical(tidy(fit, "loadings")$value, as.vector(t(fit$loadings)))
  expect_refusal(tidy(pca_kernel(iris[1:4]), "loadings"), "no_loadings")
})

test_that("every model has the plots that suit it", {
  for (fitter in variant_fitters) {
    fit <- fitter(iris, supplementary = "Species")
    expect_equal(autoplot(fit, "scores", group = "Species")$data$y, fit$x[, 2])
    expect_equal(autoplot(fit, "scree")$data$cumulative, unname(fit$cumulative))
    expect_s3_class(ggplot2::ggplot_build(autoplot(fit))$data[[1]], "data.frame")
  }
  expect_refusal(autoplot(pca_kernel(iris[1:4]), "biplot"), "argument", "scores")
})
