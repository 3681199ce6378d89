# The populations of the calibration benchmark. Each is a function that draws n rows.

# Items that each load on one factor. The factors have the correlation `phi`.
factor_correlations <- function(sizes, loadings, phi = 0) {
  k <- length(sizes)
  pattern <- diag(k)[rep(seq_len(k), sizes), , drop = FALSE] * rep(rep_len(loadings, k), sizes)
  `diag<-`(pattern %*% (diag(1 - phi, k) + phi) %*% t(pattern), 1)
}

normal_items <- function(correlations) {
  root <- chol(correlations)
  function(n) {
    x <- matrix(rnorm(n * ncol(root)), n) %*% root
    `colnames<-`(x, paste0("v", seq_len(ncol(x))))
  }
}

noise <- function(p) {
  function(n) matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("v", seq_len(p))))
}

# Three factors with loadings on every one of many columns.
wide_factors <- function(p) {
  pattern <- withr::with_seed(1L, matrix(rnorm(3L * p), 3L) * c(1, 0.7, 0.5))
  function(n) noise(p)(n) + matrix(rnorm(3L * n), n) %*% pattern
}

transformed <- function(population, change) function(n) change(population(n))
binary <- function(population, share) transformed(population, \(x) 1 * (x > qnorm(1 - share)))
lognormal <- function(population, sd = 0.5) transformed(population, \(x) exp(sd * x))

# Five answers, of which half are the lowest.
likert <- function(population) {
  transformed(population, \(x) replace(x, TRUE, findInterval(x, c(0, 0.7, 1.2, 1.7))))
}

with_missing <- function(x, share) replace(x, runif(length(x)) < share, NA)

# The later columns are missing more often where the first is high.
with_dependent_missing <- function(x, share) {
  replace(x, col(x) > 1L & runif(length(x)) < 2 * share * rank(x[, 1L]) / nrow(x), NA)
}

# Five proper imputations, by data augmentation under the normal model.
imputations <- function(x, share) {
  x <- with_missing(x, share)
  prepared <- norm::prelim.norm(x)
  norm::rngseed(sample.int(1e6, 1L))
  start <- norm::em.norm(prepared, showits = FALSE)
  one <- function() norm::imp.norm(prepared, norm::da.norm(prepared, start, steps = 20L), x)
  mitools::imputationList(replicate(5L, as.data.frame(one()), simplify = FALSE))
}

# Clusters of these sizes. The population's correlations hold both within and between them.
clustered_rows <- function(population, sizes, icc) {
  id <- rep(seq_along(sizes), sizes)
  x <- sqrt(icc) * population(length(sizes))[id, ] + sqrt(1 - icc) * population(length(id))
  data.frame(x, id)
}

unequal_sizes <- function(count, mean) ceiling(mean * qexp(ppoints(count)))

# Rows near the centre are sampled more often, so that the large weights go with large values.
informative_rows <- function(population, n) {
  x <- population(20L * n)
  chance <- exp(-0.7 * abs(x[, 1L]) - 0.7 * abs(x[, 2L]))
  taken <- runif(nrow(x)) < n * chance / sum(chance)
  data.frame(x[taken, ], w = 1 / chance[taken])
}

ten_correlations <- factor_correlations(c(4L, 3L, 3L), c(0.75, 0.72, 0.68), 0.2)
ten_items <- normal_items(ten_correlations)
questionnaire <- normal_items(factor_correlations(rep(5L, 5L), c(0.7, 0.65, 0.6, 0.55, 0.5), 0.2))
equal_factors <- normal_items(factor_correlations(rep(5L, 5L), 0.6))
two_factors <- normal_items(factor_correlations(c(9L, 6L), c(0.6, 0.7), 0.4))
