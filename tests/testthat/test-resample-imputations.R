imputed_sets <- function(m = 4L) {
  x <- indicator_data(150L, 2L, 3L)
  sets <- lapply(seq_len(m), function(i) {
    x[1:60, 1L] <- random_matrix(60L, 1L, i + 10L) * i
    as.data.frame(x)
  })
  mitools::imputationList(sets)
}

test_that("standard errors follow Rubin's rules", {
  skip_if_not_installed("mitools")
  skip_if_not_installed("survey")
  sets <- imputed_sets()
  designs <- survey::svydesign(~ I(1:150 %% 25), weights = rep(1, 150), data = sets)
  designs$designs <- lapply(designs$designs, survey::as.svrepdesign)
  expected <- mitools::MIcombine(lapply(designs$designs, function(d) survey::svyvar(~v1, d)))
  found <- pca_bootstrap(pca_fit(~v1, designs), designs)
  expect_equal(found$eigenvalues$std.error, sqrt(as.vector(expected$variance)))
  expect_output(print(found), "in 4 imputations")
})

test_that("a pooled fit is rotated, resampled and tested with its imputations", {
  skip_if_not_installed("mitools")
  withr::local_seed(1L)
  sets <- imputed_sets()
  first <- sets$imputations[[1L]]
  for (correlation in c("pearson", "spearman")) {
    fit <- pca_fit(sets, scale. = TRUE, correlation = correlation)
    expect_false(anyNA(pca_bootstrap(pca_rotate(fit, 2), sets, 200L)$loadings))
    expect_identical(pca_retain(fit, "all", data = sets)$k[["parallel"]], 2L)
  }
  expect_refusal(pca_bootstrap(fit, first), "other_data", "4 imputations")
  expect_refusal(pca_bootstrap(pca_fit(first), sets), "other_data")
  expect_refusal(pca_retain(pca_fit(sets), "parallel"), "no_data", "imputations")
  expect_refusal(pca_retain(fit, "cv", data = sets), "imputations")
  expect_refusal(pca_bootstrap(pca_fit(imputed_sets(1L)), imputed_sets(1L)), "imputations")
  sets$imputations[[3L]]$v2 <- rev(first$v2)
  expect_refusal(pca_bootstrap(fit, sets), "other_data")
})
