test_that("batches of any size give the one-shot fit", {
  x <- piece_data()
  for (sizes in list(rep(1L, 300L), c(0L, 299L, 0L, 1L), c(128L, 128L, 44L), c(5L, 295L))) {
    expect_fit_of_rows(pca_fit(streamed_moments(x, sizes)), pca_fit(x))
  }
})

test_that("means of 1e9 and extreme units lose nothing", {
  x <- piece_data(mean = 1e9)
  sdev <- prcomp(x - 1e9)$sdev
  for (sizes in list(rep(1L, 300L), c(100L, 200L))) {
    expect_equal(pca_fit(streamed_moments(x, sizes))$sdev, sdev, tolerance = 1e-13)
  }
  for (unit in c(1e-170, 1e170)) {
    expect_accurate_sdev(
      pca_fit(streamed_moments((x - 1e9) * unit, c(1L, 99L, 200L)))$sdev / unit, sdev
    )
  }
})

test_that("weights keep their meaning across batches", {
  x <- piece_data()
  x$w <- rep(c(0, 1, 40), each = 100L)
  for (type in c("sampling", "frequency")) {
    moments <- streamed_moments(x, c(0L, 50L, 150L, 100L), weights = "w", weight_type = type)
    expect_fit_of_rows(pca_fit(moments), pca_fit(x, weights = "w", weight_type = type))
  }
  expect_accurate_sdev(pca_fit(moments)$sdev, prcomp(x[rep(1:300, x$w), 1:5])$sdev)
})

test_that("columns are matched by name, and many summaries merge at once", {
  x <- piece_data()
  x[300L, 1L] <- NA
  parts <- suppressMessages(lapply(0:6, function(i) {
    pca_moments(x[1:300 %% 7L == i, (0:4 + i) %% 5L + 1L])
  }))
  fit <- pca_fit(do.call(pca_merge, c(list(NULL), parts)))
  reference <- suppressMessages(pca_fit(x))
  expect_fit_of_rows(fit, reference)
  expect_equal(fit$gaps, reference$gaps)
})

test_that("a mismatch is an error that leaves the earlier state usable", {
  state <- pca_moments(cars)
  expect_mismatch <- function(other, pattern) {
    expect_error(state <- pca_merge(state, other), pattern, class = "briskpca_error_mismatch")
  }
  expect_mismatch(pca_moments(cars[1L]), "`dist`")
  expect_mismatch(pca_moments(cbind(cars, extra = 1)), "`extra`")
  expect_mismatch(pca_moments(unname(as.matrix(cars))), "unnamed")
  expect_mismatch(pca_moments(cars, weights = rep(2, 50)), "weights")
  expect_mismatch(pca_moments(transform(cars, speed = ordered(speed))), "`speed`")
  expect_error(pca_merge(state, cars), class = "briskpca_error_argument")
  expect_error(pca_merge(NULL), class = "briskpca_error_argument")
  expect_fit_of_rows(pca_fit(state), pca_fit(cars))
})

test_that("levels and units must agree, whatever the order of the columns", {
  x <- data.frame(
    grade = ordered(c("lo", "hi", "hi", "mid"), c("lo", "mid", "hi")),
    stay = as.difftime(c(1, 5, 2, 9), units = "days")
  )
  first <- pca_moments(x[1:2, ])
  expect_fit_of_rows(pca_fit(pca_merge(first, pca_moments(x[3:4, 2:1]))), pca_fit(x))
  expect_error(
    pca_merge(first, pca_moments(droplevels(x[3:4, ]))),
    "`grade`", class = "briskpca_error_mismatch"
  )
  units(x$stay) <- "hours"
  expect_error(pca_merge(first, pca_moments(x)), "`stay`", class = "briskpca_error_mismatch")
})

test_that("repeated names merge by position only when they are identical", {
  x <- cbind(a = cars$speed, a = cars$dist, b = 1:50)
  expect_identical(pca_merge(pca_moments(x), pca_moments(x))$n, 100)
  expect_error(
    pca_merge(pca_moments(x), pca_moments(x[, 3:1])), class = "briskpca_error_duplicate_names"
  )
})

test_that("a missing code applies to the rows of the site that declares it", {
  site <- function(...) {
    data.frame(a = c(1, 3, 2, 5, 4, 6), q = I(structure(c(1, 2, 9, 4, 99, 3), na_values = c(...))))
  }
  sites <- list(site(9, 99), site(99))
  for (order in list(1:2, 2:1)) {
    fit <- pca_fit(do.call(pca_merge, quietly(lapply(sites[order], pca_moments))))
    unscored <- function(rows) which(is.na(predict(fit, rows)[, 1L]))
    expect_identical(lapply(c(sites, list(site())), unscored), list(c(3L, 5L), 5L, 5L))
  }
})

test_that("sites that label a column or its values differently are refused, showing both", {
  site <- function(...) pca_moments(list2DF(list(a = c(1, 3, 2), b = structure(c(1, 2, 2), ...))))
  expect_refusal(
    pca_merge(site(label = "Bilirubin (mg/dL)"), site(), site(label = "Bilirubin (umol/L)")),
    "mismatch", "(?s)`b`.*mg/dL.*umol/L", perl = TRUE
  )
  expect_refusal(
    pca_merge(site(labels = c(male = 1, female = 2)), site(labels = c(female = 1, male = 2))),
    "mismatch", '(?s)"male"\\s=\\s1.*"male"\\s=\\s2', perl = TRUE
  )
  expect_refusal(pca_merge(site(units = "kg"), site(units = "lb")), "mismatch", "lb")
  alike <- list(site(label = "Sex ", labels = c(m = 1)), site(label = "sex", labels = c(f = 2)))
  expect_identical(do.call(pca_merge, alike)$n, 6)
})
