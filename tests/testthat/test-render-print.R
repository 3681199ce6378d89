test_that("print and summary show the textbook's table", {
  fit <- pca_power(five_subjects[-1L], cutoff = 0.8)
  expect_snapshot({
    fit
    summary(fit)
    summary(pca_fit(USArrests, rank. = 1, weights = 1:50), cutoff = 0.99)
  })
})

test_that("print says which matrix was analysed, and what is special", {
  expect_output(print(pca_fit(USArrests, scale. = TRUE)), "correlation matrix")
  expect_output(print(pca_fit(USArrests, center = FALSE)), "second-moment matrix about zero")
  expect_output(
    print(pca_fit(digits[1:64])),
    "numerical rank is 61.*34 more variables and 56 more components"
  )
  expect_output(print(pca_fit(data_with_sds(c(2, 2, 1), 9))), "Tied.*PC1 and\\s+PC2")
  expect_output(print(quietly(pca_fit(airquality))), "42 rows omitted")
})

test_that("digits are checked before anything is printed", {
  expect_refusal(print(pca_fit(cars), digits = -1), "argument", "digits")
  expect_refusal(print(summary(pca_fit(cars)), digits = 1000), "argument", "digits")
})

test_that("numbers and counts are written as format() writes them", {
  x <- c(a = 0, b = 1e5, c = 123456.789, d = 0.00012, e = 9.99996, f = 1.5e-20, g = NA)
  for (chosen in list(list(scipen = 0L), list(scipen = 20L), list(OutDec = ","))) {
    withr::with_options(chosen, {
      expect_identical(format_each(x, 4L), vapply(x, format, "", digits = 4L))
    })
  }
  expect_identical(format_count(c(0, 999, 1000, 1e10)), c("0", "999", "1,000", "10,000,000,000"))
  expect_identical(format_count(1234.5), "1,234.5")
})
