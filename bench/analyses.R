# Polychoric correlations, parallel analysis and the bootstrap, against the usual tools.

source("bench/common.R")
options(mc.cores = 2L)

items <- na.omit(psych::bfi[1:25])
x <- as.matrix(items)

compare <- function(workload, ours, peer, agree) {
  stopifnot(agree(ours(), peer()))
  seconds <- c(best_time(ours), best_time(peer, runs = 2L))
  data.frame(
    workload,
    briskpca = seconds[1L],
    peer = seconds[2L],
    ratio = seconds[2L] / seconds[1L]
  )
}

parallel_by_psych <- function() {
  utils::capture.output(result <- psych::fa.parallel(items, fa = "pc", n.iter = 200L, plot = FALSE))
  result$ncomp
}

bootstrap_by_boot <- function() {
  statistic <- function(x, rows) {
    with(prcomp(x[rows, ], retx = FALSE, scale. = TRUE), c(sdev^2, rotation))
  }
  boot::boot(x, statistic, 1000L, parallel = "multicore", ncpus = 2L)
}

set.seed(1L)
print_table(list(
  compare(
    "Polychoric matrix",
    function() pca_fit(items, correlation = "polychoric"),
    function() psych::polychoric(items, correct = 0, progress = FALSE),
    function(ours, peer) max(abs(ours$details$correlations - peer$rho)) < 1e-4
  ),
  compare(
    "Parallel analysis, 200 draws",
    function() {
      pca_retain(pca_fit(items, scale. = TRUE), "parallel", data = items)$k
    },
    parallel_by_psych,
    `==`
  ),
  compare(
    "Bootstrap, 1000 draws",
    function() pca_bootstrap(pca_fit(items, scale. = TRUE), items),
    bootstrap_by_boot,
    function(ours, peer) {
      abs(ours$eigenvalues$std.error[1L] / sd(peer$t[, 1L]) - 1) < 0.15
    }
  )
))
