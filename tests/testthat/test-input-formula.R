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

test_that("a function is judged by what it does, not by its name", {
  log <- function(x) x - mean(x)
  fit <- pca_fit(~ log(Murder) + Rape, USArrests)
  expect_equal(predict(fit, USArrests[1:3, ]), fit$x[1:3, ])
})

test_that("the columns of a list or an environment are never recycled", {
  columns <- list(a = c(1, 5, 2, 8), b = c(2, 1, 7, 3))
  reference <- pca_fit(as.data.frame(columns))
  expect_same_fit(pca_fit(~ a + b, list2env(c(columns, f = sum))), reference)
  expect_refusal(pca_fit(~ a + b, list(a = 1:2, b = columns$b)), "damaged_data", "`a`")
  expect_refusal(predict(reference, list(a = 1:2, b = columns$b)), "damaged_data", "`a`")
  expect_identical(nrow(predict(reference, list(a = 1, b = columns$b))), 4L)
})

test_that("a subset keeps what each kind of column means", {
  data <- data.frame(
    code = structure(c(1L, 2L, 9L, 3L, 2L, 1L, 3L), na_values = 9L),
    grade = ordered(c(3, 1, 2, 2, 1, 3, 1)), flag = 1:7 > 3, site = letters[c(1:3, 1:4)]
  )
  data$lab <- correlated_data(7, 2L)
  rows <- c(7, 1, 3:6, 1)
  fit <- quietly(pca_fit(~., data, subset = rows, supplementary = "site", weights = 1:7))
  plain <- cbind(replace(data$code, 3L, NA), data$grade, data$flag, data$lab)[rows, ]
  expect_same_fit(fit, quietly(pca_fit(plain, weights = rows)))
  expect_named(fit$center, c("code", "grade", "flag", "lab.v1", "lab.v2"))
  expect_identical(pca_supplementary(fit)$centers$n, c(3L, 1L, 1L, 1L))
})

test_that("na.fail and a rule for missing values cannot both be given", {
  expect_refusal(pca_fit(~., cars, na.action = na.fail, missing = "omit"), "argument", "na.action")
})

test_that("dependence on other rows is found where it shows in few of them", {
  data <- as.data.frame(correlated_data(200, 2L))
  fit <- quietly(pca_fit(~ v1 + ifelse(abs(scale(v2)) > 3, NA, v2), data))
  expect_equal(predict(fit, data[1L, ]), fit$x[1L, , drop = FALSE])
  far <- transform(data[1:5, ], v2 = replace(v2, 1L, mean(data$v2) + 9 * sd(data$v2)))
  expect_identical(unname(which(is.na(predict(fit, far)[, 1L]))), 1L)

  fit <- pca_fit(~ I(scale(v1, 3, 2)^2) + poly(v1, v2, degree = 2, raw = TRUE), data)
  expect_equal(predict(fit, data[1:3, ]), fit$x[1:3, ])

  data$group <- rep(c("a", "b"), 100)
  for (formula in c(~ v1 + I(rank(v2) > 197), ~ v1 + as.numeric(factor(group)))) {
    expect_refusal(predict(pca_fit(formula, data), data[1:3, ]), "pooled_term")
  }
})
