# Tables as other packages read them from real files.

through_file <- function(data, write, read, extension) {
  path <- withr::local_tempfile(fileext = extension)
  write(data, path)
  read(path)
}

test_that("codes that an SPSS file declares missing are missing", {
  skip_if_not_installed("haven")
  items <- package_data("bfi", "psych")[1:25]
  coded <- list2DF(lapply(items, function(x) {
    haven::labelled_spss(replace(x, is.na(x), 99L), na_values = 99)
  }))
  coded$A1 <- haven::labelled_spss(
    replace(as.double(items$A1), is.na(items$A1), 97),
    na_range = c(90, Inf), label = "Am indifferent"
  )
  data <- through_file(
    coded,
    haven::write_sav,
    function(path) haven::read_sav(path, user_na = TRUE),
    ".sav"
  )
  expect_message(
    fit <- pca_fit(data, scale. = TRUE),
    "declares missing",
    class = "briskpca_message"
  )
  expect_same_fit(fit, quietly(pca_fit(items, scale. = TRUE)))
  expect_output(print(fit), "Am indifferent")
  expect_true("Am indifferent" %in% pca_plot_loadings(fit)$data$label)

  formula <- ~ log(A1) + A2 + A3
  expect_same_fit(
    quietly(pca_fit(formula, data, A4 > 2)),
    quietly(pca_fit(formula, items, A4 > 2 & !is.na(A4)))
  )
  expect_same_fit(
    quietly(pca_fit(data, missing = "pairwise")),
    quietly(pca_fit(items, missing = "pairwise"))
  )
  # The codes still count when new data come without the declaration.
  expect_true(anyNA(predict(fit, replace(items[1L, ], "A2", 99))))
})

test_that("Stata's tagged missing values and value labels are understood", {
  skip_if_not_installed("haven")
  data <- data.frame(a = c(1, 2, 3, haven::tagged_na("a"), 2, 7), b = c(3, 1, 4, 1, 5, 9))
  data$sex <- haven::labelled(rep(1:2, 3), c(male = 1L, female = 2L))
  read <- through_file(data, haven::write_dta, haven::read_dta, ".dta")
  fit <- quietly(pca_fit(read, supplementary = "sex"))
  expect_sds(fit, prcomp(data[-4L, 1:2])$sdev)
  expect_identical(fit$x[4L, ], c(PC1 = NA_real_, PC2 = NA_real_))
  expect_identical(pca_supplementary(fit)$centers$level, c("male", "female"))
})

test_that("tables from readr, readxl and data.table give the plain result", {
  for (package in c("readr", "readxl", "openxlsx", "data.table")) skip_if_not_installed(package)
  data <- airquality[1:4]
  data[c(20L, 40L), ] <- NA
  reference <- quietly(pca_fit(data))
  read_csv <- function(path) readr::read_csv(path, show_col_types = FALSE)
  tables <- list(
    through_file(data, readr::write_csv, read_csv, ".csv"),
    through_file(data, openxlsx::write.xlsx, readxl::read_xlsx, ".xlsx"),
    through_file(data, data.table::fwrite, data.table::fread, ".csv")
  )
  for (table in tables) {
    expect_same_fit(quietly(pca_fit(table)), reference)
    expect_same_fit(quietly(pca_fit(~., table)), reference)
    expect_equal(predict(reference, table), reference$x, ignore_attr = TRUE)
  }
})

test_that("a CSV file as people save it gives the clean result or names the cause", {
  clean <- c("q1,q2,q3", "1.5,2,3.25", "2.5,4,1.5", "4,3,2.75", "3.5,5,4.5", "5,1,2.25")
  fit_lines <- function(lines, read = read.csv, ...) {
    path <- withr::local_tempfile()
    writeLines(enc2utf8(lines), path, useBytes = TRUE)
    quietly(pca_fit(read(path, check.names = FALSE, row.names = NULL, encoding = "UTF-8", ...)))
  }
  reference <- prcomp(read.csv(text = clean))$sdev
  semicolons <- chartr(",.", ";,", clean)
  titled <- c("Patient survey,,", clean)

  expect_sds(fit_lines(clean), reference)
  expect_sds(fit_lines(c(paste0("\ufeff", clean[1L]), clean[-1L])), reference)
  expect_sds(fit_lines(c(clean[1:3], "", ",,", clean[4:6], ",,")), reference)
  expect_sds(fit_lines(c("\u554f1,\u554f2,\u554f3", clean[-1L])), reference)
  expect_sds(fit_lines(semicolons, read.csv2), reference)
  expect_sds(fit_lines(titled, skip = 1L), reference)
  expect_refusal(fit_lines(titled), "not_numeric", "\"q1\" in row 1")
  expect_refusal(fit_lines(semicolons, sep = ";"), "not_numeric", 'dec = ","')
  expect_refusal(fit_lines(sub(",[0-9]+$", "", semicolons)), "not_numeric", "separator")
  expect_refusal(fit_lines(paste0(clean, ",")), "empty_column", "Column 4")
})
