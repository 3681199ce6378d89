report_text <- function(fit, data, ...) {
  skip_if_not(capabilities("png"))
  path <- withr::local_tempfile(fileext = ".html")
  pca_report(fit, data, path, ..., times = 50L)
  page <- paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
  gsub("src=\"data:image/png;base64,[^\"]*\"", "embedded", page)
}

test_that("a report has every part, and links to nothing", {
  data <- airquality[1:4]
  fit <- quietly(pca_fit(data, scale. = TRUE))
  text <- report_text(fit, data, k = 2)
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
  expect_length(gregexpr("<img embedded", text)[[1L]], 6L)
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
  expect_match(report_words(fit, data, identifiers = TRUE), "| patient1 |", fixed = TRUE)
})

test_that("a part that does not apply says why", {
  text <- report_words(pca_cov(Harman23.cor), NULL)
  expect_match(text, "holds no scores")
  expect_match(text, "Kaiser-Meyer-Olkin")
})

test_that("a report neither overwrites a file nor takes other data", {
  skip_if_not(capabilities("png"))
  path <- withr::local_tempfile(lines = "precious", fileext = ".html")
  fit <- pca_fit(cars)
  expect_refusal(pca_report(fit, cars, path), "file_exists")
  expect_refusal(pca_report(fit, cars[1:30, ], path, overwrite = TRUE), "other_data")
  expect_refusal(pca_report(fit, cars, sub("html$", "pdf", path)), "argument", "docx")
  expect_identical(readLines(path), "precious")
  pca_report(fit, cars, path, overwrite = TRUE)
  expect_identical(readLines(path, 1L), "<!DOCTYPE html>")
})

test_that("outliers are counted as observations", {
  tally <- function(...) regmatches(text <- report_words(...), regexpr("\\d+ of \\d+ rows", text))
  counts <- rep(0:4, 10)
  repeated <- USArrests[rep(1:50, counts), ]
  fit <- pca_fit(USArrests, weights = counts, weight_type = "frequency", rank. = 1)
  expect_identical(tally(fit, USArrests), tally(pca_fit(repeated, rank. = 1), repeated))
  expect_match(tally(pca_fit(USArrests, weights = counts), USArrests), "of 40 rows")
})

test_that("a report finds the functions of a formula where it was called", {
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
  text <- expect_silent(report_words(fit, x))
  expect_no_match(text, "rows exceed|Outliers were judged")
})

test_that("the methods and the table name uncentred loadings alike", {
  text <- report_words(pca_fit(cars, center = FALSE), cars)
  expect_match(text, "Tabled loadings are cosines")
  expect_no_match(text, "oadings are correlations")
})

test_that("a Word file is well formed, and users' text stays text in it", {
  skip_if_not_installed("xml2")
  skip_if_not(capabilities("png"))
  data <- stats::setNames(cars, c("</w:t><w:br/>%s & \"a\"", "b\u0001\u00e9"))
  path <- withr::local_tempfile(fileext = ".docx")
  stream <- withr::with_seed(1L, {
    pca_report(pca_fit(data), data, path, title = "<b>%d</b>", times = 50L)
    runif(1L)
  })
  expect_identical(stream, withr::with_seed(1L, runif(1L)))
  files <- utils::unzip(path, exdir = withr::local_tempdir())
  parts <- lapply(rlang::set_names(files[!endsWith(files, "png")], basename), xml2::read_xml)
  text <- xml2::xml_text(xml2::xml_find_all(parts$document.xml, "//w:t"))
  expect_true(all(c("<b>%d</b>", names(data)[1L], "b \u00e9", "Methods") %in% text))
  shown <- xml2::xml_attr(xml2::xml_find_all(parts$document.xml, "//a:blip"), "embed")
  expect_setequal(shown, basename(files[endsWith(files, "png")]))
  expect_true(all(shown %in% xml2::xml_attr(xml2::xml_children(parts$document.xml.rels), "Id")))
})

test_that("the report says which rule it followed, and every part follows k", {
  x <- indicator_data(200L, 3L)
  fit <- pca_fit(x, scale. = TRUE)
  expect_match(report_words(fit, x), "components, 3, follows parallel analysis")
  blocks <- report_of(fit, x, k = 2L)
  scree <- Find(function(block) grepl("Scree plot", block$text), blocks)$plot
  expect_identical(sum(scree$data$status == "Kept"), 2L)
  expect_false("PC3" %in% unlist(lapply(blocks, function(block) colnames(block$cells))))
  marks <- five_subjects[-1L]
  expect_match(report_words(pca_power(marks, cutoff = 0.8), marks), "The 80% rule keeps 2")
})

test_that("a questionnaire's report has its scales and groups, and states its methods", {
  data <- as.data.frame(pmin(pmax(round(indicator_data(120L, 2L, 3L)), -2), 2))
  data <- cbind(data, id = rep(1:60, 2L), wave = rep(c("first", "second"), each = 60L))
  fit <- pca_fit(data, scale. = TRUE, cluster = "id", supplementary = "wave")
  rotated <- pca_rotate(fit, 2, "promax")
  comparison <- withr::with_seed(1L, pca_compare(rotated, data, "wave", 50L))
  text <- report_words(rotated, data, comparison = comparison)
  expected <- c(
    "same id form a cluster", "oblique Promax rotation of power 4", "Cronbach's alpha",
    "first (n = 60)", "were screened", sprintf("%.2f", sd(data$v1)),
    sprintf("| wave | %.2f", summary(lm(rotated$x[, 1L] ~ data$wave))$r.squared)
  )
  for (part in expected) expect_match(text, part, fixed = TRUE)
  expect_no_match(text, "Not available")
  path <- withr::local_tempfile(fileext = ".html")
  expect_refusal(pca_report(fit, data, path, comparison = comparison), "argument", "another fit")
  expect_refusal(report_rows(pca_robust(data[1:6], rank. = 2), data[1:6] + 1), "other_data")

  skip_if_not_installed("survey")
  design <- survey::svydesign(~id, weights = ~ I(1 + id %% 2), data = data)
  text <- report_words(pca_fit(~ v1 + v2 + v3, design), design)
  expect_match(text, "survey design with clusters")
})

test_that("a report of imputations pools what it can, and says what it cannot", {
  x <- as.data.frame(indicator_data(60L, 2L, 3L))
  long <- cbind(rbind(x, transform(x, v1 = v1 + v2)), .imp = rep(1:2, each = 60L), .id = 1:60)
  fit <- pca_rotate(pca_fit(long, scale. = TRUE), 2)
  text <- report_words(fit, long)
  expect_match(text, "means over 2 imputations")
  expect_no_match(text, "Descriptive")
  expect_refusal(pca_scales(fit, long), "imputations", "impute")
  expect_refusal(pca_compare(fit, long, rep(1:2, 30L)), "imputations", "impute")
})

test_that("a mixed fit has a report, and no scales or comparison", {
  fit <- pca_mixed(iris, rank. = 2)
  text <- report_words(fit, iris)
  expect_match(text, "versicolor")
  expect_match(text, sprintf("%.6g", coef(fit)[nrow(coef(fit)), 1L]), fixed = TRUE)
  expect_no_match(text, "not numeric|no order")
  expect_refusal(pca_scales(fit, iris), "unsupported")
  expect_refusal(pca_compare(fit, iris, rep(1:2, 75L)), "unsupported")
})
