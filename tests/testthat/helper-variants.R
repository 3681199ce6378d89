# Each model with settings that suit the four measurements of iris.
variant_fitters <- list(
  kernel = function(x, ...) pca_kernel(x, ..., rank. = 2),
  robust = function(x, ...) pca_robust(x, ..., rank. = 2),
  sparse = function(x, ...) pca_sparse(x, ..., nonzero = c(3, 2)),
  probabilistic = function(x, ...) pca_probabilistic(x, ..., rank. = 2)
)

# `x` with each column's sign turned to agree with `reference`.
signs_as_in <- function(x, reference) {
  unname(x) * rep(sign(colSums(x * reference)), each = nrow(x))
}

# The sine of the largest angle between the spans of two sets of columns.
span_gap <- function(a, b) norm(qr.resid(qr(b), qr.Q(qr(a))), "2")

# Rows near a random subspace, whose orthonormal basis is the attribute `basis`.
planted_rows <- function(n, p, sds, noise) {
  basis <- qr.Q(qr(matrix(rnorm(p * length(sds)), p)))
  x <- matrix(rnorm(n * length(sds)), n) %*% (sds * t(basis)) + rnorm(n * p, sd = noise)
  structure(x, basis = basis)
}
