# Times missing = "impute" beside Amelia (one run, without its bootstrap) and norm. Both peers stop
# at their looser default tolerance. The error is the largest in any correlation, against norm run
# to convergence. Name cases by number to run only those.

source("bench/common.R")

by_norm <- function(x, ...) {
  summary <- norm::prelim.norm(x)
  theta <- norm::em.norm(summary, showits = FALSE, ...)
  cov2cor(norm::getparam.norm(summary, theta)$sigma)
}

by_amelia <- function(x, ...) {
  run <- Amelia::amelia(as.data.frame(x), m = 1, boot.type = "none", p2s = 0, ...)
  # Amelia sorts the columns by their number of missing values.
  back <- order(order(colSums(is.na(x))))
  cov2cor(run$covMatrices[back, back, 1L])
}

compare <- function(name, x, peer) {
  ours <- function() suppressMessages(pca_fit(x, scale. = TRUE, missing = "impute"))
  theirs <- list(norm = by_norm, Amelia = by_amelia, none = \(x) NA)[[peer]]
  answer <- NULL
  seconds <- c(best_time(ours), best_time(function() answer <<- theirs(x)))
  fit <- ours()
  correlations <- fit$loadings %*% (fit$eigenvalues * t(fit$loadings))
  # The patterns of more than 31 columns overflow in norm.
  exact <- if (ncol(x) <= 30L) by_norm(x, criterion = 1e-11) else NA
  data.frame(
    data = name, peer = peer, ms = 1000 * seconds[1L], peer_ms = 1000 * seconds[2L],
    ratio = if (peer == "none") NA else seconds[2L] / seconds[1L],
    from_peer = sprintf("%.0e", max(abs(correlations - answer))),
    error = sprintf("%.0e", max(abs(correlations - exact)))
  )
}

with_missing <- function(x, share) {
  force(x)
  set.seed(2)
  replace(x, sample(length(x), share * length(x)), NA)
}
simulated <- function(n, p, share, peer) {
  name <- sprintf("%d x %d, %g%% missing", n, p, 100 * share)
  compare(name, with_missing(factor_data(n, p), share), peer)
}

cases <- alist(
  simulated(20000L, 50L, 0.1, "Amelia"),
  compare("bfi, 10% more missing", with_missing(as.matrix(psych::bfi[1:25]), 0.1), "norm"),
  compare("bfi", as.matrix(psych::bfi[1:25]), "norm"),
  simulated(1001L, 29L, 0.3, "norm"),
  simulated(100003L, 13L, 0.2, "norm"),
  simulated(3001L, 83L, 0.05, "Amelia"),
  compare("100 x 2000 noise, 10% missing", with_missing(factor_data(100L, 2000L, 0L), 0.1), "none")
)
chosen <- as.integer(commandArgs(TRUE))
print_table(lapply(if (length(chosen) > 0L) cases[chosen] else cases, eval, globalenv()))
