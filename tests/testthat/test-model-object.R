test_that("version 1 fits open whole", {
  saved <- readRDS(test_path("fixtures", "fits-v1.rds"))
  plain <- oriented(prcomp(USArrests, scale. = TRUE, rank. = 2))
  expect_equal(saved$plain$x, plain$x)
  expect_equal(predict(saved$plain, USArrests), plain$x)
  expect_equal(predict(saved$published, USArrests), plain$x)
  expect_equal(predict(saved$imputed, airquality), saved$imputed$x, ignore_attr = TRUE)
  expect_equal(predict(saved$survey, esoph), saved$survey$x, ignore_attr = TRUE)
  expect_identical(pca_supplementary(saved$survey)$centers$level, levels(esoph$tobgp))
  for (fit in saved[c("plain", "published", "imputed", "survey")]) {
    expect_output(print(fit), "PCA of the")
    expect_s3_class(pca_plot_circle(fit), "ggplot")
    expect_equal(tidy(fit, "eigenvalues")$percent, unname(fit$eigenvalues / fit$total_variance))
  }
  expect_output(print(saved$summary), "keeps 2 components")
})

test_that("a newer format is refused wherever a fit is used", {
  fit <- pca_fit(USArrests)
  fit$format_version <- 2L
  expect_snapshot(predict(fit), error = TRUE)
  for (use in list(
    print,
    summary,
    coef,
    pca_formula,
    pca_loadings,
    pca_reconstruct,
    tidy,
    glance,
    autoplot,
    biplot
  )) {
    expect_refusal(use(fit), "newer_format")
  }
})

test_that("a fit without scores holds nothing about single rows", {
  fit_rows <- function(n) {
    data <- as.data.frame(with_gaps(correlated_data(n, 4L), 0.02))
    rownames(data) <- data$id <- paste0("patient", seq_len(n))
    data$site <- c("a", "b")
    outside <- seq_len(n)
    quietly(pca_fit(
      ~ v1 + scale(v2) + I(v3 * outside), data,
      weights = outside, supplementary = c("id", "site", "v4"), retx = FALSE
    ))
  }
  small <- serialize(fit_rows(100L), NULL)
  expect_length(serialize(fit_rows(5000L), NULL), length(small))
  expect_length(grepRaw("patient", small, fixed = TRUE), 0L)
})
