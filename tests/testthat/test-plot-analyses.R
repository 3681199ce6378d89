test_that("the plots draw the numbers of their analyses", {
  withr::local_seed(1L)
  fit <- pca_fit(mtcars, scale. = TRUE)
  retention <- pca_retain(fit, c("kaiser", "parallel"))
  expect_identical(ggplot2::layer_data(autoplot(retention), 1L)$xintercept, c(2.5, 2.5))
  expect_setequal(ggplot2::layer_data(autoplot(retention), 3L)$y, retention$evidence$eigenvalue)

  rotated <- pca_rotate(fit, 2)
  expect_setequal(autoplot(rotated)$data$value, rotated$loadings)
  expect_setequal(autoplot(rotated, "scores")$data$y, rotated$x[, 2L])

  intervals <- pca_bootstrap(rotated, mtcars, 50)
  expect_identical(ggplot2::layer_data(autoplot(intervals))$ymin, intervals$eigenvalues$conf.low)
  expect_setequal(
    ggplot2::layer_data(autoplot(intervals, "loadings"), 2L)$xmax,
    intervals$loadings$conf.high
  )

  outliers <- pca_outliers(fit, mtcars, 2, level = 0.9)
  expect_setequal(
    ggplot2::layer_data(autoplot(outliers), 4L)$label,
    row.names(outliers)[outliers$outlier]
  )
  expect_refusal(autoplot(outliers["t2"]), "absent_column")
})

test_that("plot() draws when there is nothing to mark", {
  withr::local_pdf(NULL)
  fit <- pca_fit(mtcars, scale. = TRUE)
  expect_s3_class(plot(pca_outliers(fit, mtcars, 2, level = 0.99999)), "ggplot")
  expect_s3_class(plot(pca_retain(fit, cutoff = 1), top = 3), "ggplot")
})
