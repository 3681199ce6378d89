report_text <- function(fit, data, ...) {
  skip_if_not_installed("htmltools")
  skip_if_not(capabilities("png"))
  path <- withr::local_tempfile(fileext = ".html")
  pca_report(fit, data, path, ...)
  page <- paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
  gsub("src=\"data:image/png;base64,[^\"]*\"", "embedded", page)
}

test_that("a report has every part, and links to nothing", {
  data <- airquality[1:4]
  fit <- quietly(pca_fit(data, scale. = TRUE))
  text <- report_text(fit, data)
  share <- sprintf("%.1f%%", 100 * prop.table(prcomp(na.omit(data), scale. = TRUE)$sdev^2)[1L])
  expected <- c(
    "n = 111",
    "42 rows",
    "Kaiser-Meyer-Olkin",
    share,
    pca_formula(fit)[[1L]],
    "of 111 rows exceed",
    "divisor n-1"
  )
  for (part in expected) expect_match(text, part, fixed = TRUE)
  expect_length(gregexpr("<img embedded", text)[[1L]], 5L)
  expect_false(grepl("src=|href=|<script|Not available", text))
})

test_that("names stay text, and rows stay anonymous unless asked", {
  data <- as.data.frame(correlated_data(60, 4L))
  data[1L, 1L] <- 40
  names(data)[1:3] <- c("<script>alert(1)</script>", "`r stop()` **bold**", "\u8eab\u9577")
  rownames(data) <- data$id <- paste0("patient", 1:60)
  fit <- pca_fit(data, scale. = TRUE, supplementary = "id")
  text <- report_text(fit, data, title = "<b>A & B</b>")
  expect_false(grepl("<script|<b>|patient", text))
  for (part in c("&lt;script&gt;alert(1)", "`r stop()` **bold**", "\u8eab\u9577", "A &amp; B")) {
    expect_match(text, part, fixed = TRUE)
  }
  expect_match(report_text(fit, data, identifiers = TRUE), "<td>patient1</td>", fixed = TRUE)
})

test_that("a part that does not apply says why", {
  text <- report_text(pca_cov(Harman23.cor), NULL)
  expect_match(text, "holds no scores")
  expect_match(text, "Kaiser-Meyer-Olkin")
})

test_that("a report neither overwrites a file nor takes other data", {
  skip_if_not_installed("htmltools")
  skip_if_not(capabilities("png"))
  path <- withr::local_tempfile(lines = "precious")
  fit <- pca_fit(cars)
  expect_refusal(pca_report(fit, cars, path), "file_exists")
  expect_refusal(pca_report(fit, cars[1:30, ], path, overwrite = TRUE), "other_data")
  expect_identical(readLines(path), "precious")
  pca_report(fit, cars, path, overwrite = TRUE)
  expect_identical(readLines(path, 1L), "<!DOCTYPE html>")
})

test_that("outliers are counted as observations", {
  tally <- function(...) regmatches(text <- report_text(...), regexpr("\\d+ of \\d+ rows", text))
  counts <- rep(0:4, 10)
  repeated <- USArrests[rep(1:50, counts), ]
  fit <- pca_fit(USArrests, weights = counts, weight_type = "frequency", rank. = 1)
  expect_identical(tally(fit, USArrests), tally(pca_fit(repeated, rank. = 1), repeated))
  expect_match(tally(pca_fit(USArrests, weights = counts), USArrests), "of 40 rows")
})

test_that("a report finds the functions of a formula where it was called", {
  skip_if_not_installed("htmltools")
  skip_if_not(capabilities("png"))
  squash <- function(x) log(x)
  fit <- pca_fit(~ squash(Murder) + squash(Assault) + Rape, USArrests, scale. = TRUE, rank. = 2)
  path <- pca_report(fit, USArrests, withr::local_tempfile(fileext = ".html"))
  expect_no_match(paste(readLines(path), collapse = ""), "Not available", fixed = TRUE)
})

test_that("a fit with no complete row says why it has no scores", {
  x <- correlated_data(60, 4L)
  x[cbind(1:60, 1:4)] <- NA
  fit <- quietly(pca_fit(x, missing = "pairwise"))
  expect_refusal(pca_plot_biplot(fit), "no_scores", "impute")
  text <- expect_silent(report_text(fit, x))
  expect_no_match(text, "rows exceed|Outliers are judged")
})

test_that("the methods and the table name uncentred loadings alike", {
  text <- report_text(pca_fit(cars, center = FALSE), cars)
  expect_match(text, "Tabled loadings are cosines")
  expect_no_match(text, "oadings are correlations")
})
