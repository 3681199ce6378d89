# What every model promises, whatever its method.

measurements <- as.matrix(iris[1:4])

for (kind in names(variant_fitters)) {
  fitter <- variant_fitters[[kind]]
  reference <- fitter(measurements)

  test_that(paste(kind, "fits read every kind of input alike"), {
    expect_equal(fitter(iris, supplementary = "Species")$x, reference$x)
    expect_equal(fitter(~ . - Species, data = iris)$x, reference$x, ignore_attr = TRUE)
    expect_equal(
      fitter(~ log(Sepal.Length) + . - Sepal.Length, data = iris[1:4], subset = Petal.Width > 1)$x,
      fitter(cbind(log(measurements[, 1]), measurements[, -1])[iris$Petal.Width > 1, ])$x,
      ignore_attr = TRUE
    )
    expect_error(fitter(iris), "Species", class = "briskpca_error")
    expect_refusal(fitter(replace(measurements, 7, Inf)), "infinite")
    expect_refusal(fitter(cbind(measurements, 0.1), scale. = TRUE), "constant")
    expect_refusal(fitter(measurements, centre = TRUE), "argument", "centre")
    skip_if_not_installed("Matrix")
    expect_equal(fitter(Matrix::Matrix(measurements, sparse = TRUE))$x, reference$x)
  })

  test_that(paste(kind, "fits predict by name with their own centre and scale"), {
    fit <- fitter(iris[1:4], scale. = TRUE)
    expect_equal(predict(fit, iris[5:1]), fit$x)
    expect_equal(predict(fit, measurements[9, ]), fit$x[9, , drop = FALSE])
    expect_identical(dim(predict(fit, measurements[0, ])), c(0L, 2L))
    expect_identical(predict(fit), fit$x)
    expect_refusal(predict(fit, iris[2:5]), "absent_column", "Sepal.Length")
    expect_refusal(predict(fit, replace(measurements, 7, -Inf)), "infinite")
    if (kind != "kernel") expect_equal(cbind(1, measurements) %*% coef(fit), fit$x)
  })

  test_that(paste(kind, "fits keep a row of NA for each omitted row"), {
    gappy <- replace(measurements, 3, NA)
    expect_message(fit <- fitter(gappy, missing = "omit"), "Omitted 1 of 150")
    expect_identical(unname(fit$x[3, ]), c(NA_real_, NA_real_))
    expect_equal(fit$x[-3, ], fitter(measurements[-3, ])$x)
    expect_refusal(fitter(gappy, missing = "fail"), "missing")
  })

  test_that(paste(kind, "fits do not depend on the origin or the unit"), {
    # Multiples of 2^-20 can be shifted by 1e9 without rounding.
    withr::local_seed(1)
    x <- round(planted_rows(200, 5, c(4, 2), 0.5) * 2^20) / 2^20
    fit <- fitter(x)
    expect_equal(fitter(x + 1e9)$x, fit$x, tolerance = 1e-6)
    for (unit in c(1e-170, 1e170)) {
      rescaled <- fitter(x * unit)
      expect_equal(rescaled$contribution, fit$contribution)
      unitless <- kind %in% c("kernel", "probabilistic")
      expect_equal(rescaled$x / if (unitless) 1 else unit, fit$x)
    }
  })

  test_that(paste(kind, "fits repeat on any threads and instruction set"), {
    withr::local_seed(2)
    x <- planted_rows(900, 30, c(6, 3), 1)
    if (kind == "probabilistic") x[sample(length(x), 2000)] <- NA
    seed <- .Random.seed
    fit <- quietly(fitter(x, threads = 1))
    expect_identical(quietly(fitter(x, threads = 2)), fit)
    expect_identical(.Random.seed, seed)
    for (set in cpp_kernel_names()) {
      withr::local_options(briskpca.kernel = set)
      expect_equal(quietly(fitter(x))$x, fit$x, tolerance = 1e-7)
    }
  })

  test_that(paste(kind, "fits print and summarise"), {
    expect_false(inherits(reference, "prcomp"))
    expect_output(print(reference), kind, ignore.case = TRUE)
    expect_output(print(summary(reference)), format_percent(reference$cumulative[[2]]))
    expect_equal(summary(reference)$importance[1, ]^2, reference$eigenvalues)
    expect_equal(reference$eigenvalues / reference$total_variance, reference$contribution)
  })

  test_that(paste("a", kind, "fit of format 1 opens"), {
    stored <- readRDS(test_path("fixtures", "variants-1.rds"))[[kind]]
    expect_identical(stored$format_version, 1L)
    expect_equal(predict(stored, USArrests[1:20, ]), stored$x)
    expect_output(print(stored), "n = 20")
    stored$format_version <- 99L
    expect_refusal(predict(stored), "newer_format")
  })
}

test_that("without scores, a linear fit does not grow with the rows", {
  for (fitter in variant_fitters[-1]) {
    few <- fitter(measurements[1:60, ], retx = FALSE)
    expect_identical(object.size(fitter(measurements, retx = FALSE)), object.size(few))
    expect_output(print(few), "n = 60")
    expect_refusal(predict(few), "no_scores")
  }
})

test_that("a model that cannot weight refuses a survey design", {
  skip_if_not_installed("survey")
  design <- survey::svydesign(~1, weights = ~Petal.Width, data = iris)
  for (fitter in variant_fitters[-3]) {
    expect_refusal(quietly(fitter(~ . - Species, data = design)), "weights")
  }
})
