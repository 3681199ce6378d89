test_that("the matrices follow their definitions, in the units of correlations", {
  fit <- pca_fit(attitude)
  expect_within(pca_matrix(fit), cor(attitude), 1e-12)
  image <- `diag<-`(cov2cor(solve(cor(attitude))), pca_adequacy(fit)$msa)
  expect_within(pca_matrix(fit, "anti_image"), image, 1e-10)
  reproduced <- tcrossprod(cor(attitude, fit$x[, 1:2]))
  expect_within(pca_matrix(fit, "reproduced", k = 2), reproduced, 1e-12)

  rotated <- pca_rotate(pca_fit(attitude, rank. = 2), method = "promax")
  expect_within(pca_matrix(rotated, "residual", attitude), cor(attitude) - reproduced, 1e-12)
  expect_identical(colnames(pca_matrix(rotated, "reproduced")), names(attitude))
  expect_refusal(pca_matrix(rotated), "truncated")
  expect_refusal(pca_matrix(fit, "partial"), "argument", "anti_image")
})

test_that("the minimum average partial equals psych's", {
  items <- na.omit(bfi_items())
  expected <- psych::vss(items, n = 8L, rotate = "none", fm = "pc", plot = FALSE)$map
  found <- pca_retain(pca_fit(items), "map")
  expect_within(found$evidence$map[1:8], expected, 1e-12)
  expect_identical(found$k, 5L)
  expect_identical(pca_retain(pca_fit(items, rank. = 2), "map", data = items)$k, 5L)
  expect_false("map" %in% suppressWarnings(pca_retain(pca_fit(items, rank. = 2), "all"))$rule)
})

test_that("it finds a known number, none in noise, and stops on a singular matrix", {
  expect_identical(pca_retain(pca_fit(indicator_data(300L, 3L)), "map")$k, 3L)
  expect_identical(pca_retain(pca_fit(random_matrix(300L, 12L)), "map")$k, 0L)
  wide <- indicator_data(40L, 2L, 30L)
  # Forty centred rows have 39 components, and nothing is left after the last.
  averages <- pca_retain(pca_fit(wide), "map", data = wide)$evidence$map
  expect_identical(is.finite(averages[c(1:30, 39:40)]), rep(c(TRUE, FALSE), c(30L, 2L)))
})
