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
  expect_refusal(pca_fit(formula, design = stratified), "argument", "`data`")
  expect_refusal(pca_fit(formula, stratified, weights = pw), "weights")
})

test_that("a dot leaves out the weights of a design", {
  skip_if_not_installed("survey")
  data <- cbind(USArrests, w = 1:50 / 7)
  reference <- pca_fit(USArrests, weights = data$w)
  design <- survey::svydesign(~1, weights = ~w, data = data)
  expect_same_fit(pca_fit(~., design), reference)
  expect_same_fit(pca_fit(~., survey::as.svrepdesign(design)), reference)
  expect_named(pca_fit(~., subset(design, Murder > 3))$center, names(USArrests))
  data$w <- 1 / (1:50)
  expect_same_fit(pca_fit(~., survey::svydesign(~1, probs = ~w, data = data)), reference)

  measured <- setNames(USArrests, c("weights", "b", "c", "d"))
  expect_same_fit(pca_fit(~., survey::svydesign(~1, weights = 1:50, data = measured)), reference)
})
