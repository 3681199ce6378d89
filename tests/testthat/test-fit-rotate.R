test_that("varimax, quartimax and oblimin agree with GPArotation", {
  skip_if_not_installed("GPArotation")
  fit <- bfi_fit(rank. = 5)
  for (method in c("varimax", "quartimax", "oblimin")) {
    for (normalize in c(TRUE, FALSE)) {
      rotated <- pca_rotate(fit, method = method, normalize = normalize)
      peer <- getExportedValue("GPArotation", if (method == "oblimin") "GPFoblq" else "GPForth")
      expected <- peer(
        pca_loadings(fit, "scaled"),
        normalize = normalize,
        eps = 5e-7,
        maxit = 5000,
        method = method
      )
      expect_within(rotated$loadings, aligned_to(expected$loadings, rotated$loadings), 1e-6)
    }
  }
})

test_that("many components reach an optimum that no other search improves", {
  fit <- pca_fit(correlated_data(200, 60), scale. = TRUE, rank. = 12)
  found <- pca_rotate(fit)
  expect_within(crossprod(found$rotmat), diag(12), 1e-12)
  expect_within(stats::varimax(found$loadings, eps = 1e-15)$rotmat, diag(12), 1e-8)
  criterion <- function(l) sum(apply(l^2 / rowSums(l^2), 2L, var))
  reference <- stats::varimax(pca_loadings(fit, "scaled"), eps = 1e-12)$loadings
  expect_gte(criterion(found$loadings), criterion(unclass(reference)) - 1e-12)
})

test_that("varimax agrees with psych, in order, sign and scores", {
  skip_if_not_installed("psych")
  expected <- psych::principal(na.omit(bfi_items()), 5, eps = 1e-14)
  rotated <- pca_rotate(bfi_fit(), 5)
  expect_within(rotated$loadings, unclass(expected$loadings), 1e-5)
  expect_within(rotated$communalities, expected$communality, 1e-10)
  expect_within(na.omit(rotated$x), expected$scores, 1e-4)
})

test_that("promax follows SPSS by default, and stats on request", {
  fit <- pca_fit(mtcars, scale. = TRUE, rank. = 3)
  varimax <- unclass(stats::varimax(pca_loadings(fit, "scaled"), eps = 1e-15)$loadings)
  normalized <- varimax / sqrt(rowSums(varimax^2))
  map <- qr.solve(varimax, sign(normalized) * normalized^4)
  expected <- varimax %*% map %*% diag(sqrt(diag(solve(crossprod(map)))))
  found <- pca_rotate(fit, method = "promax")$loadings
  expect_within(found, aligned_to(expected, found), 1e-6)
  found <- pca_rotate(fit, method = "promax_stats")$loadings
  expect_within(found, aligned_to(stats::promax(varimax)$loadings, found), 1e-6)
})

test_that("every method keeps the identities between its parts", {
  x <- as.matrix(mtcars)
  weights <- rep(1:4, 8)
  fit <- pca_fit(x, weights = weights, weight_type = "frequency", scale. = apply(x, 2L, mad) + 1)
  z <- scale(x, fit$center, fit$scale)[rep(1:32, weights), ]
  for (method in c("varimax", "quartimax", "promax", "promax_stats", "oblimin")) {
    rotated <- pca_rotate(fit, 3, method)
    scores <- rotated$x[rep(1:32, weights), ]
    expect_within(cov(scores), rotated$phi, 1e-9)
    expect_within(diag(rotated$phi), rep(1, 3), 1e-12)
    expect_within(cov(z, scores), rotated$structure, 1e-9)
    expect_within(rowSums(rotated$loadings * rotated$structure), rotated$communalities, 1e-9)
    expect_within(rotated$cumulative[[3]], fit$cumulative[[3]], 1e-12)
    expect_true(all(diff(rotated$variance) < 0) && all(colSums(rotated$loadings) > 0))
    expect_within(predict(rotated, mtcars[11:1]), rotated$x, 1e-10)
    expect_within(cbind(1, x) %*% coef(rotated), rotated$x, 1e-10)
  }
})

test_that("rotated scores of a Spearman fit have variance 1", {
  rotated <- pca_rotate(pca_fit(mtcars, correlation = "spearman"), 2, "oblimin")
  expect_within(diag(cov(rotated$x)), c(1, 1), 1e-12)
})

test_that("matrices, single components and extreme units rotate", {
  fit <- pca_fit(USArrests, rank. = 2)
  expected <- pca_rotate(fit, method = "oblimin")
  from_matrix <- pca_rotate(pca_loadings(fit, "scaled"), method = "oblimin")
  expect_identical(from_matrix$loadings, expected$loadings)
  expect_output(print(from_matrix), "Oblimin rotation of 2 components")
  expect_refusal(predict(from_matrix, USArrests), "no_scores")
  expect_within(pca_rotate(fit, 1, "promax")$loadings, pca_loadings(fit, "scaled")[, 1L], 1e-10)
  expect_within(pca_rotate(pca_fit(USArrests * 1e-170), 2, "oblimin")$x, expected$x, 1e-6)
  # These axes are a stationary point of the criterion, but its minimum.
  expect_within(
    sort(abs(pca_rotate(rbind(c(1, 1), c(1, -1)))$loadings)),
    sqrt(c(0, 0, 2, 2)),
    1e-12
  )
})

test_that("bad requests are refused", {
  fit <- pca_fit(transform(USArrests, total = Murder + Rape))
  expect_refusal(pca_rotate(fit), "argument", "pca_retain")
  expect_refusal(pca_rotate(fit, 5), "argument", "from 1 to 4")
  expect_refusal(pca_rotate(fit, 2, "geomin"), "argument", "oblimin")
  expect_refusal(pca_rotate(matrix(1, 4, 2)), "singular")
  expect_refusal(pca_rotate(matrix(NA_real_, 4, 2)), "argument")
})

test_that("oblique axes that merge, or have a negative variance, are reported", {
  class <- "briskpca_warning_degenerate_rotation"
  expect_warning(pca_rotate(pca_fit(mtcars), 4, "promax"), "scale.", class = class)
  expect_warning(pca_rotate(pca_fit(state.x77), 2, "oblimin"), class = class)
  expect_silent(pca_rotate(pca_fit(mtcars, scale. = TRUE), 3, "promax"))
})
