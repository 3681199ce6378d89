# Times adjusted and two-level fits beside a plain fit and the same job in base R, and then the
# other clinical functions. Usage: bench/run clinical

source("bench/common.R")

n <- 1e6
print_table(lapply(c(50L, 13L), function(p) {
  x <- as.data.frame(factor_data(n, p, 5L))
  covariates <- data.frame(
    age = runif(n, 20, 80), sex = factor(sample(2L, n, TRUE)), site = factor(sample(5L, n, TRUE))
  )
  patients <- cbind(x, covariates)
  visits <- cbind(x, id = sort(sample(1e5, n, TRUE)))
  shuffled <- cbind(x, id = sample(visits$id))
  fit <- found <- NULL
  plain <- best_time(\() pca_fit(x))
  adjusted <- best_time(\() fit <<- pca_fit(patients, adjust = ~ age + sex + site))
  by_lm <- best_time(\() found <<- prcomp(residuals(lm(as.matrix(x) ~ ., covariates))), 1L)
  stopifnot(max(abs(fit$sdev / found$sdev - 1)) < 1e-9)
  at_level <- function(data, level) best_time(\() pca_fit(data, cluster = "id", level = level))
  data.frame(
    p,
    plain_ms = 1000 * plain, adjusted = adjusted / plain,
    within = at_level(visits, "within") / plain, between = at_level(visits, "between") / plain,
    within_shuffled = at_level(shuffled, "within") / plain, lm_over_adjusted = by_lm / adjusted
  )
}))

print_table(lapply(list(c(311L, 9L), c(200003L, 31L)), function(size) {
  x <- as.data.frame(factor_data(size[1L], size[2L], 3L))
  gappy <- as.data.frame(lapply(x, \(column) replace(column, runif(size[1L]) < 0.1, NA)))
  fit <- pca_fit(x, rank. = 3L)
  jobs <- alist(
    fit = pca_fit(x, rank. = 3L), share = pca_share(fit), drift = pca_drift(fit, x),
    pairwise_moments = pca_moments(gappy, missing = "pairwise")
  )
  frame <- environment()
  ms <- lapply(jobs, \(job) 1000 * best_time(\() eval(job, frame)))
  data.frame(n = size[1L], p = size[2L], ms)
}))
