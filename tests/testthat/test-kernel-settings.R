test_that("a kernel matrix past the limit is refused, naming the way out", {
  expect_error(pca_kernel(cbind(seq_len(1e5))), "80 GB.*landmarks", class = "briskpca_error_too_large")
  expect_error(pca_kernel(iris[1:4], memory_limit = 1e-4), class = "briskpca_error_too_large")
  expect_identical(pca_kernel(iris[1:4], memory_limit = 1e-4, landmarks = 20)$kernel$landmarks, 20L)
})

test_that("parameters that are invalid, or that the kernel would ignore, are errors", {
  bad <- list(
    list(kernel = "gauss"), list(gamma = 0), list(gamma = NA), list(degree = 2),
    list(degree = 1.5, kernel = "polynomial"), list(offset = Inf, kernel = "sigmoid"),
    list(gamma = 1, kernel = "linear"), list(landmarks = 0), list(landmarks = 9, kernel = "sigmoid"),
    list(rank. = -1), list(memory_limit = "2"), list(missing = "impute")
  )
  for (arguments in bad) {
    expect_error(
      do.call(pca_kernel, c(list(USArrests), arguments)), names(arguments)[1],
      class = "briskpca_error_argument"
    )
  }
  expect_error(pca_kernel(USArrests, "precomputed"), class = "briskpca_error_kernel_matrix")
})
