q <- likert_items()
worded <- likert_items(agreement)

test_that("answers match whatever their case or spaces, and any other is shown", {
  worded$q1[1:4] <- c(paste0(" ", toupper(worded$q1[1:2]), "\u00a0"), "", "No opinion")
  expect_refusal(pca_fit(worded, levels = agreement), "unknown_level", "No opinion")
  fit <- quietly(pca_fit(worded, levels = agreement, na_codes = "no opinion"))
  expect_equal(fit$x[-(3:4), ], pca_fit(q[-(3:4), ])$x, ignore_attr = TRUE)
  expect_equal(predict(fit, worded), fit$x)
  expect_within(eval(str2lang(pca_formula(fit, 17L)[[1L]]), worded), fit$x[, 1L], 1e-10)
  expect_refusal(predict(fit, transform(worded, q2 = "Agre")), "unknown_level", "Agre")
  expect_same_fit(quietly(update(fit, data = worded)), fit)

  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  table <- dbplyr::memdb_frame(!!!worded)
  expect_within(as.matrix(dplyr::collect(predict(fit, table))), fit$x, 1e-10)
  inside <- quietly(pca_fit(table, levels = agreement, na_codes = "no opinion"))
  expect_equal(inside$sdev, fit$sdev)
})

test_that("codes apply to terms, subsets, new rows and equations, but not to weights", {
  data <- transform(q, q1 = replace(q1, 1:2, 9), q3 = replace(q3, 3L, 9), w = c(9, 1))
  before <- serialize(data, NULL)
  fit <- quietly(pca_fit(~ log(q1) + q2, data, subset = q3 > 0, weights = w, na_codes = 9))
  expected <- pca_fit(~ log(q1) + q2, data[-(1:3), ], weights = w)
  expect_equal(fit$sdev, expected$sdev)
  expect_identical(which(is.na(predict(fit, data)[, 1L])), 1:2)
  expect_identical(which(is.na(eval(str2lang(pca_formula(fit)[[1L]]), data))), 1:2)
  expect_identical(serialize(data, NULL), before)
})

test_that("bad declarations are refused", {
  expect_refusal(pca_fit(q, na_codes = list(q9 = 9)), "absent_column", "q9")
  expect_refusal(pca_fit(q, na_codes = list(9)), "argument", "na_codes")
  expect_refusal(pca_fit(worded, levels = c("Agree", "agree")), "argument", "levels")
})
