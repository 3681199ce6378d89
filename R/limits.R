#' Size limits
#'
#' A request beyond one of these limits is refused as soon as its size is known,
#' with an error that names the remedy. Data in memory have at most 2^31 - 1
#' rows; [pca_moments()] and the [engines][pca_engines] take more in pieces.
#'
#' # Sizes
#'
#' These give an error of class `briskpca_error_too_large`.
#'
#' | Of | At most |
#' |---|--:|
#' | The shorter side, for all components, `"eigen"` or `"svd"` | `r limit_text("order")` |
#' | Components, when both sides are longer than that | `r limit_text("components")` |
#' | Columns, where their whole matrix is stored | `r limit_text("order")` |
#' | Columns with `missing = "pairwise"` | `r limit_text("pairwise")` |
#' | Values in a dense result or copy | `r limit_text("values")` |
#' | Values in all draws, or in rows repeated by frequency | `r limit_text("drawn_values")` |
#' | Variables in a sparse component, unless it has all | `r limit_text("nonzero")` |
#' | Levels of an ordinal column | `r limit_text("levels")` |
#' | Categories of a covariate | `r limit_text("categories")` |
#' | Categories of a nominal variable, and at most half the rows | `r limit_text("categories")` |
#' | Variables or rows named in one plot | `r limit_text("labels")` |
#' | Gigabytes in a kernel matrix | `memory_limit` in [pca_kernel()] |
#'
#' A `cutoff` or `tol` leaves the number of components open. Such a fit is refused
#' once the components found so far show that it needs too many.
#'
#' The whole matrix is stored by Spearman and polychoric correlations,
#' [pca_cov()], [pca_moments()], the engines and [pca_adequacy()]. The limit on
#' values applies to what is made from a sparse matrix, and to [pca_robust()],
#' [pca_reconstruct()] and kernel scores. A value takes 8 bytes.
#'
#' # Arguments
#'
#' These give an error of class `briskpca_error_argument`.
#'
#' | Argument | At most |
#' |---|--:|
#' | `threads` | `r limit_text("threads")` |
#' | `times`, `draws` | `r limit_text("draws")` |
#' | `folds` | `r limit_text("folds")` |
#' | `max_iter` | `r limit_text("iterations")` |
#' | `k` in [pca_rotate()] | `r limit_text("rotated")` |
#' | `rank.` in [pca_robust()] | `r limit_text("robust_rank")` |
#' | `min_cell` in [pca_share()] | 50 |
#' | `degree` in [pca_kernel()] | `r limit_text("degree")` |
#'
#' # Memory and threads
#'
#' A job within the limits may still need more memory than the machine has. If
#' the system refuses it, the error has class `briskpca_error_out_of_memory`. If
#' the system refuses a thread, the job goes on with those it has, to the same
#' result.
#'
#' # Magnitudes
#'
#' The SD of a column must lie between 1e-290 and 1e300. Eigenvalues are squares
#' of SDs, and so are `Inf` or 0 for data beyond about 1e154 or 1e-162. The SDs,
#' loadings, scores and contributions are still right.
#'
#' @name pca_limits
#' @examples
#' try(pca_kernel(cbind(seq_len(1e5))))
NULL

limits <- list(
  # A square matrix of this order takes 3.2 GB, and decomposing it about four times that.
  order = 20000,
  components = 5000,
  # Pairwise sums fill up to five matrices of this order.
  pairwise = 10000,
  values = 2e9,
  drawn_values = 2.5e8,
  nonzero = 2000,
  levels = 100,
  categories = 1000,
  labels = 5000,
  threads = 1024,
  draws = 1e5,
  folds = 1000,
  iterations = 1e7,
  rotated = 200,
  robust_rank = 50,
  degree = 100
)

limit_text <- function(limit) format_count(limits[[limit]])

# `request` and `remedy` are cli templates. Both see the `size` as text.
check_limit <- function(size, limit, request, remedy) {
  if (size > limits[[limit]]) {
    size <- format_count(size)
    problem <- paste0(request, "; the limit is {limit_text(limit)}.")
    abort_briskpca("too_large", c(problem, i = remedy))
  }
}

check_matrix_order <- function(p, job, remedy = "Select fewer columns.") {
  check_limit(p, "order", paste(job, "would store the whole matrix of {size} columns"), remedy)
}

check_dense_size <- function(rows, columns, what, remedy = "Take the rows in smaller pieces.") {
  check_limit(as.double(rows) * columns, "values", paste(what, "would hold {size} values"), remedy)
}

# For `columns` values per row. Dense data have shown by their own size that there is room.
check_expansion <- function(table, columns, ...) {
  if (!is.null(table$sparse)) check_dense_size(table$n, columns, ...)
}

check_fit_size <- function(table, options, correlation = "pearson") {
  if (table$p <= limits$pairwise && is.null(table$sparse)) {
    return(invisible())
  }
  if (options$missing == "pairwise") {
    remedy <- "Use {.code missing = \"impute\"}."
    check_limit(table$p, "pairwise", "Pairwise deletion would pair {size} columns", remedy)
  }
  if (options$missing == "impute" && anyNA(table$sparse$values)) {
    check_expansion(table, table$p, "The rows that EM reads", "Fit fewer rows.")
  }
  if (!identical(correlation, "pearson")) {
    remedy <- "Select fewer columns, or use {.code correlation = \"pearson\"}."
    check_matrix_order(table$p, "This kind of correlation", remedy)
    check_expansion(table, table$p, "The ranks", remedy)
  }
  order <- min(table$n, table$p)
  if (options$solver %in% c("eigen", "svd")) {
    check_limit(
      order,
      "order",
      "This solver would decompose a matrix of order {size}",
      "Set {.arg rank.}, and use {.code solver = \"auto\"}."
    )
  }
  # A cutoff leaves the number of components open.
  closed <- is.null(options$tol) && !isTRUE(options$cutoff < 1)
  k <- min(max(if (closed) options$rank %||% order else 1L, options$impute_rank), order)
  if (order > limits$order) {
    check_limit(
      k,
      "components",
      "The fit would compute {size} components of data that are large on both sides",
      "Ask for fewer with {.arg rank.} or {.arg cutoff}."
    )
  }
  if (!is.null(table$sparse)) {
    check_dense_size(
      as.double(table$p) + if (isTRUE(options$scores)) table$n else 0,
      k,
      "The fit",
      "Ask for fewer components with {.arg rank.}, or for no scores with {.code retx = FALSE}."
    )
  }
}
