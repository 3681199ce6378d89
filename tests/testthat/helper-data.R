all_solvers <- c("auto", "power", "svd", "eigen", "lanczos", "randomized")

random_matrix <- function(n, p, seed = 1L) {
  withr::with_seed(seed, matrix(rnorm(n * p), n, p))
}

# Correlated columns with different means and spreads, named v1, v2, ...
correlated_data <- function(n, p, seed = 1L) {
  x <- random_matrix(n, p, seed) +
    random_matrix(n, 3L, seed + 1L) %*% random_matrix(3L, p, seed + 2L)
  x <- x * rep(1 + seq_len(p) %% 3, each = n) + rep(seq_len(p), each = n)
  colnames(x) <- paste0("v", seq_len(p))
  x
}

# Centred data whose components have exactly these SDs.
data_with_sds <- function(sds, n, p = length(sds), seed = 1L) {
  k <- length(sds)
  left <- qr.Q(qr(cbind(1, random_matrix(n, k, seed))))[, -1L, drop = FALSE]
  right <- qr.Q(qr(random_matrix(p, k, seed + 1L)))
  sqrt(n - 1) * left %*% (sds * t(right))
}

with_gaps <- function(x, share, seed = 1L) {
  withr::with_seed(seed, replace(x, sample(length(x), share * length(x)), NA))
}

package_data <- function(name, package) {
  testthat::skip_if_not_installed(package)
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  found[[name]] %||% as.list(found)
}

quietly <- function(code) suppressMessages(code, classes = "briskpca_message")
