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

test_that("a dot leaves out the columns that a design names, and no others", {
  skip_if_not_installed("survey")
  data <- cbind(USArrests, w = 1:50 / 7, psu = 1:10, zone = 1:2, size = c(40, 90))
  analysed <- function(design) {
    expect_message(fit <- pca_fit(~., design), "`w`", class = "briskpca_message_left_out")
    setdiff(names(fit$center), names(USArrests))
  }
  design <- survey::svydesign(~psu, strata = ~zone, weights = ~w, fpc = ~size, data = data)
  expect_length(analysed(design), 0L)
  expect_length(analysed(subset(design, Murder > 3)), 0L)
  expect_same_fit(quietly(pca_fit(~., design)), pca_fit(USArrests, weights = data$w))
  simple <- survey::svydesign(~1, weights = data$w, data = transform(data[1:5], id = sin(1:50)))
  expect_identical(analysed(simple), "id")
  expect_identical(analysed(survey::as.svrepdesign(simple)), "id")
  data$w <- 1 / (1:50)
  expect_length(analysed(survey::svydesign(~1, probs = ~w, data = data[1:5])), 0L)
})
