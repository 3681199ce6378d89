test_that("a formula has the terms that terms() finds", {
  data <- as.data.frame(correlated_data(20, 4L))
  formulas <- c(
    ~ v1 + v2 - v1 + v1, ~ . - (v2 + v3), ~ v4 + (. - v1) + v1, ~ v1 + v1 + log(v2^2) - log(v2^2),
    ~ (v1 + v2)^2 - v2:v1, ~ v1:v2 + v2:v1 + v3, ~ .^2 - v1:v3, ~ +v1 + 0 + v2 - 1, ~ v1 * v2 * v3
  )
  for (formula in formulas) {
    expected <- attr(terms(formula, data = data), "term.labels")
    fit <- pca_fit(formula, data)
    expect_setequal(rownames(fit$loadings), expected)
    expect_like_prcomp(fit, prcomp(model.matrix(formula, data)[, rownames(fit$loadings)]))
  }
  expect_refusal(pca_fit(~ v1^v2, data), "formula", "v1\\^v2")
})

test_that("a sum too deep for recursion is expanded", {
  data <- as.data.frame(correlated_data(3, 40000))
  sum <- Reduce(function(a, b) call("+", a, b), lapply(names(data), as.name))
  formula <- structure(call("~", sum), class = "formula", .Environment = globalenv())
  expect_same_fit(pca_fit(formula, data), pca_fit(data))
})

test_that("a comparison keeps its parentheses in products and in equations", {
  fit <- pca_fit(~ wt + (hp > 150) + (mpg > 20):qsec, mtcars)
  columns <- with(mtcars, cbind(wt, hp > 150, (mpg > 20) * qsec))
  expect_like_prcomp(fit, prcomp(columns))
  expect_within(eval(str2lang(pca_formula(fit, 15L)[[1L]]), mtcars), fit$x[, 1L], 1e-10)
})
