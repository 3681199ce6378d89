test_that("a subset and a term can read value labels", {
  skip_if_not_installed("haven")
  data <- transform(mtcars, am = haven::labelled(as.integer(am), c(auto = 0L, manual = 1L)))
  fit <- pca_fit(~ mpg + wt, data, subset = haven::as_factor(am) != "manual")
  expect_same_fit(fit, pca_fit(mtcars[mtcars$am == 0, c("mpg", "wt")]))

  fit <- pca_fit(~ mpg + I(haven::as_factor(am) == "manual") + pmin(am, 0.5) + scale(am), data)
  expect_equal(unname(fit$center), with(mtcars, c(mean(mpg), mean(am), mean(am) / 2, 0)))
  expect_equal(predict(fit, mtcars[4:1, ]), fit$x[4:1, ])
})

test_that("a term can convert a length of time", {
  skip_if_not_installed("lubridate")
  start <- as.Date("2001-01-01")
  data <- data.frame(a = c(3, 1, 4, 1, 5, 9))
  data$period <- lubridate::days(1:6)
  data$span <- lubridate::interval(start, start + 7 * 1:6)
  fit <- pca_fit(~ a + as.numeric(period, "days") + I(span / lubridate::weeks(1)), data)
  expect_equal(unname(fit$center[-1L]), c(3.5, 3.5))
  fit <- pca_fit(~ log(period) + scale(period, FALSE, 86400), data)
  expect_equal(unname(fit$center), c(mean(log(86400 * 1:6)), 3.5))
})

test_that("a search for a declared code is refused, and other tests skip such rows", {
  data <- mtcars
  data$q <- structure(rep(c(1, 2, 3, 9), 8), na_values = 9)
  expect_refusal(pca_fit(~ mpg + wt, data, subset = q %in% 9), "formula", "is.na")
  expect_refusal(pca_fit(~ mpg + ifelse(q == 9, 0, q), data), "formula", "declares")
  expect_identical(pca_fit(~ mpg + wt, data, subset = q > 2)$n, 8)
  expect_identical(pca_fit(~ mpg + wt, data, subset = q %in% 2:10)$n, 16)
  expect_identical(pca_fit(~ mpg + wt, data, subset = .data[["q"]] > 1)$n, 16)
})

test_that("a labelled column is a plain vector to base R, and subsets take tidy arguments", {
  data <- mtcars
  data$am <- structure(mtcars$am, labels = c(no = 0, yes = 1), class = "haven_labelled")
  data$q <- structure(rep(c(1, 2, 3, 9), 8), na_values = 9)
  expect_equal(pca_fit(~ mpg + I(!am), data)$center[[2L]], mean(!mtcars$am))
  rows_at <- function(value) pca_fit(~ mpg + wt, data, subset = q == {{ value }})$n
  level <- 2
  expect_identical(rows_at(level), 8)
})

test_that("a subset that excludes a declared code drops its rows, however it is written", {
  data <- mtcars
  data$q <- structure(rep(c(1, 2, NA, 9), 8), na_values = 9)
  answered <- function(x, code = 9) !x %in% code
  rows <- function(subset) rownames(pca_fit(~ mpg + wt, data, subset = {{ subset }})$x)
  kept <- rownames(data)[!unclass(data$q) %in% 9]
  expect_identical(rows(!is.element(q, 9)), kept)
  expect_identical(rows(!(q %in% c(9, 99))), kept)
  expect_identical(rows(answered(q)), kept)
  expect_identical(rows(!q %in% c(1, 9)), rownames(data)[!unclass(data$q) %in% c(1, 9)])
  expect_length(rows(is.na(q)), 16L)
  expect_refusal(rows(is.na(match(q, 9))), "formula", "declares")
  expect_refusal(pca_fit(~ mpg + I(is.element(q, 9)), data), "formula", "declares")
  expect_refusal(pca_fit(~ mpg + answered(q), data), "formula", "declares")
})
