test_that("columns of uneven length are refused", {
  columns <- list(a = c(1, 5, 2), b = c(2, 1, 7), short = 1:2)
  data <- structure(columns, class = "data.frame", row.names = 1:3)
  expect_refusal(pca_fit(data), "damaged_data", "short")
  expect_refusal(pca_fit(data, supplementary = "short"), "damaged_data", "short")
})

test_that("a sparse matrix with inconsistent slots is refused", {
  skip_if_not_installed("Matrix")
  x <- Matrix::Matrix(pmax(random_matrix(30, 4L), 0), sparse = TRUE)
  fit <- pca_fit(x)
  damages <- list(
    i = replace(x@i, x@p[2L], 100000000L), i = replace(x@i, 1L, -1L), i = rev(x@i),
    x = 1, p = rev(x@p), p = x@p[-5L], Dim = c(3L, 4L)
  )
  for (j in seq_along(damages)) {
    damaged <- x
    methods::slot(damaged, names(damages)[j]) <- damages[[j]]
    expect_refusal(pca_fit(damaged), "damaged_data", "`x`")
    expect_refusal(predict(fit, damaged), "damaged_data", "`newdata`")
  }
})
