correlations_of <- function(x, kind, ...) {
  quietly(pca_fit(x, correlation = kind, ...))$details$correlations
}

ordinal_data <- function(n = 300L) {
  z <- indicator_data(n, 1L, 4L)
  data.frame(
    a = cut(z[, 1], c(-Inf, -1, 0, 1.5, Inf), ordered_result = TRUE),
    b = pmin(pmax(round(5 + 2 * z[, 2]), 0), 10),
    c = z[, 3] > 0.5,
    d = z[, 4]
  )
}

# Two-step maximum likelihood, with each cell integrated numerically.
polychoric_by_quadrature <- function(counts) {
  cuts <- function(margin) qnorm(cumsum(c(0, margin)) / sum(margin))
  a <- cuts(rowSums(counts))
  b <- cuts(colSums(counts))
  cells <- which(counts > 0, arr.ind = TRUE)
  likelihood <- function(rho) {
    sum(
      counts[cells] *
        log(apply(cells, 1L, function(at) {
          integrate(
            function(x) {
              low <- (b[at[2]] - rho * x) / sqrt(1 - rho^2)
              high <- (b[at[2] + 1L] - rho * x) / sqrt(1 - rho^2)
              dnorm(x) * ifelse(low > 0, pnorm(-low) - pnorm(-high), pnorm(high) - pnorm(low))
            },
            a[at[1]],
            a[at[1] + 1L],
            rel.tol = 1e-11,
            abs.tol = 0
          )$value
        }))
    )
  }
  optimize(likelihood, c(-0.998, 0.998), maximum = TRUE, tol = 1e-9)$maximum
}

table_correlation <- function(counts) {
  cells <- cbind(x = c(row(counts)), y = c(col(counts)), count = c(counts))
  correlations_of(cells, "polychoric", weights = "count", weight_type = "frequency")[1L, 2L]
}

test_that("Spearman correlations are those of cor() on the complete rows", {
  expected <- cor(na.omit(airquality), method = "spearman")
  expect_within(correlations_of(airquality, "spearman"), expected, 1e-12)
  ranks <- sapply(airquality, rank, na.last = "keep")
  expect_within(
    correlations_of(airquality, "spearman", missing = "pairwise"),
    cor(ranks, use = "pairwise"),
    1e-12
  )
})

test_that("bfi has the published first polychoric eigenvalue, and psych's matrix", {
  fit <- bfi_fit(correlation = "polychoric")
  items <- na.omit(bfi_items())[1:6]
  expect_within(
    fit$details$correlations["A1", "A2"],
    polychoric_by_quadrature(table(items[1:2])),
    1e-7
  )
  # The figure is psych's, whose search stops up to 2e-5 short of each maximum.
  expect_within(fit$eigenvalues[[1]], 5.7253, 1e-4)
  withr::local_options(mc.cores = 1L)
  expected <- psych::polychoric(items, correct = 0, progress = FALSE)$rho
  expect_within(fit$details$correlations[1:6, 1:6], expected, 1e-4)
})

test_that("mixed columns agree with polycor's two-step estimates", {
  skip_if_not_installed("polycor")
  d <- ordinal_data()
  found <- correlations_of(d, "polychoric")
  expect_within(found["a", "b"], polycor::polychor(d$a, d$b), 1e-4)
  expect_within(found["a", "c"], polycor::polychor(d$a, d$c), 1e-4)
  expect_within(found["b", "d"], polycor::polyserial(d$d, d$b, std.err = TRUE)$rho, 1e-4)
  expect_output(
    print(pca_fit(d, correlation = "polychoric")),
    "polychoric correlation matrix.*continuous.*`d`"
  )
})

test_that("the likelihood is maximised with empty and with remote cells", {
  sparse <- rbind(c(20, 5, 0), c(4, 30, 6), c(0, 7, 25))
  expect_within(table_correlation(sparse), polychoric_by_quadrature(sparse), 1e-6)
  stray <- diag(2000, 5L) + 100 * (abs(row(diag(5)) - col(diag(5))) == 1)
  stray[1L, 5L] <- 1
  expect_within(table_correlation(stray), polychoric_by_quadrature(stray), 1e-6)
  expect_within(table_correlation(stray[, 5:1]), -table_correlation(stray), 1e-9)
  # Median splits have a closed form.
  expect_within(table_correlation(rbind(c(490, 10), c(10, 490))), cos(pi * 0.02), 1e-9)
})

