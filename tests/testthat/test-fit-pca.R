test_that("calls written for prcomp work unchanged", {
  arguments <- list(
    alist(USArrests, scale = TRUE, rank = 2),
    alist(USArrests, TRUE, c(1, 2, 3, 4), c(4, 3, 2, 1), 0.05),
    alist(x = as.matrix(USArrests), tol = 0.1),
    alist(~., USArrests, Murder > 5, scale. = TRUE),
    alist(formula = ~ . - Rape, data = USArrests, subset = -(1:3)),
    alist(~ Ozone + Wind + Temp, airquality, na.action = na.omit),
    alist(~ log(Murder) + Assault * Rape + poly(UrbanPop, 2), USArrests, scale. = TRUE),
    alist(EuStockMarkets),
    alist(precip)
  )
  for (call in arguments) {
    reference <- do.call(prcomp, call)
    for (fitter in list(pca_fit, pca_power, pca_svd)) {
      fit <- quietly(do.call(fitter, call))
      expect_sds(fit, reference$sdev[seq_len(ncol(reference$x))])
      expect_setequal(gsub("[.]", "", variable_names(fit)), rownames(reference$rotation) %||% "V1")
      expect_equal(fit$x, oriented(reference)$x, tolerance = 1e-8)
    }
  }
})

test_that("the result has prcomp's fields and its own", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  reference <- oriented(prcomp(USArrests, scale. = TRUE))
  expect_equal(unclass(fit)[names(reference)], unclass(reference))
  expect_identical(loadings(fit), fit$rotation)
  expect_false(pca_fit(USArrests)$scale)
  expect_null(pca_fit(USArrests, retx = FALSE)$x)
  expect_equal(pca_fit(USArrests, scale. = TRUE, divisor = "n")$eigenvalues, fit$eigenvalues)
  expect_identical(dim(pca_fit(USArrests, rank. = 99)$x), c(50L, 4L))
  expect_equal(pca_fit(USArrests, center = rev(colMeans(USArrests)))$x, pca_fit(USArrests)$x)
})

test_that("the input is never modified", {
  x <- with_gaps(correlated_data(40, 4), 0.05)
  inputs <- list(x = x, frame = as.data.frame(x), weights = as.double(1:40))
  before <- serialize(inputs, NULL)
  for (missing in c("omit", "pairwise", "impute")) {
    for (data in inputs[1:2]) {
      fit <- quietly(pca_fit(data, scale. = TRUE, weights = inputs$weights, missing = missing))
      pca_complete(fit, data)
    }
  }
  expect_identical(serialize(inputs, NULL), before)
})

test_that("bad arguments are named, with the valid choices", {
  expect_snapshot(error = TRUE, {
    pca_fit(USArrests, scaled = TRUE)
    pca_fit(USArrests, solver = "lanzcos")
    pca_power(USArrests, solver = "svd")
    pca_fit(USArrests, cutoff = 80)
    pca_fit(USArrests, rank. = 0)
    pca_fit(USArrests, scale. = c(1, 0, 1, 1))
    pca_fit(USArrests, threads = 1e6)
    pca_fit(list(1, 2))
  })
  for (name in c(
    "retx",
    "center",
    "scale.",
    "tol",
    "rank.",
    "cutoff",
    "solver",
    "weights",
    "weight_type",
    "missing",
    "impute_rank",
    "supplementary",
    "divisor",
    "threads"
  )) {
    for (value in list(NA, -1, "what", c(1, 2), list())) {
      expect_error(
        do.call(pca_fit, c(list(USArrests), setNames(list(value), name))),
        class = "briskpca_error"
      )
    }
  }
})
