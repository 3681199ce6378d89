# The fixture holds analyses of pca_fit(USArrests, scale. = TRUE) in format version 1.
saved <- readRDS(test_path("fixtures", "analyses-v1.rds"))

test_that("analyses saved in version 1 still open", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_within(predict(saved$rotated, USArrests), pca_rotate(fit, 2, "promax")$x, 1e-9)
  expect_within(
    predict(saved$spearman, USArrests),
    pca_fit(USArrests, correlation = "spearman")$x,
    1e-9
  )
  expect_equal(as.data.frame(saved$table), as.data.frame(pca_table(fit)))
  for (result in saved) {
    expect_output(print(result), "Murder|PC1|Kaiser|limits")
  }
  for (result in saved[c("rotated", "retention", "bootstrap", "outliers")]) {
    expect_s3_class(autoplot(result), "ggplot")
  }
})

test_that("a newer format is refused", {
  for (result in saved) {
    if (is.data.frame(result)) {
      attr(result, "format_version") <- 99L
    } else {
      result$format_version <- 99L
    }
    expect_refusal(print(result), "newer_format")
  }
})
