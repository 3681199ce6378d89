test_that("a matrix gives the fit of its rows, by every solver", {
  for (solver in all_solvers) {
    fit <- pca_cov(
      cov(USArrests),
      50,
      colMeans(USArrests),
      scale. = TRUE,
      solver = solver,
      rank. = 3
    )
    reference <- pca_fit(USArrests, scale. = TRUE, rank. = 3)
    expect_equal(coef(fit), coef(reference))
    expect_equal(predict(fit, USArrests), reference$x)
  }
  from_correlations <- pca_cov(
    cor(USArrests),
    center = colMeans(USArrests),
    sd = sapply(USArrests, sd),
    rank. = 3
  )
  expect_equal(coef(from_correlations), coef(reference))
  expect_equal(coef(pca_cov(cov.wt(USArrests))), coef(pca_fit(USArrests)))
})

test_that("one triangle is enough", {
  printed <- replace(cor(USArrests), upper.tri(diag(4)), NA)
  expect_sds(pca_cov(printed), prcomp(USArrests, scale. = TRUE)$sdev)
})

test_that("an indefinite matrix keeps its positive components", {
  r <- matrix(c(1, 0.9, 0.9, 0.9, 1, -0.9, 0.9, -0.9, 1), 3L)
  for (solver in all_solvers) {
    expect_warning(
      fit <- pca_cov(r, solver = solver),
      "-0.8",
      class = "briskpca_warning_indefinite"
    )
    expect_within(fit$eigenvalues, c(1.9, 1.9), 1e-10)
    expect_within(fit$cumulative, c(0.5, 1), 1e-10)
  }
})

test_that("what a matrix cannot give is refused", {
  expect_snapshot(error = TRUE, {
    predict(pca_cov(cor(USArrests), center = colMeans(USArrests)), USArrests)
    pca_plot_scores(pca_cov(cov(USArrests)))
    pca_cov(USArrests)
    pca_cov(replace(cor(USArrests), 2L, 0.08))
  })
  expect_true(all(is.na(pca_cov(cov(USArrests))$intercept)))
})

test_that("a diagonal of ones to rounding makes a correlation matrix", {
  r <- cor(USArrests) * (1 + 4 * .Machine$double.eps)
  expect_refusal(predict(pca_cov(r, center = colMeans(USArrests)), USArrests), "unknown_units")
  fit <- pca_cov(r, center = colMeans(USArrests), sd = sapply(USArrests, sd))
  expect_equal(coef(fit), coef(pca_fit(USArrests, scale. = TRUE)))
})

test_that("a bad entry is named by its row and column", {
  s <- cov(USArrests)
  expect_refusal(pca_cov(replace(s, 5L, Inf)), "covariance", "`Murder` and column `Assault`")
  expect_refusal(pca_cov(replace(s, c(2L, 5L), NA)), "covariance", "missing")
  expect_refusal(pca_cov(replace(s, 6L, -1)), "covariance", "negative")
})
