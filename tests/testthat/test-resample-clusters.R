pupils <- function(seed = 1L) {
  school <- rep(1:30, each = 20L)
  data.frame(random_matrix(600L, 6L, seed) + random_matrix(30L, 6L, -seed)[school, ], school)
}

test_that("copies of a row add nothing once they are named as a cluster", {
  rows <- data.frame(correlated_data(60L, 4L), id = sprintf("p%d", 1:60))
  copies <- rows[rep(1:60, 5L), ]
  analyse <- function(data) {
    withr::local_seed(1L)
    fit <- pca_fit(data, scale. = TRUE, cluster = "id", divisor = "n")
    list(pca_bootstrap(fit, data, 100L)$eigenvalues, pca_retain(fit, "all", data = data)$evidence)
  }
  expect_equal(analyse(copies), analyse(rows))
})

test_that("parallel analysis finds no structure in clustered noise", {
  withr::local_seed(1L)
  found <- sapply(1:40, function(seed) {
    rows <- pupils(seed)
    keeps <- function(fit) pca_retain(fit, "parallel", data = rows)$k > 0L
    c(keeps(pca_fit(rows, cluster = "school")), keeps(pca_fit(rows[1:6])))
  })
  expect_lte(mean(found[1L, ]), 0.15)
  expect_gt(mean(found[2L, ]), 0.8)
})

test_that("a column, a design and its replicate weights give the same clusters", {
  skip_if_not_installed("survey")
  rows <- transform(pupils(), w = 1, pair = (school + 1L) %/% 2L)
  thresholds <- function(data, ...) {
    fit <- pca_fit(~ X1 + X2 + X3, data, ...)
    withr::with_seed(1L, pca_retain(fit, "parallel", data = data)$evidence$parallel)
  }
  expected <- thresholds(rows, cluster = "school")
  design <- survey::svydesign(~school, strata = ~pair, weights = ~w, data = rows)
  expect_equal(thresholds(design), expected)
  for (type in c("JKn", "BRR", "bootstrap")) {
    expect_equal(thresholds(withr::with_seed(1L, survey::as.svrepdesign(design, type))), expected)
  }
})

test_that("a fit that had clusters is never resampled without them", {
  skip_if_not_installed("survey")
  rows <- transform(pupils(), w = 1)
  named <- pca_fit(~ X1 + X2, rows, cluster = "school")
  design <- survey::svydesign(~school, weights = ~w, data = rows)
  unclustered <- survey::svydesign(~1, weights = ~w, data = rows)
  for (fit in list(named, pca_fit(~ X1 + X2, design))) {
    expect_refusal(pca_retain(fit, "parallel"), "no_data")
    for (data in list(rows[1:2], unclustered)) {
      expect_refusal(pca_bootstrap(pca_rotate(fit, 2), data), "cluster")
      expect_refusal(pca_retain(fit, "parallel", data = data), "cluster")
    }
  }
  expect_refusal(pca_bootstrap(pca_fit(~ X1 + X2, design), rows), "cluster", "design")
  expect_refusal(pca_bootstrap(pca_fit(rows[-7L], cluster = "w"), rows), "cluster", "one cluster")
})
