items <- transform(as.data.frame(indicator_data(150L, 2L, items = 4L)), w = 1:3, site = "a")

test_that("an update repeats the analysis with the changes", {
  analyse <- function(formula, rows, ..., method = "promax") {
    fit <- quietly(pca_fit(formula, rows, weights = w, supplementary = "site", ...))
    pca_rotate(fit, 2, method)
  }
  rotated <- analyse(~., items, scale. = TRUE)
  expect_same_model <- function(actual, expected) {
    for (field in c("loadings", "x", "settings")) expect_equal(actual[[field]], expected[[field]])
  }
  expect_same_model(update(rotated, ~ . - v1, items), analyse(~ . - v1, items, scale. = TRUE))
  expect_same_model(
    update(rotated, data = items[1:90, ], scale. = FALSE, method = "varimax"),
    analyse(~., items[1:90, ], method = "varimax")
  )
  expect_same_model(
    update(rotated, ~ . + I(v1^2), items, correlation = "spearman"),
    analyse(~ . + I(v1^2), items, correlation = "spearman")
  )
  expect_null(update(rotated, data = items, weights = NULL)$settings$weight_type)
  expect_refusal(update(rotated, ~ . - v99, items), "absent_column", "v99")
  expect_refusal(update(rotated, data = items, scaled = TRUE), "argument", "scaled")
  expect_refusal(update(rotated), "argument", "data")
})

test_that("the variables, rows and weights are those of the call", {
  fit <- pca_fit(items[1:4], rank. = 2, divisor = "n")
  expect_same_fit(update(fit, data = items), fit)
  expect_same_fit(update(fit, ~ . - v4, items), pca_fit(items[1:3], rank. = 2, divisor = "n"))

  fit <- pca_fit(~ v1 + scale(v2), items, subset = v3 > 0, weights = 1 / w)
  expected <- pca_fit(~ v1 + scale(v2), items[1:99, ], subset = v3 > 0, weights = 1 / w)
  expect_same_fit(update(fit, data = items[1:99, ]), expected)
  bare <- update(fit, data = items, retx = FALSE)
  expect_refusal(update(bare, data = items), "subset", "again")

  outside <- pca_fit(items[1:4], weights = 1:150)
  expect_same_fit(update(outside, data = items[1:4]), outside)
  expect_refusal(update(outside, data = items[150:1, 1:4]), "weights", "again")

  moments <- pca_moments(items[1:4])
  expect_same_fit(update(pca_fit(moments), data = moments, rank. = 1), pca_fit(moments, rank. = 1))
  published <- update(pca_cov(cov(cars), n = 50), data = cov(items[1:2]), scale. = TRUE)
  expect_same_fit(published, pca_cov(cov(items[1:2]), n = 50, scale. = TRUE))
})

test_that("names and directions follow their components to a new order", {
  named <- pca_label(pca_rotate(pca_fit(items[1:8], scale. = TRUE), 2), A = "-v1", B = "v5")
  for (change in c(~ . - v1 - v2, ~ . - v5 - v6)) {
    again <- update(named, change, items)
    expect_gt(min(diag(cor(again$x[, c("A", "B")], named$x[, c("A", "B")]))), 0.9)
  }
  expect_warning(update(named, data = items, k = 1), class = "briskpca_warning_lost_component")
})
