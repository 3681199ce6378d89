test_that("the map shows the limits, each complete row, and names only outliers", {
  arrests <- USArrests
  arrests$Rape[1] <- NA
  fit <- quietly(pca_robust(arrests, rank. = 2, scale. = TRUE))
  layers <- ggplot2::ggplot_build(pca_plot_outlier_map(fit, labels = 50))$data
  expect_equal(c(layers[[1]]$xintercept, layers[[2]]$yintercept), fit$limits, ignore_attr = TRUE)
  expect_equal(layers[[3]]$x, fit$distances$score[-1])
  expect_equal(layers[[3]]$y, fit$distances$orthogonal[-1])
  expect_setequal(layers[[4]]$label, rownames(arrests)[which(fit$distances$outlier)])
})

test_that("the map needs a robust fit with its rows", {
  expect_refusal(pca_plot_outlier_map(pca_fit(USArrests)), "argument")
  expect_refusal(pca_plot_outlier_map(pca_robust(USArrests, retx = FALSE)), "no_scores")
})
