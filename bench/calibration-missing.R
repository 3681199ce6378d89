# How far missing values move the share of three components, in percentage points: the mean
# difference from the same rows when complete, and how often the fit warns of a bias.
#
# Usage: bench/run calibration-missing [RUNS [CASE ...]]

source("bench/common.R")

# Items that each load on one of three correlated factors.
questionnaire <- function(n, p) {
  factors <- sqrt(0.8) * matrix(rnorm(3 * n), n) + sqrt(0.2) * rnorm(n)
  loadings <- rep(seq(0.85, 0.55, length.out = p), each = n)
  loadings * factors[, rep_len(1:3, p)] + sqrt(1 - loadings^2) * rnorm(n * p)
}

# Five answers, of which the first is given by half.
skewed <- function(x) array(findInterval(x, qnorm(c(0.5, 0.75, 0.9, 0.97))), dim(x))

at_random <- function(x, share) runif(length(x)) < share

# The first three items are complete. High answers to them make the others likelier to be missing.
by_other_items <- function(x, share) {
  chance <- 2 * share * ncol(x) / (ncol(x) - 3) * rank(rowSums(x[, 1:3])) / nrow(x)
  runif(length(x)) < chance & col(x) > 3L
}

# Rows with a high first item weigh more.
informative <- function(x) exp(0.4 * x[, 1L] + rnorm(nrow(x), sd = 0.4))

new_case <- function(name, n, p, shape = identity, lose = at_random, weigh = function(x) NULL) {
  as.list(environment())
}

cases <- list(
  new_case("normal", 500L, 10L),
  new_case("skewed items", 500L, 10L, shape = skewed),
  new_case("missing by other items", 500L, 10L, lose = by_other_items),
  new_case("skewed, by other items", 500L, 10L, shape = skewed, lose = by_other_items),
  new_case("informative weights", 500L, 10L, weigh = informative),
  new_case("more items", 1000L, 25L),
  new_case("wide", 150L, 300L),
  new_case("few rows", 100L, 10L),
  new_case("few rows, more items", 100L, 25L),
  new_case("few rows, wide", 50L, 200L)
)

# The share, and whether the fit doubts it.
share_of_three <- function(x, weights, missing) {
  fit <- suppressMessages(pca_fit(
    x,
    scale. = TRUE, rank. = 3, weights = weights, missing = missing, retx = FALSE, threads = 1
  ))
  100 * c(fit$cumulative[[3L]], !is.null(fit$details$imputation_doubts))
}

calibrate <- function(case, runs) {
  set.seed(1)
  shares <- c(0.1, 0.2, 0.3)
  results <- replicate(runs, {
    x <- case$shape(questionnaire(case$n, case$p))
    weights <- case$weigh(x)
    complete <- share_of_three(x, weights, "fail")
    vapply(shares, function(share) {
      share_of_three(replace(x, case$lose(x, share), NA), weights, "impute") - complete
    }, numeric(2L))
  })
  means <- rowMeans(results, dims = 2L)
  cells <- sprintf("%+.2f (%.0f%%)", means[1L, ], means[2L, ])
  data.frame(
    case = case$name, size = paste(case$n, "x", case$p), runs,
    as.list(setNames(cells, paste0(100 * shares, "% missing"))),
    `standard error` = round(max(apply(results[1L, , ], 1L, sd)) / sqrt(runs), 2L),
    check.names = FALSE
  )
}

arguments <- as.integer(commandArgs(TRUE))
if (length(arguments) > 1L) cases <- cases[arguments[-1L]]
print_table(lapply(cases, calibrate, runs = c(arguments, 1000L)[1L]))
