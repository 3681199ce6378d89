# The peers of pca_fit(). Each returns the SDs, having computed the scores too.

by_hand <- function(x, k) {
  z <- x - rep(colMeans(x), each = nrow(x))
  tall <- nrow(x) >= ncol(x)
  pairs <- eigen(if (tall) crossprod(z) else tcrossprod(z), symmetric = TRUE)
  vectors <- pairs$vectors[, seq_len(if (k > 0) k else min(dim(x))), drop = FALSE]
  if (tall) z %*% vectors else crossprod(z, vectors)
  sqrt(pmax(pairs$values, 0) / (nrow(x) - 1))
}

truncated_sds <- function(result, x) {
  result$u * rep(result$d, each = nrow(x))
  result$d / sqrt(nrow(x) - 1)
}

peers <- list(
  "by hand" = by_hand,
  prcomp = function(x, k) prcomp(x, rank. = if (k > 0) k)$sdev,
  irlba = function(x, k) truncated_sds(irlba::irlba(x, k, center = Matrix::colMeans(x)), x),
  RSpectra = function(x, k) truncated_sds(RSpectra::svds(x, k, opts = list(center = TRUE)), x)
)

# The standard test data without their means, seen through a random mask.
sparse_factor_data <- function(n, p, fill) {
  set.seed(1)
  x <- Matrix::rsparsematrix(n, p, fill)
  columns <- rep(seq_len(p), diff(x@p))
  x@x <- x@x / 2
  for (j in 1:30) x@x <- x@x + rnorm(n)[x@i + 1L] * rnorm(p)[columns] / j
  x
}
