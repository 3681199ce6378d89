test_that("a kernel matrix past the limit is refused, naming the way out", {
  expect_refusal(pca_kernel(cbind(seq_len(1e5))), "too_large", "80 GB.*landmarks")
  expect_refusal(pca_kernel(iris[1:4], memory_limit = 1e-4), "too_large")
  expect_identical(pca_kernel(iris[1:4], memory_limit = 1e-4, landmarks = 20)$kernel$landmarks, 20L)
})

test_that("parameters that are invalid, or that the kernel would ignore, are errors", {
  bad <- list(
    list(kernel = "gauss"), list(gamma = 0), list(gamma = NA), list(degree = 2),
    list(degree = 1.5, kernel = "polynomial"), list(offset = Inf, kernel = "sigmoid"),
    list(gamma = 1, kernel = "linear"), list(landmarks = 0),
    list(landmarks = 9, kernel = "sigmoid"),
    list(rank. = -1), list(memory_limit = "2"), list(missing = "impute")
  )
  for (arguments in bad) {
    culprit <- names(arguments)[1]
    expect_refusal(do.call(pca_kernel, c(list(USArrests), arguments)), "argument", culprit)
  }
  expect_refusal(pca_kernel(USArrests, "precomputed"), "kernel_matrix")
})
