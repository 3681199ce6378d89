# Identities that hold for any shape, kind of input and choice of options.

random_case <- function(seed) {
  withr::local_seed(seed)
  n <- sample(c(4:40, 200, 1001), 1L)
  p <- sample(c(1:12, 33, 70), 1L)
  x <- round(100 * correlated_data(n, p, seed))
  convert <- sample(list(identity, as.data.frame, function(x) `storage.mode<-`(x, "integer")), 1L)
  list(
    x = x,
    convert = convert[[1L]],
    order = sample(n),
    units = 10^runif(p, -6, 6),
    weights = if (runif(1L) < 0.5) runif(n, 1, 4) else rep(1, n),
    options = list(
      # Random whole numbers now and then end on -99.
      screen = FALSE,
      scale. = runif(1L) < 0.5,
      solver = sample(all_solvers, 1L),
      divisor = sample(c("n", "n-1"), 1L),
      weight_type = sample(c("sampling", "frequency"), 1L)
    )
  )
}

test_that("the defining identities hold on random problems", {
  for (seed in 1:60) {
    case <- random_case(seed)
    fit_to <- function(x, weights = case$weights) {
      do.call(pca_fit, c(list(x, weights = weights), case$options))
    }
    fit <- fit_to(case$convert(case$x))
    real <- seq_len(fit$rank)
    size <- max(abs(fit$x))
    expect_within(crossprod(case$weights, fit$x) / sum(case$weights), 0 * fit$sdev, 1e-10 * size)
    expect_within(crossprod(fit$loadings), diag(length(fit$sdev)), 1e-10)
    expect_within(pca_reconstruct(fit), case$x, 1e-9 * max(abs(case$x)))
    expect_within(predict(fit, case$x), fit$x, 1e-9 * size)
    expect_within(fit$cumulative[[fit$rank]], 1, 1e-10)

    shuffled <- fit_to(case$x[case$order, , drop = FALSE], case$weights[case$order])
    expect_within(shuffled$x[, real], fit$x[case$order, real], 1e-7 * size)
    units <- if (case$options$scale.) case$units else case$units[1L]
    converted <- fit_to(t(t(case$x) * units))
    expect_within(converted$loadings[, real], fit$loadings[, real], 1e-7)
  }
})
