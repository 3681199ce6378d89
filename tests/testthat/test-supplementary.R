test_that("numbers are correlated with the components, and groups get centres", {
  data <- iris
  data$Petal.Width[1:5] <- NA
  weights <- rep(1:3, 50)
  fit <- pca_fit(data, supplementary = c("Species", "Petal.Width"), weights = weights)
  expect_same_fit(fit, pca_fit(iris[1:3], weights = weights))
  extra <- pca_supplementary(fit)
  known <- cov.wt(cbind(data$Petal.Width, fit$x)[-(1:5), ], weights[-(1:5)], cor = TRUE)
  expect_equal(extra$correlations["Petal.Width", ], known$cor[1L, -1L])
  centers <- rowsum(fit$x * weights, iris$Species) / rowsum(weights, iris$Species)[, 1L]
  expect_equal(as.matrix(extra$centers[4:6]), centers, ignore_attr = TRUE)
  expect_identical(extra$centers$n, rep(50L, 3L))

  by_formula <- pca_fit(~., data, supplementary = c("Species", "Petal.Width"), weights = weights)
  expect_equal(pca_supplementary(by_formula), extra)
})

test_that("omitted rows take no part", {
  data <- transform(airquality, Month = month.abb[Month])
  arguments <- list(supplementary = c("Month", "Day"), scale. = TRUE)
  expect_equal(
    pca_supplementary(quietly(do.call(pca_fit, c(list(data), arguments)))),
    pca_supplementary(do.call(pca_fit, c(list(na.omit(data)), arguments)))
  )
})