test_that("tables that put the estimate at its bound are corrected or reported", {
  corrected <- table_correlation(rbind(c(30.5, 9.5), c(0.5, 19.5)) + c(-1, 0, 1, 0))
  expect_within(table_correlation(rbind(c(30, 10), c(0, 20))), corrected, 1e-9)
  twins <- cbind(a = rep(1:3, 10), b = rep(1:3, 10))
  expect_warning(
    pca_fit(twins, correlation = "polychoric"),
    "`a` and `b`",
    class = "briskpca_warning_extreme_correlation"
  )
  expect_warning(
    pca_fit(USArrests, correlation = "polychoric"),
    class = "briskpca_warning_not_ordinal"
  )
})

test_that("an indefinite polychoric matrix is repaired", {
  answers <- indicator_data(25L, 2L, 8L) > 0
  expect_warning(
    fit <- pca_fit(answers, correlation = "polychoric"),
    class = "briskpca_warning_repaired"
  )
  expect_within(fit$total_variance, 16, 1e-10)
  expect_gte(min(eigen(fit$details$correlations)$values), -1e-12)
})

test_that("weights act as repeated rows, and unused levels do not count", {
  d <- ordinal_data()
  counts <- rep(0:3, 75)
  for (kind in c("spearman", "polychoric")) {
    repeated <- correlations_of(d[rep(1:300, counts), ], kind)
    expect_within(
      correlations_of(d, kind, weights = counts, weight_type = "frequency"),
      repeated,
      1e-9
    )
  }
  padded <- transform(d, a = ordered(a, c("none", levels(a))))
  expect_within(correlations_of(padded, "polychoric"), correlations_of(d, "polychoric"), 1e-9)
})

test_that("scores are standardised values times loadings, and predict() repeats them", {
  d <- ordinal_data()
  d$b[1:5] <- NA
  for (kind in c("spearman", "polychoric")) {
    fit <- quietly(pca_fit(~., d, correlation = kind, rank. = 2, threads = 2))
    complete <- data.matrix(d)[-(1:5), ]
    expect_within(fit$x[-(1:5), ], scale(complete) %*% fit$loadings, 1e-12)
    expect_within(predict(fit, d[4:1]), fit$x, 1e-12)
    expect_within(fit$details$score_covariance, cov(na.omit(fit$x)), 1e-12)
    expect_identical(quietly(pca_fit(~., d, correlation = kind, rank. = 2, threads = 1)), fit)
  }
})

test_that("options that contradict the correlation are refused", {
  expect_refusal(pca_fit(mtcars, correlation = "kendall"), "argument", "polychoric")
  expect_refusal(pca_fit(mtcars, correlation = "spearman", scale. = FALSE), "argument")
  expect_refusal(
    pca_fit(data.frame(a = ordered(1:101), b = sin(1:101)), correlation = "polychoric"),
    "too_large"
  )
})

test_that("ranks are right however the values are spread", {
  z <- correlated_data(5003L, 6L)
  x <- cbind(
    z[, 1], 1e9 + z[, 2] * 1e-5, sign(z[, 3]) * 10^(30 * sin(z[, 3])), round(z[, 4] * 3) * -1,
    replace(z[, 5], 1:2, c(-1e100, 1e100)), pmax(z[, 6], 6)
  )
  expect_equal(
    correlations_of(x, "spearman"), cor(x, method = "spearman"),
    ignore_attr = TRUE, tolerance = 1e-13
  )
})

test_that("rare answers that never meet are no evidence of a correlation", {
  expect_within(table_correlation(rbind(c(490, 5), c(5, 0))), 0, 1e-9)
  expect_within(table_correlation(rbind(c(188, 4, 2), c(4, 0, 0), c(2, 0, 0))), 0, 1e-9)
  # Independence expects 1.5 rows in the corner, so the table goes a third of the way to it.
  floor <- rbind(c(120, 10, 5), c(10, 0, 0), c(5, 0, 0))
  moved <- 2 * floor + outer(rowSums(floor), colSums(floor)) / 150
  expect_within(table_correlation(floor), polychoric_by_quadrature(moved), 1e-6)
  common <- rbind(c(40, 20, 20), c(20, 0, 0), c(20, 0, 0))
  expect_warning(table_correlation(common), class = "briskpca_warning_extreme_correlation")
})
