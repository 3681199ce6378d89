skip_if_not_installed("dbplyr")
skip_if_not_installed("RSQLite")

test_that("columns are matched by name, or by position if the fit has none", {
  fit <- pca_fit(~ speed + dist, cars)
  scores <- dplyr::collect(predict(fit, dbplyr::memdb_frame(!!!cars[2:1])))
  expect_equal(scores$PC2, unname(fit$x[, 2L]), tolerance = 1e-12)
  unnamed <- pca_fit(unname(as.matrix(cars)))
  scores <- dplyr::collect(predict(unnamed, dbplyr::memdb_frame(!!!cars)))
  expect_equal(scores$PC2, unnamed$x[, 2L], tolerance = 1e-12)
  expect_error(predict(unnamed, dbplyr::memdb_frame(a = 1)), class = "briskpca_error_column_count")
})

test_that("a table that cannot be scored says why", {
  fit <- pca_fit(cars)
  expect_error(
    predict(fit, dbplyr::memdb_frame(speed = 1)), "`dist`", class = "briskpca_error_absent_column"
  )
  expect_error(
    predict(fit, dbplyr::memdb_frame(speed = 1, dist = "2")), class = "briskpca_error_not_numeric"
  )
  table <- dbplyr::memdb_frame(speed = 1, dist = 2, PC1 = 3)
  expect_error(predict(fit, table), "`PC1`", class = "briskpca_error_duplicate_names")
  expect_error(predict(fit, table, missing = "impute"), class = "briskpca_error_argument")
  expect_error(predict(pca_fit(cars, missing = "impute"), table), class = "briskpca_error_argument")
})

test_that("SQLite scores a computed ordinal item, and no old column hides a score", {
  items <- data.frame(a = c(1, 3, 2, 5, 4, 6), q = c(1L, 2L, 3L, 4L, 5L, 3L))
  fit <- pca_fit(transform(items, q = ordered(q)))
  scores <- dplyr::collect(predict(fit, dplyr::mutate(dbplyr::memdb_frame(!!!items), q = 6L - q)))
  expect_equal(scores$PC1, predict(fit, transform(items, q = 6L - q))[, 1L])
  expect_refusal(predict(fit, dbplyr::memdb_frame(!!!items, pc1 = 1)), "duplicate_names", "pc1")
})
