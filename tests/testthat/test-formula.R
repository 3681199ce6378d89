test_that("terms are stored and applied to raw new data", {
  offset <- 3
  fit <- pca_fit(
    ~ log(Murder + offset) + scale(Assault) + I(Rape - mean(Rape)) + poly(UrbanPop, 2), USArrests
  )
  offset <- 100
  expect_equal(predict(fit, USArrests[7L, ]), fit$x[7L, , drop = FALSE])
  Murder <- 1
  expect_refusal(predict(fit, USArrests[7L, -1L]), "absent_column", "Murder")
})

test_that("a term that depends on other rows is never recomputed on a new batch", {
  fit <- pca_fit(~ rank(Murder) + Rape, USArrests)
  expect_like_prcomp(fit, prcomp(cbind(rank(USArrests$Murder), USArrests$Rape)))
  expect_refusal(predict(fit, USArrests[1:3, ]), "pooled_term", "rank")
})

test_that("variables can come from the formula's environment", {
  a <- USArrests$Murder
  b <- USArrests$Rape
  expect_like_prcomp(pca_fit(~ a + log(b) - 1), prcomp(~ a + log(b)))
})

test_that("thousands of columns are no trouble", {
  data <- as.data.frame(correlated_data(10, 5000))
  reference <- pca_fit(data, rank. = 2)
  expect_same_fit(pca_fit(~., data, rank. = 2), reference)
  expect_same_fit(pca_fit(reformulate(names(data)), data, rank. = 2), reference)
})

test_that("bad formulas are refused", {
  expect_snapshot(error = TRUE, {
    pca_fit(Murder ~ Rape, USArrests)
    pca_fit(~ Murder + Rap, USArrests)
    pca_fit(~ . - Rap, USArrests)
    pca_fit(~ Murder + mean(Rape), USArrests)
    pca_fit(~., USArrests, subset = c(TRUE, FALSE))
  })
  expect_refusal(pca_fit(~., USArrests, subset = nothing > 1), "formula", "nothing")
  expect_refusal(pca_fit(~ Species:Sepal.Length, iris), "not_numeric", "Species")
})
