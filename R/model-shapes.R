# How far the variables are from normal, which decides whether estimates and intervals can be trusted.

# A typical shape is judged from at most this many evenly spread columns.
most_shape_columns <- 25L

# The median over `columns` of the size of their `skewness`, and of their `size`: the number of
# equally weighted normal rows that would give a variance as precisely. Rows of weight 0 are left out.
typical_shape <- function(table, columns, weights, frequencies) {
  weights <- abs(weights %||% rep(1, table$n))
  chosen <- seq(1, length(columns), length.out = min(length(columns), most_shape_columns))
  shapes <- vapply(columns[round(chosen)], function(j) {
    x <- table_column(table, j)
    known <- which(!is.na(x) & weights > 0)
    w <- weights[known] / sum(weights[known])
    z <- x[known] - sum(w * x[known])
    z <- z / max(abs(z), 0)
    z <- z / sqrt(sum(w * z^2))
    shares <- if (frequencies) w / sum(weights[known]) else w^2
    c(abs(sum(w * z^2 * z)), 2 / sum(shares * (z^2 - 1)^2))
  }, numeric(2L))
  list(
    skewness = stats::median(shapes[1L, ], na.rm = TRUE),
    size = stats::median(shapes[2L, ], na.rm = TRUE)
  )
}
