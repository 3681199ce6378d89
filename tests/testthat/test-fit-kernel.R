flowers <- as.matrix(iris[1:4])

rings <- function(n) {
  angle <- runif(n, 0, 2 * pi)
  outer <- seq_len(n) %% 2 == 0
  radius <- 0.3 + 0.7 * outer
  list(x = radius * cbind(cos(angle), sin(angle)) + rnorm(2 * n, sd = 0.04), outer = outer)
}

separates <- function(score, group) {
  max(score[group]) < min(score[!group]) || max(score[!group]) < min(score[group])
}

centered_eigen <- function(gram) {
  centered <- scale(t(scale(gram, scale = FALSE)), scale = FALSE)
  eigen(centered / (nrow(gram) - 1), symmetric = TRUE)
}

test_that("one RBF component separates rings that no linear one does", {
  withr::local_seed(1)
  data <- rings(400)
  fresh <- rings(100)
  expect_false(any(apply(pca_fit(data$x)$x, 2, separates, data$outer)))
  for (landmarks in list(NULL, 60)) {
    fit <- pca_kernel(data$x, gamma = 4, rank. = 2, landmarks = landmarks)
    expect_true(separates(c(fit$x[, 1], predict(fit, fresh$x)[, 1]), c(data$outer, fresh$outer)))
  }
})

test_that("fits and predictions agree with kernlab", {
  skip_if_not_installed("kernlab")
  train <- flowers[c(TRUE, FALSE), ]
  fresh <- flowers[c(FALSE, TRUE), ]
  # kernlab::tanhdot() fails on new rows.
  sigmoid <- structure(function(x, y) tanh(0.01 * sum(x * y) - 0.5), class = "kernel")
  cases <- list(
    list(kernlab::rbfdot(0.2), "rbf", gamma = 0.2),
    list(kernlab::polydot(2, 0.5, 3), "polynomial", gamma = 0.5, degree = 2, offset = 3),
    list(sigmoid, "sigmoid", gamma = 0.01, offset = -0.5)
  )
  for (case in cases) {
    peer <- kernlab::kpca(train, kernel = case[[1]], features = 3, th = 1e-12)
    fit <- suppressWarnings(do.call(pca_kernel, c(list(train), case[-1], rank. = 3)))
    # kernlab divides variances by n, and multiplies scores by its root.
    expect_equal(unname(fit$eigenvalues) * 74 / 75, unname(kernlab::eig(peer)), tolerance = 1e-10)
    theirs <- kernlab::predict(peer, fresh) / sqrt(75)
    expect_equal(signs_as_in(predict(fit, fresh), theirs), unname(theirs), tolerance = 1e-8)
  }
})

test_that("the linear kernel is ordinary PCA, signs included", {
  plain <- pca_fit(USArrests, scale. = TRUE)
  for (landmarks in list(NULL, 10)) {
    fit <- pca_kernel(USArrests, "linear", scale. = TRUE, landmarks = landmarks)
    expect_equal(fit$x, plain$x, tolerance = 1e-10)
    expect_equal(fit$contribution, plain$contribution, tolerance = 1e-10)
  }
  expect_equal(pca_kernel(flowers * 1e-170, "linear")$x * 1e170, pca_fit(flowers)$x)
  expect_message(pca_kernel(flowers, "linear", rank. = 6), "Kept 4 of the 6")
})

test_that("a large fit matches the eigenvectors of the centred matrix", {
  withr::local_seed(2)
  x <- planted_rows(701, 7, c(3, 2, 1), 0.5)
  fit <- pca_kernel(x, gamma = 0.05, rank. = 3)
  exact <- centered_eigen(exp(-0.05 * as.matrix(dist(x))^2))
  scores <- exact$vectors[, 1:3] %*% diag(sqrt(700 * exact$values[1:3]))
  expect_equal(unname(fit$contribution), exact$values[1:3] / sum(exact$values), tolerance = 1e-10)
  expect_equal(signs_as_in(fit$x, scores), scores, tolerance = 1e-7)
  expect_identical(predict(fit, x), fit$x)
})

test_that("the exponential is right to rounding on every instruction set", {
  fit <- pca_kernel(c(-1, 1), gamma = 1)
  x <- seq(-8, 8, length.out = 1001)
  expected <- (exp(-(x + 1)^2) - exp(-(x - 1)^2)) / sqrt(2 - 2 * exp(-4))
  for (set in cpp_kernel_names()) {
    withr::local_options(briskpca.kernel = set)
    expect_equal(predict(fit, cbind(x))[, 1], expected, tolerance = 1e-14)
  }
})

test_that("distances do not cancel between clusters that lie far apart", {
  x <- flowers + 1e7 * (iris$Species == "setosa")
  exact <- centered_eigen(exp(-as.matrix(dist(x))^2))
  expect_equal(unname(pca_kernel(x, gamma = 1)$eigenvalues), exact$values[1:10], tolerance = 1e-8)
})

test_that("the default gamma comes from the median distance between different rows", {
  distances <- dist(flowers)
  expect_equal(pca_kernel(flowers)$kernel$gamma, 1 / median(distances[distances > 0])^2)
})

