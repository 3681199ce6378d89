test_that("foreign::read.spss() gives the fit that haven does", {
  skip_if_not_installed("foreign")
  skip_if_not_installed("haven")
  data <- data.frame(
    score = haven::labelled_spss(c(999, attitude$rating[-1L]), na_values = 999, label = "Score"),
    hours = haven::labelled_spss(replace(attitude$raises, 3:4, -1:-2), na_range = c(-9, -1)),
    agree = haven::labelled_spss(
      rep(c(1, 2, 5, 3, 9), 6L), c(Never = 1, Rarely = 2, Always = 5, Refused = 9), na_values = 9
    )
  )
  path <- withr::local_tempfile(fileext = ".sav")
  haven::write_sav(data, path)
  reference <- quietly(pca_fit(haven::read_sav(path)))
  for (labels in c(TRUE, FALSE)) {
    read <- suppressWarnings(foreign::read.spss(path, use.value.labels = labels))
    for (fit in quietly(list(pca_fit(read), pca_fit(~., read)))) {
      expect_same_fit(fit, reference)
      expect_identical(variable_labels(fit), c("Score", "hours", "agree"))
    }
    expect_equal(predict(reference, read), reference$x)
  }
})

test_that("a factor that foreign has read is a category in a mixed fit, and as a covariate", {
  skip_if_not_installed("foreign")
  skip_if_not_installed("haven")
  codes <- rep(c(1, 2, 5, 7, 9), 6L)
  data <- data.frame(attitude[1:3], region = haven::labelled_spss(
    codes, c(North = 1, East = 2, South = 5, Refused = 9),
    na_values = 9
  ))
  path <- withr::local_tempfile(fileext = ".sav")
  haven::write_sav(data, path)
  read <- suppressWarnings(foreign::read.spss(path))
  data$region <- factor(codes, c(1, 2, 5, 7), c("North", "East", "South", "7"))
  reference <- quietly(pca_mixed(data))
  fits <- quietly(list(
    pca_mixed(read), pca_mixed(~., data = read, subset = rating > 0), pca_mixed(read, na_codes = 99)
  ))
  for (fit in fits) {
    expect_equal(fit$loadings, reference$loadings)
    expect_equal(predict(fit, read), reference$x)
  }
  adjusted <- function(rows) quietly(pca_fit(rows, adjust = ~region))$sdev
  expect_equal(adjusted(read), adjusted(data))
})

test_that("the factors of foreign::read.dta() stay factors", {
  skip_if_not_installed("foreign")
  path <- withr::local_tempfile(fileext = ".dta")
  data <- data.frame(length = iris$Sepal.Length, width = iris$Petal.Width, kind = iris$Species)
  foreign::write.dta(data, path)
  read <- foreign::read.dta(path)
  expect_equal(pca_mixed(read)$loadings, pca_mixed(data)$loadings)
  expect_refusal(pca_fit(read), "not_numeric", "`kind`")
})
