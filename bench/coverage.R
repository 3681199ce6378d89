# How often the 95% intervals cover the truth, and how often ordinary rows pass
# the outlier limits. Usage: bench/run coverage [intervals|limits] [SAMPLES]

source("bench/common.R")
arguments <- commandArgs(trailingOnly = TRUE)
parts <- if (length(arguments) > 0L) arguments[1L] else c("intervals", "limits")
samples <- if (length(arguments) > 1L) as.integer(arguments[2L]) else 1000L

normal_rows <- function(n, covariance) matrix(rnorm(n * ncol(covariance)), n) %*% chol(covariance)

covariance_with <- function(eigenvalues) {
  set.seed(1L)
  vectors <- qr.Q(qr(matrix(rnorm(length(eigenvalues)^2), length(eigenvalues))))
  vectors %*% (eigenvalues * t(vectors))
}

# `analyse` turns a fit into the one whose intervals are wanted.
coverage <- function(case, covariance, n, scaled = FALSE, analyse = identity) {
  truth <- analyse(pca_cov(covariance, scale. = scaled, rank. = 2L))
  set.seed(2L)
  covered <- replicate(samples, simplify = FALSE, {
    x <- normal_rows(n, covariance)
    fit <- analyse(pca_fit(x, scale. = scaled, rank. = 2L))
    intervals <- pca_bootstrap(fit, x, times = 399L)
    cosines <- crossprod(truth$loadings, fit$loadings)
    order <- max.col(t(abs(cosines)))
    covers <- function(part, value) part$conf.low <= value & value <= part$conf.high
    list(
      eigenvalues = covers(intervals$eigenvalues, (truth$eigenvalues %||% truth$variance)[order]),
      contributions = covers(intervals$contributions, truth$contribution[order]),
      loadings = covers(
        intervals$loadings,
        sweep(truth$loadings[, order], 2L, sign(cosines[cbind(order, 1:2)]), `*`)
      )
    )
  })
  rates <- lapply(c(eigenvalues = 1L, contributions = 2L, loadings = 3L), function(part) {
    paste(sprintf("%.1f", 100 * range(rowMeans(sapply(covered, `[[`, part)))), collapse = " to ")
  })
  data.frame(case, n, rates)
}

flag_rates <- function(covariance, n, level) {
  set.seed(3L)
  rates <- replicate(samples, {
    x <- normal_rows(n, covariance)
    fit <- pca_fit(x)
    sapply(list(x, normal_rows(200L, covariance)), function(rows) {
      found <- pca_outliers(fit, rows, k = 2L, level = level)
      c(mean(found$t2 > found$t2_limit), mean(found$q > found$q_limit))
    })
  })
  percent <- stats::setNames(
    100 * c(apply(rates, 1:2, mean)),
    c("t2_fitted", "q_fitted", "t2_new", "q_new")
  )
  data.frame(n, nominal = 100 * (1 - level), as.list(round(percent, 2L)))
}

`%||%` <- rlang::`%||%`
spiked <- covariance_with(c(12, 5, 1.2, 1, 0.8, 0.7, 0.6, 0.5))
pattern <- cbind(rep(c(0.8, 0.1), c(5L, 3L)), rep(c(0.1, 0.7), c(5L, 3L)))
items <- `diag<-`(tcrossprod(pattern), 1)

if ("intervals" %in% parts) {
  print_table(list(
    coverage("Covariance", spiked, 500L),
    coverage("Correlation", items, 500L, scaled = TRUE),
    coverage("Varimax", items, 500L, scaled = TRUE, analyse = pca_rotate)
  ))
}
if ("limits" %in% parts) {
  print_table(Map(flag_rates, list(spiked), c(30L, 30L, 500L, 500L), c(0.95, 0.99)))
}
