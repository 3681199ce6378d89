target_data <- indicator_data(200L, 3L, 4L) %*% diag(1:12)
colnames(target_data) <- paste0("v", 1:12)
published <- 0.8 * outer(rep(c(3L, 1L, 2L), each = 4L), 1:3, `==`) * rep(c(1, -1, 1), each = 12L)
dimnames(published) <- list(colnames(target_data), c("Calm", "Warm", "Bold"))

test_that("equamax reaches GPArotation's optimum", {
  skip_if_not_installed("GPArotation")
  loadings <- pca_loadings(pca_fit(mtcars, scale. = TRUE, rank. = 3), "scaled")
  expected <- GPArotation::cfT(loadings, kappa = 3 / 22, normalize = TRUE, eps = 1e-7, maxit = 1e4)
  rotated <- pca_rotate(loadings, method = "equamax")
  expect_within(rotated$loadings, aligned_to(expected$loadings, rotated$loadings), 1e-5)
})

test_that("a target sets the order, signs and names, in units of each variable's SD", {
  fit <- pca_fit(target_data)
  own <- pca_loadings(fit, "correlation")[, 1:3]
  rotated <- pca_rotate(fit, target = published[12:1, ])
  expected <- own %*% with(svd(crossprod(own, published)), u %*% t(v))
  expect_within(pca_loadings(rotated, "correlation"), expected, 1e-10)
  expect_identical(colnames(rotated$x), colnames(published))
  cosines <- colSums(expected * published) / sqrt(colSums(expected^2) * colSums(published^2))
  expect_within(rotated$congruence, cosines, 1e-10)
  expect_output(print(rotated), "Congruence with the target")

  oblique <- pca_rotate(fit, method = "procrustes_oblique", target = published)
  greatest <- sqrt(colSums(qr.fitted(qr(own), published)^2) / colSums(published^2))
  expect_within(oblique$congruence, greatest, 1e-10)
  expect_within(oblique$phi, cor(oblique$x), 1e-10)
})

test_that("a fit as its own target comes back, and refits keep their target", {
  fit <- pca_fit(target_data, scale. = TRUE)
  for (method in c("varimax", "oblimin")) {
    rotated <- pca_flip(pca_rotate(fit, 3, method), 2)
    expect_within(pca_rotate(fit, target = rotated)$x, rotated$x, 1e-9)
  }
  expect_message(rotated <- pca_rotate(fit, target = published[-1L, ]), "lacks variable `v1`")
  again <- update(rotated, ~ . - v1, data = as.data.frame(target_data))
  direct <- pca_rotate(pca_fit(target_data[, -1L], scale. = TRUE), target = published)
  expect_equal(again$loadings, direct$loadings)

  mixed <- pca_rotate(fit, target = published %*% qr.Q(qr(random_matrix(3L, 3L))))
  intervals <- withr::with_seed(1L, pca_bootstrap(mixed, target_data, 50L))$loadings
  expect_lt(max(abs(intervals$bias)), 0.05)
})

test_that("a target that cannot fix the rotation is refused", {
  fit <- pca_fit(target_data, scale. = TRUE)
  expect_refusal(pca_rotate(fit, 4, target = published), "target", "12 by 3")
  expect_refusal(pca_rotate(fit, target = unname(published[-1L, ])), "target")
  expect_refusal(pca_rotate(fit, target = published[1:8, ]), "target", "cannot fix")
  misnamed <- `rownames<-`(published, letters[1:12])
  expect_refusal(pca_rotate(fit, target = misnamed), "target", "0 variables")
  expect_refusal(pca_rotate(fit, target = replace(published, 2L, NA)), "target", "blank")
  expect_refusal(pca_rotate(fit, method = "promax", target = published), "argument", "procrustes")
  expect_refusal(pca_rotate(fit, 3, "procrustes"), "argument", "target")
  expect_refusal(pca_rotate(fit, target = "Calm"), "argument", "target")
})
