# How far the variables are from normal, which decides how far estimates and intervals hold.

# A typical shape is judged from at most this many evenly spread columns.
most_shape_columns <- 25L

# The medians over `columns` of:
#
# skewness    Its absolute value.
# size        The number of independent normal rows that would give a variance as precisely.
# clustering  How many times the `clusters` multiply the variance of a mean.
typical_shape <- function(table, columns, weights, frequencies, clusters = NULL) {
  weights <- abs(weights %||% rep(1, table$n))
  chosen <- seq(1, length(columns), length.out = min(length(columns), most_shape_columns))
  shapes <- vapply(columns[round(chosen)], function(j) {
    x <- table_column(table, j)
    known <- which(!is.na(x) & weights > 0)
    w <- weights[known] / sum(weights[known])
    z <- x[known] - sum(w * x[known])
    z <- z / max(abs(z), 0)
    z <- z / sqrt(sum(w * z^2))
    # The variances of the means of z and of z^2.
    terms <- w * cbind(z, z^2 - 1)
    alone <- colSums(terms^2 / if (frequencies) weights[known] else 1)
    together <- if (is.null(clusters)) alone else colSums(rowsum(terms, clusters[known])^2)
    c(abs(sum(w * z^2 * z)), 2 / together[[2L]], together[[1L]] / alone[[1L]])
  }, c(skewness = 0, size = 0, clustering = 0))
  as.list(apply(shapes, 1L, stats::median, na.rm = TRUE))
}
