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
