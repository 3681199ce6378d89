# Copies of matrices and columns, which may be as large as the data.

scale_columns <- function(x, factors, threads = NULL) {
  if (is.null(factors)) x else run_core(cpp_scale_columns, x, factors, threads = threads)
}

split_columns <- function(x, names) {
  columns <- run_core(cpp_split_columns, x)
  names(columns) <- names
  columns
}

# The rows of each column in a list. Unlike `[`, this keeps labels and declared
# missing codes whatever is loaded. Matrices get the `row_names`.
take_rows <- function(columns, rows, row_names = NULL) {
  taken <- run_core(cpp_take_rows, columns, rows, row_names, threads = 1L)
  names(taken) <- names(columns)
  for (j in which(vapply(taken, is.null, NA))) taken[j] <- list(take_other_rows(columns[[j]], rows))
  taken
}

take_other_rows <- function(column, rows) {
  if (length(dim(column)) == 2L) {
    return(column[rows, , drop = FALSE])
  }
  if (!is.character(column)) {
    return(column[rows])
  }
  taken <- .subset(column, rows)
  kept <- setdiff(names(attributes(column)), c("names", "dim", "dimnames", "tsp"))
  attributes(taken) <- attributes(column)[kept]
  taken
}
