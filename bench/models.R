# Kernel, robust, sparse and probabilistic PCA against their peers.
# Usage: bench/run models [WORKLOAD ...]

source("bench/common.R")

# The sine of the largest angle between two subspaces.
subspace_gap <- function(a, b) {
  a <- qr.Q(qr(a))
  norm(qr.resid(qr(b), a), "2")
}

# `theirs` returns the loadings, with which ours are compared.
versus <- function(workload, ours, peer, theirs, compare = subspace_gap) {
  loadings <- NULL
  peer_time <- best_time(function() loadings <<- theirs(), runs = 3L)
  result_row(workload, best_time(ours), peer, peer_time, compare(ours()$loadings, loadings))
}

result_row <- function(workload, time, peer, peer_time, difference) {
  data.frame(
    workload = workload, briskpca = time, peer = peer, peer_time = peer_time,
    ratio = round(peer_time / time, 1L), difference = format(difference, digits = 1L)
  )
}

# The criterion of sparse PCA for these directions, at their best lengths.
sparse_loss <- function(directions, s, penalty, ridge) {
  b <- directions
  image <- s %*% directions
  for (step in 1:100) {
    a <- with(svd(s %*% b), tcrossprod(u, v))
    gain <- colSums(a * image) - penalty / 2 * colSums(abs(directions))
    curvature <- colSums(directions * (image + ridge * directions))
    b <- sweep(directions, 2L, gain / curvature, "*")
  }
  sum(diag(s)) - sum(gain^2 / curvature)
}

versus_sparsepca <- function(n, p) {
  x <- factor_data(n, p)
  # sparsepca states both penalties as shares of the first eigenvalue, and halves the loss.
  first <- pca_fit(x, rank. = 1L)$eigenvalues[[1L]]
  s <- cov(x)
  ridge <- 1e-4 * first / mean(diag(s))
  loss <- function(directions) sparse_loss(directions, s, 2e-3 * first, 1e-4 * first)
  versus(
    sprintf("Sparse, %g x %g, k = 5", n, p),
    function() pca_sparse(x, penalty = 2e-3 * first, rank. = 5L, ridge = ridge),
    "sparsepca", function() sparsepca::spca(x, 5L, alpha = 1e-3, verbose = FALSE)$loadings,
    function(ours, theirs) loss(ours) / loss(theirs) - 1
  )
}

versus_ppca <- function(n, p) {
  x <- factor_data(n, p)
  x[sample(length(x), length(x) / 10)] <- NA
  versus(
    sprintf("Probabilistic, %g x %g, 10%% missing, k = 5", n, p),
    function() suppressMessages(pca_probabilistic(x, rank. = 5L)),
    "pcaMethods", function() pcaMethods::pca(x, "ppca", nPcs = 5L, seed = 1L)@loadings
  )
}

versus_sklearn <- function(workload, x, kernel) {
  ours <- function() suppressWarnings(pca_kernel(x, kernel))
  fit <- ours()
  peer <- run_python("kernel.py", x, 10L, kernel, format(c(fit$kernel$gamma, 1)[1L], digits = 17L))
  difference <- abs(peer[2L] / fit$eigenvalues[[1L]] - 1)
  result_row(workload, best_time(ours), "scikit-learn", peer[1L], difference)
}

versus_kernlab <- function(workload, x) {
  ours <- function() suppressWarnings(pca_kernel(x, "sigmoid"))
  fit <- ours()
  settings <- list(scale = fit$kernel$gamma, offset = fit$kernel$offset)
  first <- NULL
  peer_time <- best_time(runs = 2L, function() {
    first <<- kernlab::eig(kernlab::kpca(x, "tanhdot", settings, features = 10L))[[1L]]
  })
  difference <- abs(first * nrow(x) / (nrow(x) - 1) / fit$eigenvalues[[1L]] - 1)
  result_row(workload, best_time(ours), "kernlab", peer_time, difference)
}

workloads <- list(
  kernel = function() {
    x <- factor_data(3000L, 20L)
    rbind(
      versus_sklearn("Kernel, 3000 x 20, RBF, k = 10", x, "rbf"),
      versus_sklearn("Kernel, 3000 x 20, sigmoid, k = 10", scale(x), "sigmoid"),
      versus_kernlab("Kernel, 3000 x 20, sigmoid, k = 10", scale(x)),
      versus_sklearn("Kernel, 3000 x 3000, given", exp(-as.matrix(dist(x)) / 9), "precomputed")
    )
  },
  robust = function() {
    x <- factor_data(2e4, 50L)
    versus(
      "Robust, 2e4 x 50, k = 5", function() pca_robust(x, rank. = 5L),
      "rrcov", function() rrcov::PcaHubert(x, k = 5L)@loadings
    )
  },
  probabilistic = function() rbind(versus_ppca(2e4, 50L), versus_ppca(200L, 4000L)),
  sparse = function() rbind(versus_sparsepca(2e4, 50L), versus_sparsepca(2000L, 500L)),
  landmarks = function() {
    x <- factor_data(1e6, 20L)
    job <- function() pca_kernel(x, landmarks = 500L)
    seconds <- system.time(megabytes <- extra_memory(job, function(fit) 0))[["elapsed"]]
    cat(sprintf("1e6 x 20, 500 landmarks: %.1f s, %.0f MB beyond the input\n", seconds, megabytes))
  }
)

chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) == 0L) chosen <- names(workloads)
rows <- Filter(is.data.frame, lapply(workloads[chosen], function(run) run()))
if (length(rows) > 0L) print_table(rows)
