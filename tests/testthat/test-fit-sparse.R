test_that("a planted support is recovered, in tall and in wide data", {
  withr::local_seed(1)
  for (size in list(c(500, 40), c(60, 400))) {
    planted <- matrix(0, size[2], 2)
    planted[1:6, 1] <- c(1, -1)
    planted[7:10, 2] <- 1
    x <- matrix(rnorm(2 * size[1]), ncol = 2) %*% (c(4, 3) * t(planted)) + rnorm(prod(size))
    support <- function(...) unname(pca_sparse(x, ...)$loadings != 0)
    expect_identical(support(nonzero = c(6, 4)), planted != 0)
    # Without a ridge, the lasso drops some of a group of nearly identical variables.
    expect_identical(support(penalty = 12, rank. = 2, ridge = 100), planted != 0)
  }
})

test_that("pitprops gives the loadings and adjusted variances of elasticnet", {
  pitprops <- package_data("pitprops", "elasticnet")
  settings <- list(penalty = c(0.06, 0.16, 0.1, 0.5, 0.5, 0.5), nonzero = c(7, 4, 4, 1, 1, 1))
  for (by in names(settings)) {
    fit <- do.call(pca_sparse, c(list(pca_cov(pitprops)), settings[by]))
    peer <- elasticnet::spca(
      pitprops, 6, settings[[by]], "Gram", if (by == "penalty") by else "varnum",
      max.iter = 2000, eps.conv = 1e-9
    )
    expect_equal(signs_as_in(fit$loadings, peer$loadings), unname(peer$loadings), tolerance = 1e-6)
    expect_equal(unname(fit$contribution), unname(peer$pev), tolerance = 1e-6)
  }
})

test_that("adjusted variances are those of residuals on earlier components", {
  fit <- pca_sparse(mtcars, nonzero = c(4, 3, 2), scale. = TRUE)
  expect_identical(unname(fit$nonzero), c(4L, 3L, 2L))
  expect_equal(fit$x, scale(mtcars) %*% fit$loadings)
  expect_equal(unname(fit$eigenvalues), diag(qr.R(qr(fit$x)))^2 / 31)
  expect_equal(fit$correlation, cor(fit$x))
  expect_equal(fit$total_variance, 11)
  expect_true(all(fit$cumulative < pca_fit(mtcars, scale. = TRUE, rank. = 3)$cumulative))
})

test_that("with no sparsity it is ordinary PCA", {
  plain <- pca_fit(USArrests, rank. = 3)
  expect_equal(pca_sparse(USArrests, penalty = 0, rank. = 3)$loadings, plain$loadings)
  expect_equal(pca_sparse(USArrests, nonzero = 4, rank. = 3)$eigenvalues, plain$eigenvalues)
})

test_that("a search that circles still ends with the counts asked for", {
  fit <- pca_sparse(mtcars, nonzero = 4, rank. = 3, scale. = TRUE)
  expect_gt(fit$iterations, 1000)
  expect_identical(unname(fit$nonzero), rep(4L, 3))
})

test_that("weights and imputation work as in pca_fit()", {
  counts <- rep(1:2, 25)
  sparse_loadings <- function(x, ...) pca_sparse(x, c(2, 2), scale. = TRUE, ...)$loadings
  expect_equal(
    sparse_loadings(USArrests, weights = counts, weight_type = "frequency"),
    sparse_loadings(USArrests[rep(1:50, counts), ])
  )
  fit <- quietly(pca_sparse(airquality[1:4], 2, scale. = TRUE, missing = "impute"))
  expect_false(anyNA(fit$x))
  expect_equal(predict(fit, airquality), fit$x)
})

test_that("invalid parameters and non-convergence are errors", {
  bad <- list(
    list(), list(nonzero = 2, penalty = 1), list(nonzero = 0), list(nonzero = 5),
    list(nonzero = 1.5), list(penalty = -1), list(penalty = NA_real_),
    list(nonzero = 1:2, rank. = 3), list(nonzero = 1, rank. = 1e9),
    list(nonzero = 1, ridge = 0), list(nonzero = 1, cutoff = 0.5)
  )
  for (arguments in bad) {
    expect_refusal(do.call(pca_sparse, c(list(USArrests), arguments)), "argument")
  }
  expect_refusal(pca_sparse(pca_fit(USArrests), 2, scale. = TRUE), "argument")
  expect_refusal(pca_sparse(scale(USArrests), NULL, c(0.1, 50)), "empty_component", "component 2")
  expect_refusal(pca_sparse(mtcars, c(4, 3), max_iter = 2), "sparse_unsettled")
})

test_that("a formula takes its data second, as in the other models", {
  fit <- pca_sparse(~ mpg + hp + wt, mtcars, nonzero = 2, subset = cyl > 4)
  expect_equal(fit$x, pca_sparse(mtcars[mtcars$cyl > 4, c("mpg", "hp", "wt")], 2)$x)
})
