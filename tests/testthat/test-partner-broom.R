test_that("a rotated fit gives its pattern, variances and scores", {
  rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2, "oblimin")
  expect_identical(tidy(rotated, "loadings")$value, as.vector(t(rotated$loadings)))
  expect_identical(tidy(rotated)$value, as.vector(t(rotated$x)))
  expect_equal(tidy(rotated, "eigenvalues")$std.dev^2, unname(rotated$variance))
  expect_equal(augment(rotated, mtcars[32:1, ])$.fittedRC2, unname(rotated$x[32:1, 2L]))
  expect_equal(
    glance(rotated)[c("nobs", "total.variance", "model")],
    data.frame(nobs = 32, total.variance = 11, model = "oblimin")
  )
  expect_identical(glance(pca_rotate(rotated$loadings))$nobs, NA_real_)
})

test_that("every model has one row that describes it", {
  fitters <- list(pca_kernel, pca_robust, pca_probabilistic, function(x) pca_sparse(x, 2))
  rows <- do.call(rbind, lapply(fitters, function(fitter) glance(fitter(USArrests))))
  expect_identical(rows$model, c("kernel", "robust", "probabilistic", "sparse"))
  expect_true(all(rows$nobs == 50 & rows$variables == 4L))
})

test_that("analyses give their tables", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  intervals <- withr::with_seed(1, pca_bootstrap(fit, USArrests, 50))
  expect_identical(tidy(intervals, "loadings"), intervals$loadings)
  expect_refusal(tidy(intervals, "scores"), "argument", "loadings")
  expect_equal(tidy(pca_retain(fit))$eigenvalue, eigen(cor(USArrests))$values)
  expect_identical(tidy(pca_adequacy(fit))$variable, names(USArrests))
})
