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

test_that("a singular matrix has the components of its rows, and no negative part", {
  x <- correlated_data(23L, 150L)
  reference <- oriented(prcomp(x, rank. = 22L))
  expect_no_warning(fit <- pca_cov(cov(x)))
  expect_sds(fit, reference$sdev[1:22])
  expect_equal(fit$rotation[, 1:22], reference$rotation)
  expect_equal(crossprod(fit$rotation), diag(150), ignore_attr = TRUE, tolerance = 1e-13)
  expect_no_warning(pca_cov(cov(x), rank. = 3, solver = "lanczos"))
})

test_that("columns in small units are not taken for rounding error", {
  x <- correlated_data(200L, 40L)
  both <- kronecker(diag(c(1, 1e-40)), cov(x))
  expect_equal(pca_cov(both)$sdev[41:80] * 1e20, prcomp(x)$sdev, tolerance = 1e-12)
  sds <- rep(c(1, 1e-100), each = 20L)
  expect_equal(pca_cov(diag(sds^2))$sdev / sds, rep(1, 40L))
})

test_that("loadings of an indefinite matrix are correlations under its positive part", {
  r <- round(cor(correlated_data(12L, 30L)), 2)
  pairs <- eigen(r, symmetric = TRUE)
  roots <- sweep(pairs$vectors, 2L, sqrt(pmax(pairs$values, 0)), `*`)
  expected <- roots[, 1:3] / sqrt(rowSums(roots^2))
  for (solver in c("auto", "lanczos")) {
    expect_warning(
      fit <- pca_cov(r, rank. = 3, solver = solver),
      class = "briskpca_warning_indefinite"
    )
    expect_equal(fit$details$negative_eigenvalues, rev(pairs$values[pairs$values < 0]))
    loadings <- unname(pca_loadings(fit, "correlation"))
    expect_equal(signs_as_in(loadings, expected), expected, tolerance = 1e-7)
  }
})

test_that("means whose names are partly wrong are not taken by position", {
  means <- c(WT = 3.2, hp = 146.7, mpg = 20.1)
  covariance <- cov(mtcars[c("mpg", "hp", "wt")])
  expect_refusal(pca_cov(covariance, center = means), "argument", "another order")
  expect_identical(unname(pca_cov(covariance, center = rev(means))$center), c(20.1, 146.7, 3.2))
})
