# Times missing = "impute" beside missMDA::imputePCA(), which stops at its looser default.

source("bench/common.R")

compare <- function(name, x, k) {
  ours <- function() suppressMessages(pca_fit(x, scale. = TRUE, missing = "impute", rank. = k))
  peer <- function(...) missMDA::imputePCA(x, ncp = k, ...)$completeObs
  exact <- peer(threshold = 1e-12)
  seconds <- c(best_time(ours), best_time(peer))
  data.frame(
    data = name, ms = 1000 * seconds[1L], missMDA_ms = 1000 * seconds[2L],
    ratio = seconds[2L] / seconds[1L],
    difference = sprintf("%.0e", max(abs(pca_complete(ours(), x) - exact)))
  )
}

with_gaps <- function(x, share) replace(x, sample(length(x), share * length(x)), NA)
print_table(list(
  compare("2e4 x 50, 10% missing, k = 5", with_gaps(factor_data(2e4, 50), 0.1), 5L),
  compare("1001 x 173, 30% missing, k = 3", with_gaps(factor_data(1001, 173), 0.3), 3L),
  compare("bfi, k = 5", as.matrix(psych::bfi[1:25]), 5L)
))
