bfi_items <- function() package_data("bfi", "psych")[1:25]

bfi_fit <- function(...) quietly(pca_fit(bfi_items(), scale. = TRUE, ...))

# `items` noisy indicators of each of some independent factors.
indicator_data <- function(n, factors, items = 5L, seed = 1L) {
  common <- random_matrix(n, factors, seed)[, rep(seq_len(factors), each = items)]
  x <- common + 0.7 * random_matrix(n, factors * items, seed + 1L)
  colnames(x) <- paste0("v", seq_len(ncol(x)))
  x
}

# The columns of `x` in the order and with the signs of those of `target`.
aligned_to <- function(x, target) {
  cosines <- crossprod(target, unclass(x)) / rep(sqrt(colSums(x^2)), each = ncol(x))
  order <- max.col(abs(cosines))
  sweep(unclass(x)[, order], 2L, sign(cosines[cbind(seq_along(order), order)]), `*`)
}
