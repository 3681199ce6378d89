visits <- function(patients = 40L, each = 6L) {
  data <- as.data.frame(correlated_data(patients * each, 4L))
  data$mrn <- rep(sprintf("MRN%04d", seq_len(patients)), each = each)
  rownames(data) <- paste0(data$mrn, "-", seq_len(each))
  data
}

holds_number <- function(object, number) {
  holds_text(object, writeBin(unname(number), raw(), endian = "big"))
}

test_that("without scores, a fit holds no level, count or centre of a group", {
  data <- visits()
  data$age <- data$v1 + seq_len(nrow(data))
  data$first <- as.double(data$mrn == "MRN0001")
  data$rare <- c(1, 2, numeric(nrow(data) - 2L))
  extra <- c("mrn", "age", "first", "rare")
  fit <- pca_fit(data, supplementary = extra, retx = FALSE)
  expect_true(holds_text(pca_fit(data, supplementary = extra), "MRN"))
  expect_false(holds_text(fit, "MRN"))
  expect_null(pca_supplementary(fit)$centers)
  expect_equal(pca_supplementary(fit)$correlations, cor(data["age"], predict(fit, data)))
})

test_that("a plot holds only what it draws", {
  data <- visits()
  fit <- pca_fit(data, supplementary = "mrn")
  robust <- pca_robust(data, rank. = 3, supplementary = "mrn")
  outliers <- pca_outliers(fit, data, 3)
  types <- c("scree", "scores", "loadings", "biplot", "circle", "contributions", "error")
  # The calls are made from a frame that holds the fit, as a user's function would.
  plots <- c(lapply(types, function(type) autoplot(fit, type)), list(
    pca_plot_biplot(fit, group = "mrn", ellipse = TRUE),
    pca_plot_loadings(fit, style = "heatmap"),
    autoplot(pca_rotate(fit, 2), "biplot"),
    autoplot(pca_retain(fit)),
    autoplot(withr::with_seed(1, pca_bootstrap(fit, data, 50)), "loadings"),
    autoplot(outliers, top = 0),
    pca_plot_outlier_map(robust, labels = 0)
  ))
  expect_true(holds_number(fit, fit$x[7L, 3L]))
  for (plot in plots) {
    expect_false(holds_text(plot, "MRN"))
    expect_false(holds_number(plot, fit$x[7L, 3L]))
    expect_false(holds_number(plot, robust$x[7L, 3L]))
  }
})

test_that("a report shows groups only with identifiers", {
  data <- visits(6L)
  data <- data[c(seq_len(nrow(data)), 1:4), ]
  fit <- pca_fit(data, supplementary = "mrn")
  expect_false(holds_text(report_of(fit, data, k = 2L), "MRN"))
  expect_match(report_words(fit, data, k = 2L, identifiers = TRUE), "| MRN0001 |", fixed = TRUE)
})

test_that("a fit without scores holds nothing about single rows", {
  fit_rows <- function(n) {
    data <- as.data.frame(with_gaps(correlated_data(n, 4L), 0.02))
    rownames(data) <- data$id <- paste0("patient", seq_len(n))
    data$site <- c("a", "b")
    outside <- seq_len(n)
    quietly(pca_fit(
      ~ v1 + scale(v2) + I(v3 * outside), data,
      weights = outside, supplementary = c("id", "site", "v4"), retx = FALSE
    ))
  }
  small <- serialize(fit_rows(100L), NULL)
  expect_length(serialize(fit_rows(5000L), NULL), length(small))
  expect_length(grepRaw("patient", small, fixed = TRUE), 0L)
})