test_that("a precomputed matrix gives the same fit and predictions", {
  gram <- exp(-0.3 * as.matrix(dist(USArrests / 50))^2)
  fit <- expect_silent(pca_kernel(gram[1:40, 1:40], "precomputed", rank. = 3))
  direct <- pca_kernel(USArrests[1:40, ] / 50, gamma = 0.3, rank. = 3)
  expect_equal(fit$x, direct$x)
  expect_equal(predict(fit, gram[41:50, 50:1]), predict(direct, USArrests[41:50, ] / 50))
  expect_refusal(pca_kernel(replace(gram, 2, 5), "precomputed"), "asymmetric")
  expect_refusal(pca_kernel(replace(gram, 1, NA), "precomputed"), "kernel_not_finite")
})

test_that("an indefinite matrix keeps its positive part and reports the rest", {
  gram <- tanh(tcrossprod(scale(flowers)) / 4 + 1)
  values <- centered_eigen(gram)$values
  expect_warning(fit <- pca_kernel(gram, "precomputed"), class = "briskpca_warning_indefinite")
  expect_equal(unname(fit$contribution), values[1:10] / sum(values[values > 0]))
  expect_equal(fit$negative_share, -sum(values[values < 0]) / sum(values[values > 0]))
  expect_equal(fit$negative_eigenvalue, min(values))
})

test_that("an indefinite kernel gives both ends of its spectrum, on either route", {
  withr::local_seed(3)
  cases <- list(
    list(n = 60, p = 5, offset = 1, rank = 4),
    list(n = 901, p = 12, offset = 1, rank = 10),
    # The lowest eigenvalue is larger in size than most of the wanted ones.
    list(n = 901, p = 3, offset = 3, rank = 6),
    # The wanted ones reach into the crowd near zero, where Lanczos gives up.
    list(n = 901, p = 2, offset = 1, rank = 22)
  )
  for (case in cases) {
    x <- matrix(rnorm(case$n * case$p), case$n)
    exact <- centered_eigen(tanh(tcrossprod(x) / case$p + case$offset))
    expect_warning(
      fit <- pca_kernel(x, "sigmoid", offset = case$offset, rank. = case$rank),
      class = "briskpca_warning_indefinite"
    )
    kept <- seq_len(case$rank)
    expect_within(fit$eigenvalues / exact$values[kept], rep(1, case$rank), 1e-9)
    expect_equal(fit$negative_eigenvalue, min(exact$values), tolerance = 1e-9)
    scores <- exact$vectors[, kept] %*% diag(sqrt((case$n - 1) * exact$values[kept]))
    expect_equal(signs_as_in(fit$x, scores), scores, tolerance = 1e-7)
    expect_identical(unname(fit$contribution), rep(NA_real_, case$rank))
  }
})

test_that("a fit without contributions shows none", {
  fit <- suppressWarnings(pca_kernel(flowers, "sigmoid", scale. = TRUE, rank. = 3))
  printed <- capture.output(print(fit), print(summary(fit)))
  expect_match(printed, "negative eigenvalues, down to -0.0635", all = FALSE)
  expect_no_match(printed, "NA|Cumulative")
  expect_identical(pca_plot_scores(fit)$labels$x, "PC1")
  expect_identical(tidy(fit, "d")$std.dev, fit$sdev)
  expect_refusal(pca_plot_scree(fit), "no_contributions", "precomputed")
  expect_match(report_words(fit, flowers), "Eigenvalues, before any rotation")
  expect_no_match(report_words(fit, flowers), "NA%")
})

test_that("landmarks approach the exact fit from below, and are all that is stored", {
  exact <- pca_kernel(flowers, rank. = 3)
  few <- pca_kernel(flowers, rank. = 3, landmarks = 40)
  expect_true(all(few$contribution < exact$contribution))
  expect_equal(few$contribution, exact$contribution, tolerance = 0.01)
  expect_equal(cov(few$x), diag(few$eigenvalues), ignore_attr = TRUE)
  expect_identical(nrow(few$basis), 40L)
  all <- pca_kernel(flowers, rank. = 3, landmarks = 1000)
  expect_equal(signs_as_in(all$x, exact$x), unname(exact$x), tolerance = 1e-7)
})

test_that("tied components are all found, and flagged", {
  angle <- 2 * pi * seq_len(600) / 600
  fit <- pca_kernel(cbind(cos(angle), sin(angle)), gamma = 1, rank. = 4)
  # The kernel is circulant, so its eigenvalues are Bessel functions, each twice.
  expect_equal(unname(fit$eigenvalues), exp(-2) * besselI(2, c(1, 1, 2, 2)) * 600 / 599)
  expect_output(print(fit), "Tied components")
})

test_that("a kernel with nothing usable in it is an error", {
  expect_refusal(pca_kernel(flowers, gamma = 1e-30), "flat_kernel")
  expect_refusal(pca_kernel(flowers * 1e3, "sigmoid"), "flat_kernel")
  expect_refusal(pca_kernel(flowers * 1e9, "polynomial", degree = 50), "kernel_overflow")
})

test_that("a small negative part is found wherever it lies in a large matrix", {
  x <- scale(correlated_data(300, 20), scale = FALSE)
  gram <- tcrossprod(x)
  fit <- pca_kernel(gram, "precomputed", rank. = 3)
  expect_identical(fit$negative_share, 0)
  expect_equal(unname(fit$sdev), prcomp(x)$sdev[1:3])
  gram[300, 300] <- gram[300, 300] - 0.01
  values <- eigen(scale(t(scale(gram, scale = FALSE)), scale = FALSE), TRUE, TRUE)$values
  expect_warning(fit <- pca_kernel(gram, "precomputed"), class = "briskpca_warning_indefinite")
  expect_equal(fit$negative_share / (-min(values) / sum(values[1:20])), 1, tolerance = 1e-6)
})
