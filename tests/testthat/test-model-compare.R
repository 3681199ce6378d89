# Two groups with two traits of five items. In the second, the `moved` items change traits.
two_groups <- function(n = c(300L, 300L), moved = NULL, seed = 1L) {
  second <- indicator_data(n[2L], 2L, seed = seed + 2L)
  second[, moved] <- second[, rev(moved)]
  data <- as.data.frame(rbind(indicator_data(n[1L], 2L, seed = seed), second))
  cbind(data, group = rep(c("a", "b"), n))
}

rotated_fit <- function(data, ..., method = "varimax") {
  pca_rotate(quietly(pca_fit(data, scale. = TRUE, supplementary = "group", ...)), 2, method)
}

compared <- function(fit, data, by = "group", times = 100L, ...) {
  withr::with_seed(1L, pca_compare(fit, data, by, times, ...))
}

loadings_of <- function(comparison, group, column = "loading") {
  matrix(comparison$loadings[comparison$loadings$group == group, column], 10L)
}

test_that("loadings and congruence are those of separate fits", {
  skip_if_not_installed("psych")
  data <- two_groups(c(200L, 100L), c(1L, 6L))
  for (method in c("varimax", "promax")) {
    found <- compared(rotated_fit(data, method = method), data)
    pooled <- loadings_of(found, "a", "pooled")
    own <- pca_fit(data[data$group == "b", 1:10], scale. = TRUE)
    kind <- if (method == "promax") "procrustes_oblique" else "procrustes"
    turned <- pca_rotate(own, 2, kind, target = pooled)
    expect_within(loadings_of(found, "b"), turned$loadings, 1e-9)
    expected <- diag(psych::factor.congruence(turned$loadings, pooled, digits = 15L))
    expect_within(found$congruence$estimate[3:4], expected, 1e-9)
  }
  within <- eigen((2 * cor(data[1:200, 1:10]) + cor(data[201:300, 1:10])) / 3)
  pooled <- loadings_of(compared(rotated_fit(data), data), "a", "pooled")
  expected <- with(within, vectors[, 1:2] %*% (values[1:2] * t(vectors[, 1:2])))
  expect_within(tcrossprod(pooled), expected, 1e-9)
})

test_that("two items that change scales are found", {
  data <- two_groups(moved = c(2L, 9L))
  found <- compared(rotated_fit(data), data)
  expect_s3_class(found$test, "htest")
  expect_lt(found$test$p.value, 0.01)
  expect_setequal(found$items$variable[1:2], c("v2", "v9"))
  expect_lt(max(found$congruence$conf.high), 0.99)
  expect_output(print(found), "differ most for v[29]")
  expect_identical(tidy(found), found$congruence)
  expect_equal(autoplot(found)$data$loading, found$loadings$loading)
  expect_setequal(utils::tail(levels(autoplot(found)$data$label), 2L), c("v2", "v9"))
  withr::local_pdf(NULL)
  expect_silent(plot(found, top = 3))
  expect_silent(plot(found, "congruence"))
})

test_that("groups that differ in means and spreads alone do not differ", {
  half <- indicator_data(100L, 2L)
  data <- data.frame(rbind(half, t(t(half) * 1:10 + 10:1)), group = rep(1:2, each = 100L))
  for (scaled in c(TRUE, FALSE)) {
    found <- compared(pca_fit(data[1:10], scale. = scaled), data, k = 2)
    expect_within(found$congruence$estimate, rep(1, 4L), 1e-12)
    expect_identical(found$test$p.value, 1)
  }
})

test_that("the test keeps its level, also with clusters", {
  rejects <- function(seed, cluster = NULL) {
    data <- two_groups(c(100L, 300L), seed = 10L * seed)
    if (!is.null(cluster)) {
      data$id <- rep(1:40, each = 10L)
      data[1:10] <- data[1:10] + indicator_data(40L, 2L, seed = 10L * seed + 5L)[data$id, ]
    }
    compared(rotated_fit(data, cluster = cluster), data, times = 59L)$test$p.value <= 0.05
  }
  expect_lte(sum(vapply(1:40, rejects, NA)), 5L)
  expect_lte(sum(vapply(1:40, rejects, NA, cluster = "id")), 5L)
})

test_that("weights, designs, missing values and threads are followed", {
  data <- two_groups(c(60L, 60L))
  counts <- rep(1:3, 40L)
  repeated <- data[rep(1:120, counts), ]
  expected <- compared(rotated_fit(repeated), repeated)
  weighted <- rotated_fit(data, weights = counts, weight_type = "frequency")
  expect_equal(compared(weighted, data)[c("loadings", "groups")], expected[c("loadings", "groups")])
  expect_identical(compared(weighted, data, threads = 1), compared(weighted, data, threads = 2))

  gappy <- data
  gappy[1:10] <- with_gaps(as.matrix(data[1:10]), 0.05)
  for (missing in c("omit", "pairwise", "impute")) {
    found <- compared(rotated_fit(gappy, missing = missing), gappy, times = 50L)
    own <- quietly(pca_fit(gappy[1:60, 1:10], scale. = TRUE, missing = missing))
    turned <- pca_rotate(own, target = loadings_of(found, "a", "pooled"))
    expect_within(loadings_of(found, "a"), turned$loadings, 1e-3)
  }

  skip_if_not_installed("survey")
  data <- cbind(data, id = rep(1:30, each = 4L), w = counts)
  design <- survey::svydesign(~id, weights = ~w, data = data)
  fit <- pca_rotate(pca_fit(reformulate(paste0("v", 1:10)), design, scale. = TRUE), 2)
  expect_equal(compared(fit, design)$loadings, expected$loadings)
  expect_equal(compared(fit, survey::as.svrepdesign(design))$loadings, expected$loadings)
  expect_refusal(compared(fit, data), "cluster")
})

test_that("groups that cannot be compared are refused by name", {
  data <- two_groups(c(50L, 50L))
  fit <- rotated_fit(data)
  expect_refusal(compared(fit, data, rep("a", 100L)), "groups", "two groups")
  expect_refusal(compared(fit, data, rep(c("a", "{b}"), c(95L, 5L))), "groups", "[{]b[}]")
  expect_refusal(compared(fit, data, "site"), "absent_column")
  expect_refusal(compared(fit, data, 1:3), "argument", "by")
  expect_refusal(compared(fit, data[1:80, ]), "other_data")
  expect_refusal(compared(pca_fit(data[1:10]), data), "argument", "k")
  expect_refusal(compared(pca_fit(data[1:10]), data, k = 10), "argument", "smaller")
  expect_refusal(compared(rotated_fit(data, cluster = "group"), data), "groups", "5 clusters")
  expect_message(compared(fit, data, replace(data$group, 1:2, NA)), "2 rows without")
  data$v3[51:100] <- 0
  data$group[51:100] <- "b}{"
  expect_refusal(compared(rotated_fit(data), data), "constant_in_group", "`v3`.*b\\}\\{")
})

test_that("resamples in which an item is constant within a group are counted", {
  withr::local_seed(1L)
  items <- cbind(likert_items(), rare = replace(numeric(300L), c(1:3, 151:153), 1))
  fit <- pca_fit(items, scale. = TRUE, rank. = 2L)
  expect_warning(
    found <- pca_compare(fit, items, rep(1:2, each = 150L), 400L), "`rare`",
    class = "briskpca_warning_failed_draws"
  )
  expect_within(found$settings$times, 400 * (1 - exp(-3))^2, 20)
})
