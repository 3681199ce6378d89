test_that("every option and solver gives the fit of the rows", {
  x <- piece_data()
  moments <- streamed_moments(x, c(100L, 200L))
  choices <- list(
    list(scale. = TRUE), list(center = FALSE), list(center = FALSE, scale. = TRUE),
    list(center = 1:5, scale. = 5:1), list(divisor = "n"), list(rank. = 2), list(cutoff = 0.8),
    list(tol = 0.5), list(solver = "svd"), list(solver = "eigen")
  )
  for (choice in choices) {
    expect_fit_of_rows(
      do.call(pca_fit, c(list(moments), choice)), do.call(pca_fit, c(list(x), choice))
    )
  }
  for (solver in c("power", "lanczos", "randomized")) {
    fit <- pca_fit(moments, rank. = 2, solver = solver)
    expect_identical(fit$solver, solver)
    expect_accurate_sdev(fit$sdev[1:2], prcomp(x)$sdev[1:2])
  }
  expect_equal(predict(pca_fit(moments), x), pca_fit(x)$x, tolerance = 1e-10)
})

test_that("columns in very different units need no second pass", {
  x <- piece_data() * rep(10^c(6, -3, 0, 3, -6), each = 300L)
  expect_no_warning(fit <- pca_fit(streamed_moments(x, c(100L, 200L))))
  expect_accurate_sdev(fit$sdev, prcomp(x)$sdev)
  expect_accurate_sdev(pca_fit(pca_moments(state.x77))$sdev, prcomp(state.x77)$sdev)
})

test_that("components that moments cannot resolve are named and left out", {
  graded <- graded_data(1e10)
  moments <- pca_moments(graded$x)
  expect_warning(
    fit <- pca_fit(moments), "PC3, PC4, PC5 and PC6", class = "briskpca_warning_withheld"
  )
  expect_identical(fit$details$withheld, 3:6)
  expect_identical(colnames(fit$rotation), c("PC1", "PC2"))
  expect_accurate_sdev(fit$sdev[1:2], graded$sdev[1:2])
  expect_identical(fit$sdev[3:6], rep(NA_real_, 4L))
  expect_identical(fit$rank, NA_integer_)
  expect_no_warning(truncated <- pca_fit(moments, rank. = 2))
  expect_identical(is.na(truncated$sdev), is.na(fit$sdev))
  expect_warning(pca_fit(pca_moments(cbind(cars, total = rowSums(cars)))), "PC3 cannot")
})

test_that("a hidden component is not replaced by a smaller one", {
  for (n in 3:12) {
    x <- graded_data(1e10, n, 2L)$x
    for (extra in list(3, 1e-13 * sin(seq_len(n)))) {
      expect_warning(fit <- pca_fit(pca_moments(cbind(x, extra))), "PC2 and PC3")
      expect_identical(is.na(fit$sdev), c(FALSE, TRUE, TRUE))
    }
  }
  expect_warning(pca_fit(pca_moments(x), tol = 1e-11), class = "briskpca_warning_withheld")
})

test_that("components that are zero by construction are given", {
  wide <- piece_data(3L)
  expect_no_warning(fit <- pca_fit(streamed_moments(wide, c(1L, 2L))))
  expect_equal(fit$sdev, prcomp(wide)$sdev, tolerance = 1e-12)
  expect_identical(fit$rank, 2L)
  constant <- cbind(cars, one = 0.1)
  expect_no_warning(fit <- pca_fit(streamed_moments(constant, c(20L, 30L))))
  expect_equal(fit$sdev, c(prcomp(cars)$sdev, 0), tolerance = 1e-12)
  expect_equal(pca_fit(pca_moments(cars[1L]))$sdev, sd(cars$speed), tolerance = 1e-14)
})

test_that("a summary that cannot be fitted says why", {
  constant <- pca_moments(cbind(cars, same = c(0.3, 0.1 + 0.2)))
  expect_error(pca_fit(constant, scale. = TRUE), "`same`", class = "briskpca_error_constant")
  expect_error(pca_fit(pca_moments(cars[1L, ])), class = "briskpca_error_too_few_rows")
  expect_error(pca_fit(pca_moments(cars[0L, ])), class = "briskpca_error_too_few_rows")
  empty <- suppressMessages(pca_moments(cbind(cars, blank = NA)))
  expect_error(pca_fit(empty), "`blank`", class = "briskpca_error_empty_column")
  expect_error(pca_fit(constant, retx = TRUE), class = "briskpca_error_no_scores")
  expect_error(pca_fit(constant, weights = 1), class = "briskpca_error_argument")
})

test_that("the fit does not depend on the number of threads", {
  x <- piece_data(2e5)
  expect_identical(pca_moments(x, threads = 1), pca_moments(x, threads = 2))
})
