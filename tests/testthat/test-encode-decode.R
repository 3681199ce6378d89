impute <- function(...) quietly(pca_fit(..., scale. = TRUE, missing = "impute", min_observed = 0))

test_that("completed growth data hold no impossible value", {
  boys <- package_data("boys", "mice")[1:8]
  completed <- pca_complete(impute(boys), boys)
  expect_identical(lapply(completed, class), lapply(boys, class))
  expect_false(anyNA(completed))
  for (name in names(boys)) {
    seen <- !is.na(boys[[name]])
    expect_identical(completed[[name]][seen], boys[[name]][seen])
    expect_true(all(as.numeric(completed[[name]]) > 0))
  }
})

test_that("filled values have the type of their column, and stay on its scale", {
  skip_if_not_installed("haven")
  x <- indicator_data(200L, 1L, items = 6L)
  rating <- function(v) findInterval(v, c(-0.6, -0.2, 0.2, 0.6)) + 1L
  data <- data.frame(
    number = x[, 1L], count = rating(x[, 2L]), flag = x[, 3L] > 0,
    stage = ordered(letters[rating(x[, 4L])]),
    ends = haven::labelled(as.double(rating(x[, 5L])), c(never = 1, always = 5)),
    coded = haven::labelled(50L * (rating(x[, 6L]) %/% 2L), c(a = 0L, b = 50L, c = 100L))
  )
  gappy <- data
  for (j in 1:6) gappy[[j]][seq(j, 200L, 7L)] <- NA
  fit <- impute(gappy)
  completed <- pca_complete(fit, gappy)
  expect_identical(lapply(completed, class), lapply(data, class))
  for (j in 2:6) expect_setequal(as.numeric(completed[[j]]), as.numeric(data[[j]]))
  expect_identical(pca_complete(fit, data), data)

  # The types are those of the fit, and a value that they cannot hold is kept.
  row <- replace(data[1L, ], c("number", "count"), list(100, NA))
  expect_identical(as.list(pca_complete(fit, row)[1:2]), list(number = 100, count = 5L))
  row$count <- 7.5
  expect_identical(pca_complete(fit, row)$count, 7.5)
  expect_type(pca_complete(impute(as.matrix(gappy[2:3])), as.matrix(gappy[2:3])), "integer")
})

test_that("bounds are round numbers that enclose the values", {
  x <- cbind(
    weight = c(3.14, 50, 117.4, NA), change = c(NA, -0.0372, 0.2, 0.913),
    rating = c(1, NA, 4, 7), tenths = c(0.3, 0.7, NA, 0.5)
  )
  domains <- impute(x, retx = FALSE)$scorer$domains
  expect_identical(domains$lower, c(3, -0.04, 1, 0.3))
  expect_identical(domains$upper, c(120, 1, 7, 0.7))
})
