test_that("logical, integer, ordered, duration and matrix columns enter by value", {
  z <- random_matrix(30, 4L)
  data <- data.frame(
    flag = z[, 1L] > 0, count = 1:30,
    grade = ordered(rep(c("low", "high", "mid"), 10), c("low", "mid", "high")),
    stay = as.difftime(abs(z[, 2L]), units = "days")
  )
  data$lab <- cbind(a = z[, 3L], b = z[, 4L])
  plain <- cbind(z[, 1L] > 0, 1:30, c(1, 3, 2), abs(z[, 2L]), z[, 3:4])
  fit <- pca_fit(data)
  expect_like_prcomp(fit, prcomp(plain))
  expect_identical(rownames(fit$loadings), c("flag", "count", "grade", "stay", "lab.a", "lab.b"))
  expect_output(print(fit), "ranks of their levels: `grade`")

  new <- data[3:2, 5:1]
  units(new$stay) <- "hours"
  new$grade <- factor(c("mid", "high"))
  expect_equal(predict(fit, new), fit$x[3:2, ], ignore_attr = TRUE)
  new$grade <- c("mid", "huge")
  expect_refusal(predict(fit, new), "unknown_level", "huge")
  new <- data
  new$lab <- new$lab[, 2:1]
  expect_refusal(predict(fit, new), "absent_column", "`lab`")
  expect_refusal(predict(fit, transform(data, count = ordered(count))), "column_type")
})

test_that("64-bit integers enter by value", {
  skip_if_not_installed("bit64")
  values <- c(5e9, 7e9, NA, -2e9, 1)
  data <- data.frame(big = bit64::as.integer64(values), b = c(1, 5, 2, 8, 3))
  reference <- quietly(pca_fit(cbind(values, data$b), scale. = TRUE))
  expect_same_fit(quietly(pca_fit(data, scale. = TRUE)), reference)
  expect_same_fit(quietly(pca_fit(~ I(big * 1) + b, data, scale. = TRUE)), reference)
})

test_that("text, factors and dates are refused by name", {
  data <- data.frame(
    age = 1:3,
    site = c("a", "b", "c"),
    sex = factor(1:3, labels = c("f", "m", "x"))
  )
  expect_snapshot(error = TRUE, {
    pca_fit(data)
    pca_fit(data.frame(age = 1:3, crp = c("1.2", "<0.5", "3"), k = c("4", "", "1,5")))
    pca_fit(data.frame(age = 1:3, seen = as.Date("2020-01-01") + 1:3))
    pca_fit(matrix(c("1", "2", "3", "4"), 2))
  })
  expect_refusal(pca_fit(matrix(1i, 3, 2)), "not_numeric")
  expect_refusal(pca_fit(list2DF(list(a = 1:2, b = list(1, 2)))), "not_numeric", "`b`")
})

test_that("names are kept as typed", {
  names <- c("\u8eab\u9577", "body mass", "2nd`try")
  data <- setNames(as.data.frame(correlated_data(20, 3L)), names)
  for (fit in list(pca_fit(data), pca_fit(~., data))) {
    expect_identical(rownames(coef(fit))[-1L], names)
    expect_equal(predict(fit, data[3:1]), fit$x, ignore_attr = TRUE)
    expect_within(eval(str2lang(pca_formula(fit)[[1L]]), data), fit$x[, 1L], 1e-4)
  }
})

test_that("a correlation matrix given as data draws a warning", {
  expect_warning(pca_fit(cor(mtcars)), "pca_cov", class = "briskpca_warning")
  expect_warning(pca_fit(as.data.frame(cov(digits[2:21]) + diag(20))), "pca_cov")
  expect_silent(pca_fit(random_matrix(5, 5)))
})

test_that("an S4 column enters by its as.numeric() method", {
  # Like a period of lubridate, it keeps only its seconds in the vector itself.
  where <- new.env()
  span <- setClass("span", slots = c(days = "numeric"), contains = "numeric", where = where)
  methods::setMethod("as.numeric", "span", function(x, ...) x@.Data + 86400 * x@days, where = where)
  withr::defer(methods::removeMethod("as.numeric", "span", where = where))
  days <- c(1, 4, 2, 9)
  data <- list2DF(list(a = c(2, 1, 7, 3), stay = span(numeric(4), days = days)))
  reference <- pca_fit(cbind(data$a, 86400 * days), scale. = TRUE)
  expect_same_fit(pca_fit(data, scale. = TRUE), reference)
})

test_that("declared codes are missing in terms and in groups too", {
  data <- data.frame(a = c(1, 5, 2, 8, 3, 4), b = c(2, 1, 7, 3, 9, 4))
  data$code <- structure(c(1, 2, 9, 3, 2, 1), na_values = 9)
  data$site <- structure(c("a", "b", "x", "a", "b", "z"), na_range = c("x", "z"))
  expect_identical(quietly(pca_fit(~ a + log(code), data))$n, 5)
  fit <- pca_fit(~ a + b, data, supplementary = "site")
  expect_identical(pca_supplementary(fit)$centers$level, c("a", "b"))
})

test_that("neighbouring columns keep their own codes, and new data add theirs", {
  coded <- function(code) structure(c(1, 2, 8, 9, 3, 5, 4), na_values = code)
  data <- data.frame(a = coded(8), b = coded(8), c = coded(9), d = 7:1)
  fit <- quietly(pca_fit(data))
  expect_identical(fit$gaps$cells, c(a = 1L, b = 1L, c = 1L, d = 0L))
  data$a <- data$b <- coded(1)
  expect_identical(which(is.na(predict(fit, data)[, 1L])), c(1L, 3L, 4L))
  expect_refusal(predict(fit, cbind(1, 2)), "column_count")
})
