scales_of <- function(fit, data, ..., times = 50L) {
  withr::with_seed(1L, pca_scales(fit, data, ..., times = times))
}

agreeable <- list(Agree = c("-A1", "A2", "A3", "A4", "A5"))

test_that("alpha, the items' statistics and the scores equal psych's", {
  items <- bfi_items()
  scales <- scales_of(pca_rotate(bfi_fit(missing = "pairwise"), 5), items)
  traits <- substr(scales$items$variable, 1L, 1L)
  expect_setequal(c(table(traits, scales$items$component)), c(0L, 5L))
  for (s in 1:5) {
    own <- scales$items[scales$items$component == paste0("RC", s), ]
    expected <- suppressWarnings(
      psych::alpha(items[own$variable], keys = own$key, warnings = FALSE), "deprecatedWarning"
    )
    expect_within(scales$reliability$alpha[s], expected$total$raw_alpha, 1e-12)
    expect_within(own$alpha_if_deleted, expected$alpha.drop$raw_alpha, 1e-12)
    expect_within(own$item_total, expected$item.stats$r.drop, 1e-12)
    answered <- rowSums(!is.na(items[own$variable])) >= 3L
    expect_within(predict(scales)[, s], ifelse(answered, expected$scores, NA), 1e-12)
  }
  expect_identical(predict(scales, items[25:1]), predict(scales))
  expect_output(print(scales), "A1 [(]R[)]")
  expect_identical(tidy(scales, "items"), scales$items)
})

test_that("a polychoric fit gives ordinal alpha, and a Spearman fit that of the answers", {
  items <- na.omit(bfi_items()[1:400, 1:6])
  alpha <- function(x) {
    5 / 4 * (1 - sum(diag(x)[1:5]) / sum(x[1:5, 1:5] * tcrossprod(c(-1, 1, 1, 1, 1))))
  }
  fit <- pca_fit(items, correlation = "polychoric")
  scales <- scales_of(fit, items, agreeable)
  expect_within(scales$reliability$alpha, alpha(fit$details$correlations), 1e-12)
  expect_output(print(scales), "Ordinal alpha")
  ranked <- scales_of(pca_fit(items, correlation = "spearman"), items, agreeable)
  expect_within(ranked$reliability$alpha, alpha(cov(items)), 1e-12)
})

test_that("omega is that of a known factor", {
  loadings <- c(0.9, 1.4, -0.5, 0.6)
  noise <- c(0.3, 1, 0.8, 0.5)
  white <- qr.Q(qr(cbind(1, random_matrix(100L, 4L))))[, -1L]
  x <- white %*% chol(tcrossprod(loadings) + diag(noise))
  common <- sum(abs(loadings))^2
  scales <- scales_of(pca_fit(x, rank. = 1), x)
  expect_within(scales$reliability$omega, common / (common + sum(noise)), 1e-5)
  expect_identical(scales$items$key, c(1L, 1L, -1L, 1L))
})

test_that("weights count, and clusters widen the interval", {
  data <- as.data.frame(indicator_data(90L, 1L))
  counts <- rep(1:3, 30L)
  repeated <- data[rep(1:90, counts), ]
  plain <- scales_of(pca_fit(repeated, rank. = 1), repeated, times = 400L)
  weighted <- scales_of(pca_fit(data, rank. = 1, weights = counts), data)
  expect_equal(weighted$items, plain$items)

  width <- function(scales) with(scales$reliability, conf.high - conf.low)
  copies <- cbind(data[rep(1:90, 4L), ], id = 1:90)
  single <- width(scales_of(pca_fit(data, rank. = 1), data, times = 400L))
  clustered <- scales_of(pca_fit(copies, rank. = 1, cluster = "id"), copies, times = 400L)
  expect_within(width(clustered) / single, 1, 0.15)

  skip_if_not_installed("survey")
  design <- survey::svydesign(~id, weights = ~w, data = cbind(copies, w = 2))
  fit <- pca_fit(~ v1 + v2 + v3 + v4 + v5, design, rank. = 1)
  expect_within(width(scales_of(fit, survey::as.svrepdesign(design))) / single, 1, 0.15)
})

test_that("the interval covers the true alpha", {
  # The items of indicator_data() correlate 1 / 1.49.
  truth <- 5 / (5 + 0.49)
  covers <- vapply(1:60, FUN.VALUE = NA, function(seed) {
    x <- indicator_data(150L, 1L, seed = 2L * seed)
    with(scales_of(pca_fit(x, rank. = 1), x)$reliability, conf.low < truth && truth < conf.high)
  })
  expect_gte(sum(covers), 53L)
})

test_that("scores are on the items' own scale", {
  answers <- pmin(pmax(round(indicator_data(80L, 1L, 4L) + 1.5), 0), 3)
  answers[, 2L] <- 3 - answers[, 2L]
  data <- as.data.frame(lapply(as.data.frame(answers), ordered, levels = 0:4))
  scales <- scales_of(pca_fit(data, rank. = 1), data)
  expect_within(predict(scales)[, 1L], (rowSums(answers[, -2L]) + 4 - answers[, 2L]) / 4, 1e-12)

  fit <- pca_fit(answers, rank. = 1)
  scales <- scales_of(fit, answers, range = c(0, 10))
  new <- rbind(c(1, 2, NA, NA), c(1, NA, NA, NA), NA)
  expect_identical(predict(scales, new)[, 1L], c(4.5, NA, NA))
  expect_identical(predict(scales, new, min_observed = 0)[, 1L], c(4.5, 1, NA))
  expect_refusal(scales_of(fit, answers, range = c(1, 5)), "argument", "0 to 3")
})

test_that("weak and cross-loading items are marked, and short scales have what they can", {
  x <- indicator_data(400L, 2L, 4L)
  x <- cbind(x, both = x[, 1L] + x[, 5L], none = random_matrix(400L, 1L, 9L)[, 1L])
  fit <- pca_rotate(pca_fit(x, scale. = TRUE), 2)
  items <- scales_of(fit, x)$items
  expect_identical(items$variable[items$weak], "none")
  expect_identical(items$variable[items$cross_loading], "both")

  short <- expect_silent(scales_of(fit, x, list(one = "v1", two = c("v5", "v6"))))
  expect_identical(is.na(short$reliability$conf.low), c(TRUE, FALSE))
  expect_identical(short$reliability$omega, c(NA_real_, NA_real_))
  expect_within(short$items$item_total, c(NA, rep(cor(x[, 5L], x[, 6L]), 2L)), 1e-12)
  expect_output(print(short), "one +1")
  expect_refusal(scales_of(fit, x, list(a = "v99")), "absent_column")
  expect_refusal(scales_of(fit, x, list(a = c("v1", "-v1"))), "argument", "twice")
  expect_refusal(scales_of(fit, x, list("v1")), "argument", "keys")
  expect_refusal(scales_of(pca_fit(x), x), "argument", "k")
  expect_null(scales_of(pca_fit(x, rank. = 1, retx = FALSE), x)[["x"]])
})

test_that("resamples that miss a rare answer are counted, and its item is named", {
  withr::local_seed(1L)
  items <- cbind(likert_items()[1:60, ], rare = c(1, 1, numeric(58L)))
  fit <- pca_fit(items, correlation = "polychoric", rank. = 2L) |> suppressWarnings() |> quietly()
  expect_warning(
    scales <- pca_scales(fit, items, times = 200L), "`rare`",
    class = "briskpca_warning_failed_draws"
  )
  expect_false(anyNA(scales$reliability$conf.low[scales$reliability$items > 1L]))
})
