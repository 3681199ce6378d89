# Every element, where expect_equal() would judge the mean difference.
expect_within <- function(actual, expected, tolerance, ...) {
  testthat::expect_false(all(is.na(actual)), ...)
  testthat::expect_identical(as.vector(is.na(actual)), as.vector(is.na(expected)), ...)
  testthat::expect_lte(max(abs(actual - expected) / tolerance, na.rm = TRUE), 1, ...)
}

expect_printed <- function(actual, published, digits) {
  expect_within(actual, published, 0.5 * 10^-digits)
}

expect_refusal <- function(code, cause, pattern = NULL, ...) {
  class <- paste0("briskpca_error_", cause)
  error <- testthat::expect_error(code, pattern, class = class, ...)
  testthat::expect_s3_class(error, "briskpca_error")
}

# The accuracy rule.
expect_sds <- function(fit, truth, ...) {
  allowed <- truth * pmax(1e-10, 10 * .Machine$double.eps * truth[1L] / truth)
  expect_within(fit$sdev[seq_along(truth)], truth, allowed, ...)
}

# prcomp's result with each column turned to a positive sum.
oriented <- function(reference) {
  signs <- sign(colSums(reference$rotation))
  reference$rotation <- sweep(reference$rotation, 2L, signs, `*`)
  reference$x <- sweep(reference$x, 2L, signs, `*`)
  reference
}

expect_like_prcomp <- function(fit, reference, ...) {
  reference <- oriented(reference)
  testthat::expect_identical(dim(fit$rotation), dim(reference$rotation), ...)
  testthat::expect_length(fit$sdev, length(reference$sdev))
  real <- which(reference$sdev[seq_len(ncol(fit$rotation))] > 1e-10 * reference$sdev[1L])
  expect_sds(fit, reference$sdev[real], ...)
  expect_within(fit$rotation[, real], reference$rotation[, real], 1e-6, ...)
  expect_within(fit$x[, real], reference$x[, real], 1e-6 * max(abs(reference$x)), ...)
  expect_within(fit$contribution[real], prop.table(reference$sdev^2)[real], 1e-10, ...)
  expect_within(crossprod(fit$rotation), diag(ncol(fit$rotation)), 1e-10, ...)
}

expect_same_fit <- function(fit, reference, tolerance = 1e-9) {
  for (field in c("sdev", "rotation", "x", "intercept", "contribution", "n")) {
    testthat::expect_equal(
      fit[[field]],
      reference[[field]],
      tolerance = tolerance,
      ignore_attr = TRUE,
      label = field
    )
  }
}

# The one eigenvalue of a single variable is its variance. 4,000 draws give its standard error to
# about 1%, and the rest of the tolerance is what linearisation misses.
expect_design_error <- function(design, formula = ~a) {
  fit <- pca_fit(formula, design)
  squares <- fit$x[, 1L, drop = FALSE]^2 * fit$n / (fit$n - 1)
  expected <- as.vector(survey::SE(survey::svymean(squares, design)))
  found <- pca_bootstrap(fit, design, 4000L)$eigenvalues$std.error
  testthat::expect_equal(found / expected, 1, tolerance = 0.1)
}

holds_text <- function(object, text) {
  length(grepRaw(text, serialize(object, NULL), fixed = TRUE)) > 0L
}
