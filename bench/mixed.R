# Times pca_mixed() beside its peers, and checks the answers.

source("bench/common.R")

set.seed(1)
mixed_data <- function(n, numbers, sizes) {
  trait <- rnorm(n)
  factors <- lapply(sizes, function(size) cut(rank(trait + 2 * rnorm(n)), size, letters[1:size]))
  columns <- c(replicate(numbers, trait + 2 * rnorm(n), simplify = FALSE), factors)
  list2DF(setNames(columns, paste0("v", seq_along(columns))))
}

by_hand <- function(data) {
  z <- do.call(cbind, lapply(data, function(x) {
    if (!is.factor(x)) {
      return((x - mean(x)) / sqrt(mean((x - mean(x))^2)))
    }
    shares <- tabulate(x) / length(x)
    t((diag(length(shares)) - shares) / sqrt(shares))[x, ]
  }))
  pairs <- eigen(crossprod(z) / nrow(z), symmetric = TRUE)
  list(values = pairs$values[1:5], scores = z %*% pairs$vectors[, 1:5])
}

race <- function(name, ours, peer, agrees) {
  fit <- found <- NULL
  seconds <- c(best_time(\() fit <<- ours()), best_time(\() found <<- peer(), 2L))
  stopifnot(agrees(fit, found))
  ms <- 1000 * seconds
  data.frame(name, ms = ms[1L], peer_ms = ms[2L], ratio = ms[2L] / ms[1L])
}
close_to <- function(a, b) max(abs(a / b - 1)) < 1e-8

mixed <- mixed_data(1e5, 20L, rep_len(2:8, 20L))
odd <- mixed_data(30011, 3L, c(17L, 2L, 9L, 23L, 5L))
items <- list2DF(lapply(na.omit(psych::bfi[1:25]), ordered))
print_table(c(
  lapply(list(mixed, odd), function(data) {
    race(
      paste("Mixed, by hand, n =", nrow(data)), \() pca_mixed(data, rank. = 5), \() by_hand(data),
      function(a, b) close_to(a$eigenvalues, b$values)
    )
  }),
  list(
    race(
      "Factors, MASS::mca", \() pca_mixed(mixed[21:40], rank. = 5), \() MASS::mca(mixed[21:40], 5),
      function(a, b) close_to(a$eigenvalues / 20, b$d^2)
    ),
    race(
      "Optimal, Gifi::princals", \() pca_mixed(items, ordinal = "optimal", rank. = 5),
      function() Gifi::princals(data.frame(lapply(items, as.integer)), 5),
      function(a, b) sum(a$eigenvalues) >= sum(b$evals[1:5]) - 1e-8
    )
  )
))

large <- mixed_data(1e6, 0L, rep(10L, 20L))
cat("1e6 rows, 200 categories:", round(extra_memory(\() pca_mixed(large, rank. = 5))), "MB extra\n")
