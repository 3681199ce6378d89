test_that("a summary holds the count, means and covariances of base R", {
  sums <- pca_moments(USArrests)$sums
  expect_identical(sums$rows, 50)
  expect_equal(sums$mean, unname(colMeans(USArrests)), tolerance = 1e-14)
  expect_equal(
    sums$correlation * outer(sums$spread, sums$spread) / 49,
    unname(cov(USArrests)), tolerance = 1e-14
  )
})

test_that("a summary stores no value of a row, and no row name", {
  x <- piece_data()
  rownames(x) <- paste0("patient", seq_len(nrow(x)))
  moments <- pca_moments(x)
  expect_false(any(unlist(moments$sums) %in% unlist(x)))
  expect_false(any(grepl("patient", deparse(moments))))
})

test_that("print() shows n, and warns of very few rows", {
  expect_output(print(pca_moments(USArrests)), "4 variables, n = 50")
  expect_output(print(pca_moments(USArrests[1:2, ])), "n = 2.*may be recovered")
  heavy <- pca_moments(USArrests[1:2, ], weights = c(500, 500), weight_type = "frequency")
  expect_output(print(heavy), "n = 1,000, frequency weights on 2 rows.*may be recovered")
})

test_that("incomplete rows are counted, even when a batch has no other", {
  x <- airquality[1:4]
  expect_message(pca_moments(x), "Omitted 42 of 153", class = "briskpca_message_missing")
  fit <- pca_fit(suppressMessages(streamed_moments(x, c(4L, 2L, 147L))))
  reference <- suppressMessages(pca_fit(x))
  expect_fit_of_rows(fit, reference)
  expect_equal(fit$gaps, reference$gaps)
})

test_that("sparse and dense batches give the same summary", {
  skip_if_not_installed("Matrix")
  x <- as.matrix(piece_data())
  x[x < 12] <- 0
  sparse <- pca_moments(Matrix::Matrix(x, sparse = TRUE))
  expect_fit_of_rows(pca_fit(sparse), pca_fit(x))
})

test_that("bad input is refused with its cause", {
  expect_error(pca_fit(pca_moments(iris)), "`Species`", class = "briskpca_error_not_numeric")
  expect_error(pca_moments(cbind(a = c(1, Inf))), "`a`", class = "briskpca_error_infinite")
  expect_error(pca_moments(airquality, missing = "fail"), class = "briskpca_error_missing")
  expect_error(pca_moments(cars, missing = "impute"), class = "briskpca_error_argument")
  expect_error(pca_moments(cars, weights = 1:3), class = "briskpca_error_weights")
  expect_error(pca_moments(cars, weights = rep(-1, 50)), class = "briskpca_error_weights")
  expect_error(pca_moments(cars[0]), class = "briskpca_error_no_columns")
})

test_that("a damaged or newer summary is refused", {
  damaged <- newer <- pca_moments(cars)
  damaged$sums$mean <- 1
  newer$format_version <- 99L
  expect_error(pca_fit(damaged), class = "briskpca_error_damaged_moments")
  expect_error(pca_merge(newer, newer), class = "briskpca_error_newer_format")
})

test_that("a summary saved in format 1 resumes", {
  # The fixture is pca_moments(USArrests[1:20, ]).
  saved <- readRDS(test_path("fixtures", "moments-v1.rds"))
  expect_identical(saved$format_version, 1L)
  fit <- pca_fit(pca_merge(saved, pca_moments(USArrests[21:50, ])))
  expect_accurate_sdev(fit$sdev, prcomp(USArrests)$sdev)
})
