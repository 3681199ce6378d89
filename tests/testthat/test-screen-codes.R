q <- likert_items()

test_that("a code outside the scale is refused by every fitting function, until it is declared", {
  coded <- gone <- q
  coded[1:6, ] <- -99
  gone[1:6, ] <- NA
  fit <- with_remedy(pca_fit(coded, scale. = TRUE), "screen", "-99")
  expect_printed(fit$contribution[[1L]], 0.364, 3L)
  expect_gt(pca_fit(coded, screen = FALSE)$contribution[[1L]], 0.99)
  matrix <- as.matrix(coded)
  expect_same_fit(with_remedy(pca_fit(matrix), "screen"), quietly(pca_fit(gone)))
  expect_same_fit(pca_fit(with_remedy(pca_moments(coded), "screen")), pca_fit(q[-(1:6), ], FALSE))
  for (fitter in variant_fitters) {
    expected <- quietly(fitter(gone))$x
    expect_equal(with_remedy(fitter(coded), "screen")$x, expected)
    expect_equal(with_remedy(fitter(~., data = coded), "screen")$sdev, quietly(fitter(gone))$sdev)
  }
  for (options in list(list(missing = "pairwise"), list(correlation = "polychoric"))) {
    fitter <- function(...) quietly(do.call(pca_fit, c(list(...), options)))
    expect_same_fit(with_remedy(fitter(coded), "screen"), fitter(gone))
  }
})

test_that("a code is declared only for the columns in which it is one", {
  data <- transform(q, age = rep(c(9, 40, 97, 98, 99), 60L) + 0:2, pain = rep(0:9, 30L))
  data$q1[1:4] <- 9
  data$q2[5:6] <- c(98, 99)
  fit <- with_remedy(pca_fit(data), "screen", "`q2` has 98 and 99 in 2 rows")
  expect_identical(fit$gaps$cells[fit$gaps$cells > 0L], c(q1 = 4L, q2 = 2L))
  data$q3[7L] <- -1
  expect_identical(with_remedy(pca_fit(data, na_codes = -1), "screen")$n, 293)
})

test_that("a label for no answer is refused beyond the scale, and left alone within it", {
  labelled <- function(x, ...) structure(x, labels = c(...), class = "haven_labelled")
  data <- list2DF(lapply(q, \(x) labelled(1 * (x > 3), no = 0, yes = 1, "Don't know" = 2)))
  expect_silent(pca_fit(data))
  data$q2[3L] <- 2
  expect_identical(with_remedy(pca_fit(data), "screen", "Don't know")$n, 299)
  expect_identical(quietly(pca_fit(data, na_codes = "don't know"))$n, 299)
  expect_silent(pca_fit(list2DF(lapply(q, labelled, no = 1, "Don't know" = 3, yes = 5))))

  ranked <- list2DF(lapply(likert_items(agreement), ordered, c(agreement, "Refused")))
  ranked$q1[1L] <- "Refused"
  expect_equal(with_remedy(pca_fit(ranked), "screen")$sdev, pca_fit(q[-1L, ])$sdev)
})

test_that("a code is found under a term, unless the term deals with it", {
  data <- transform(q, q1 = replace(q1, 1:3, 999))
  expect_identical(with_remedy(pca_fit(~ log(q1) + q2, data), "screen", "`q1`")$n, 297)
  expect_identical(quietly(pca_fit(~ ifelse(q1 == 999, NA, q1) + q2, data))$n, 297)
  expect_identical(pca_fit(~ log(q1) + q2, data, subset = q1 < 6)$n, 297)
})

test_that("new rows are screened too, even one at a time", {
  coded <- transform(q, q1 = replace(q1, 1L, 99))
  one <- coded[1L, ]
  fit <- pca_fit(q)
  expect_identical(which(is.na(with_remedy(predict(fit, coded), "screen")[, 1L])), 1L)
  expect_true(all(is.na(with_remedy(predict(fit, one), "screen", "`q1`"))))
  expect_false(anyNA(predict(fit, one, screen = FALSE)))
  logged <- pca_fit(~ log(q1) + q2, q)
  expect_true(is.na(with_remedy(predict(logged, coded), "screen")[1L, 1L]))
})

test_that("real values that end on such a number are left alone", {
  withr::local_seed(1L)
  n <- 200L
  data <- data.frame(
    age = c(99, sample(18:90, n - 1L, TRUE)), percent = c(99, 98, sample(97, n - 2L, TRUE)),
    children = c(9, 6, rpois(n - 2L, 1)), change = sample(-9:9, n, TRUE),
    dose = sample(c(0, 1, 2, 4, 8), n, TRUE), contrast = sample(c(-3, -1, 1, 3), n, TRUE),
    seven = sample(7L, n, TRUE), signed = sample(-1:1, n, TRUE)
  )
  expect_identical(pca_fit(data)$n, 200)
})
