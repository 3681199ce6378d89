test_that("the five-subject example gives every figure of the chapter", {
  fit <- pca_power(five_subjects[paste0("x", 1:5)], cutoff = 0.8)
  expect_printed(fit$eigenvalues, c(779.122, 330.428), 3L)
  expect_printed(fit$contribution, c(0.580276, 0.246097), 6L)
  expect_printed(fit$cumulative, c(0.580276, 0.826372), 6L)
  expect_printed(fit$intercept, c(-114.538, -46.9847948), c(3L, 7L))
  expect_printed(fit$loadings[, 1L], c(0.2852530, 0.6659759, 0.3989357, 0.4916883, 0.2723964), 7L)
  expect_printed(fit$loadings[, 2L], c(0.5339487, -0.5347619, 0.3382138, -0.1579885, 0.5381260), 7L)
  expect_printed(fit$column_sd^2, c(194.87, 468.38, 212.66, 284.67, 182.09), 2L)
  expect_printed(fit$total_variance, 1342.68, 2L)
  expect_within(colMeans(fit$x), c(0, 0), 1e-12)
})

test_that("iris and digits match the general guide", {
  fit <- pca_fit(iris[1:4], scale. = TRUE, cutoff = 0.95)
  expect_printed(fit$loadings[, 1L], c(0.52, -0.27, 0.58, 0.56), 2L)
  expect_printed(fit$cumulative[-1L], 0.958, 3L)
  cumulative <- pca_fit(digits[1:64])$cumulative[c(1, 4, 8, 16, 32)]
  expect_printed(100 * cumulative, c(14.89, 48.71, 67.39, 84.94, 96.64), 2L)
})

test_that("height and weight rotate into size and shape, and income swamps both", {
  body <- package_data("Davis", "carData")[-12L, c("height", "weight")]
  loadings <- pca_fit(body)$loadings
  expect_true(all(loadings[, 1L] > 0))
  expect_lt(prod(loadings[, 2L]), 0)
  expect_equal(c(dist(pca_fit(body)$x)), c(dist(body)))

  body$income <- 5e6 + 2e6 * random_matrix(nrow(body), 1L)[, 1L]
  expect_printed(pca_fit(body)$loadings[, 1L], c(0, 0, 1), 4L)
  expect_output(print(pca_fit(body)), "`income` holds 100.0% of the variance")
})

test_that("USArrests matches James et al.", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_printed(fit$sdev, c(1.5748783, 0.9948694, 0.5971291, 0.4164494), 7L)
  expect_printed(fit$loadings[, 1L], c(0.5358995, 0.5831836, 0.2781909, 0.5434321), 7L)
})

test_that("the examination marks match Mardia, Kent and Bibby under both divisors", {
  marks <- package_data("marks", "ggm")
  expect_printed(pca_fit(marks)$eigenvalues, c(686.99, 202.11, 103.75, 84.63, 32.15), 2L)
  expect_printed(
    pca_fit(marks, divisor = "n")$eigenvalues,
    c(679.18, 199.81, 102.57, 83.67, 31.79),
    2L
  )
})

test_that("the heptathlon matches Everitt and Hothorn", {
  events <- package_data("heptathlon", "HSAUR3")[1:7]
  timed <- c("hurdles", "run200m", "run800m")
  events[timed] <- lapply(events[timed], function(time) max(time) - time)
  fit <- pca_fit(events[!grepl("PNG", rownames(events)), ], scale. = TRUE)
  expect_printed(fit$sdev, c(2.0793, 0.9482, 0.9109, 0.6832, 0.5462, 0.3375, 0.2620), 4L)
})

test_that("Harman's five variables match the SAS manual", {
  fit <- pca_fit(package_data("Harman.5", "psych"), scale. = TRUE)
  expect_printed(fit$eigenvalues[1:3], c(2.8733, 1.7967, 0.2148), 4L)
  expect_printed(fit$cumulative[2L], 0.934, 3L)
})

test_that("bfi has its known eigenvalues", {
  fit <- quietly(pca_fit(package_data("bfi", "psych")[1:25], scale. = TRUE, rank. = 6))
  expect_identical(fit$n, 2436)
  expect_printed(fit$eigenvalues, c(5.134311, 2.751887, 2.142702, 1.852328, 1.548163, 1.073582), 6L)
})

test_that("apistrat has its known weighted eigenvalues", {
  schools <- package_data("api", "survey")$apistrat
  formula <- ~ api99 + api00 + ell + hsg + meals + emer
  fit <- pca_fit(formula, schools, weights = pw, scale. = TRUE, rank. = 3)
  expect_printed(fit$eigenvalues, c(3.959892, 0.800288, 0.652018), 6L)
  expect_printed(fit$scale[["api99"]]^2, 16518.24, 2L)
})
