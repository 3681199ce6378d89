test_that("survey designs of every kind match svyvar()", {
  api <- package_data("api", "survey")
  formula <- ~ api99 + api00 + ell + meals
  stratified <- survey::svydesign(~1, strata = ~stype, weights = ~pw, data = api$apistrat)
  clustered <- survey::svydesign(~dnum, weights = ~pw, data = api$apiclus1)
  totals <- data.frame(stype = c("E", "H", "M"), Freq = c(4421, 755, 1018))
  calibrated <- survey::postStratify(clustered, ~stype, totals)
  designs <- list(
    stratified, subset(stratified, ell > 10), survey::as.svrepdesign(clustered),
    subset(survey::as.svrepdesign(clustered), ell > 10), subset(calibrated, ell > 10)
  )
  for (design in designs) {
    covariance <- matrix(survey::svyvar(formula, design), 4L)
    fit <- pca_fit(formula, data = design)
    expect_sds(fit, sqrt(eigen(covariance)$values))
    expect_equal(fit$center, coef(survey::svymean(formula, design)))
    expect_equal(predict(fit, design), fit$x, ignore_attr = TRUE)
  }
  expect_refusal(pca_fit(stratified), "argument", "formula")
  expect_refusal(pca_fit(formula, stratified, weights = pw), "weights")
})

test_that("rows of weight zero are scored but not counted", {
  weights <- rep(c(0, 3), c(10, 40))
  fit <- pca_fit(USArrests, weights = weights, scale. = TRUE)
  reference <- oriented(prcomp(USArrests[-(1:10), ], scale. = TRUE))
  expect_identical(fit$n, 40)
  expect_equal(fit$x, predict(reference, USArrests))
})

test_that("weights can be a column, which is then not analysed", {
  data <- cbind(USArrests, w = 1:50)
  reference <- pca_fit(USArrests, weights = 1:50)
  expect_same_fit(pca_fit(data, weights = "w"), reference)
  expect_same_fit(pca_fit(as.matrix(data), weights = "w"), reference)
  expect_same_fit(pca_power(~., data, weights = w), reference)
  expect_same_fit(pca_fit(~., data, weights = data$w), reference)
  expect_same_fit(pca_fit(USArrests, weights = 1:50 * 1e300), reference)
})

test_that("bad weights are refused", {
  expect_snapshot(error = TRUE, {
    pca_fit(USArrests, weights = 1:2)
    pca_fit(USArrests, weights = c(1, -1, NA, 4:50))
    pca_fit(USArrests, weights = numeric(50))
    pca_fit(USArrests, weights = "pw")
  })
})
