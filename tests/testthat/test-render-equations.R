test_that("coef() gives the scores from raw values", {
  for (options in list(list(), list(scale. = TRUE), list(center = FALSE, rank. = 1))) {
    fit <- do.call(pca_fit, c(list(USArrests), options))
    expect_equal(cbind(1, as.matrix(USArrests)) %*% coef(fit), fit$x)
  }
})

test_that("the printed equations are valid R and reproduce the scores", {
  shifted <- USArrests + 1e7
  cases <- list(
    list(pca_fit(longley), longley),
    list(pca_fit(shifted, scale. = TRUE), shifted),
    list(
      pca_fit(~ log(Murder) + I(Rape + 1) + Rape:Assault + poly(UrbanPop, 2), USArrests),
      USArrests
    )
  )
  for (case in cases) {
    scores <- sapply(pca_formula(case[[1L]]), function(text) eval(str2lang(text), case[[2L]]))
    expect_within(scores, case[[1L]]$x, rep(2e-5 * case[[1L]]$sdev, each = nrow(scores)))
  }
  expect_match(
    pca_formula(pca_power(five_subjects[-1L]))[[1L]],
    "z1 = -114.538 + 0.285253*x1 + ",
    fixed = TRUE
  )
})

test_that("the intercept follows a sign that the user flips", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  fit$rotation <- -fit$rotation
  expect_within(cbind(1, as.matrix(USArrests)) %*% coef(fit), -fit$x, 1e-10)
})
