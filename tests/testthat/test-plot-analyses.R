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

test_that("the outlier plot of many rows counts each one, and draws the worst", {
  x <- rbind(correlated_data(30000, 5), 1000, NA)
  outliers <- pca_outliers(quietly(pca_fit(x[1:30000, ])), x, 2)
  plot <- autoplot(outliers, top = 1)
  expect_lt(nrow(plot$data), 5000L)
  expect_identical(sum(plot$data$count), 30001L)
  expect_identical(ggplot2::layer_data(plot, 4L)$label, "30001")
  expect_length(autoplot(outliers, top = 0)$layers, 3L)
})

test_that("autoplot() names an argument that the plot lacks", {
  fit <- pca_fit(iris, supplementary = "Species")
  rotated <- pca_rotate(fit, 2)
  expect_refusal(autoplot(fit, "scores", colour = "Species"), "argument", "group")
  expect_refusal(autoplot(fit, "error", 3), "argument", "too many")
  expect_refusal(autoplot(rotated, loadings = TRUE), "argument", "loadings")
  expect_refusal(autoplot(pca_robust(USArrests), top = 2), "argument", "labels")
  expect_refusal(autoplot(fit, "scores", labels = "all"), "argument", "labels")
  expect_setequal(autoplot(rotated, "biplot", group = "Species")$data$x, rotated$x[, 1L])
})
