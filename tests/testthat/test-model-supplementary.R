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

test_that("many columns, with and without gaps, each use their own rows", {
  x <- correlated_data(300, 60)
  x[1:7, 1L] <- NA
  x[10:90, 20L] <- NA
  x[, 30L] <- 2
  x[-8L, 40L] <- NA
  extra <- colnames(x)[7:60]
  fit <- quietly(pca_fit(x, supplementary = extra, center = FALSE))
  expected <- suppressWarnings(cor(x[, extra], fit$x, use = "pairwise"))
  expect_within(pca_supplementary(fit)$correlations, expected, 1e-12)
})

test_that("groups skip unused levels, missing values and rows without weight", {
  data <- as.data.frame(correlated_data(40, 5L))
  data$grade <- ordered(rep(c("c", NA, "a", "d"), 10), c("d", "c", "b", "a", NA), exclude = NULL)
  data$flag <- 1:40 > 10
  weights <- rep(c(1, 2, 3, 0), 10) * (1:40)
  fit <- pca_fit(data, supplementary = c("grade", "flag"), weights = weights)
  centers <- pca_supplementary(fit)$centers
  expect_identical(centers$level, c("c", "a", "FALSE", "TRUE"))
  expect_identical(centers$n, c(10L, 10L, 8L, 22L))
  members <- cbind(data$grade %in% "c", data$grade %in% "a", !data$flag, data$flag) * weights
  expect_within(as.matrix(centers[-(1:3)]), crossprod(members, fit$x) / colSums(members), 1e-12)
})

test_that("groups are those of factor(), however rare", {
  common <- rep(c("b", NA, "a"), 2000)
  rare <- replace(common, 2L, "rare")
  for (values in list(common, rare, common == "a", common[2L], character(), factor(rare)[-2L])) {
    expect_identical(as_groups(values), factor(values))
  }
})

test_that("the size of a group counts frequency weights", {
  fit <- pca_fit(iris, weights = rep(1:3, 50), weight_type = "frequency", supplementary = "Species")
  expect_equal(pca_supplementary(fit)$centers$n, as.vector(rowsum(rep(1:3, 50), iris$Species)))
})
