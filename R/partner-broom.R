#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

#' A fit as data frames
#'
#' The columns are those that broom gives for `prcomp()`. Percentages are shares
#' of the total variance, however few components were kept.
#'
#' @param x A fit from [pca_fit()] or [pca_cov()].
#' @param matrix A string: `"scores"`, `"loadings"` or `"eigenvalues"`, or one
#'   of broom's other names for them.
#' @param data `NULL` or a data frame: the rows that were fitted.
#' @param newdata `NULL`, or new rows in memory, as for [predict.briskpca()].
#' @param ... Must be empty.
#' @return A data frame.
#'   * `tidy()`: `row`, `PC` and `value` for scores; `column`, `PC` and `value`
#'     for loadings; `PC`, `std.dev`, `percent` and `cumulative` for eigenvalues.
#'   * `augment()`: the data, with the scores as `.fittedPC1` and so on.
#'     Without data, or for a sparse matrix, `.rownames` takes their place.
#'   * `glance()`: one row that describes the fit.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' tidy(fit, "eigenvalues")
#' head(augment(fit, USArrests))
#' glance(fit)
#' @export
tidy.briskpca <- function(x, matrix = "scores", ...) {
  check_no_dots(...)
  fit <- open_model(x, "x")
  kinds <- c(
    scores = "scores", u = "scores", samples = "scores", x = "scores",
    loadings = "loadings", v = "loadings", rotation = "loadings", variables = "loadings",
    eigenvalues = "eigenvalues", d = "eigenvalues", pcs = "eigenvalues"
  )
  switch(kinds[[check_choice(matrix, "matrix", names(kinds))]],
    scores = long_table(fit_scores(fit), "row", rownames(fit$x)),
    loadings = long_table(model_loadings(fit), "column", variable_names(fit)),
    eigenvalues = list2DF(list(
      PC = seq_len(kept_count(fit)), std.dev = unname(kept_sdev(fit) %||% sqrt(fit$eigenvalues)),
      percent = unname(fit$contribution), cumulative = unname(fit$cumulative)
    ))
  )
}

# Without `keys`, the rows are numbered.
long_table <- function(values, key, keys) {
  force(values)
  cells <- run_core(cpp_by_rows, values)
  if (!is.null(keys)) cells$row <- keys[cells$row]
  list2DF(stats::setNames(cells, c(key, "PC", "value")))
}

#' @rdname tidy.briskpca
#' @export
augment.briskpca <- function(x, data = NULL, newdata = NULL, ...) {
  check_no_dots(...)
  fit <- open_model(x, "x")
  rows <- newdata %||% data
  if (is.null(rows)) {
    scores <- fit_scores(fit)
  } else {
    # Given rows are scored afresh, so their order need not be that of the fit.
    scores <- do.call(predict, list(fit, rows), envir = parent.frame())
    name <- if (is.null(newdata)) "data" else "newdata"
    rows <- as_new_rows(rows, nrow(scores) == 1L, name)
  }
  # A sparse matrix is not made dense to sit beside its scores.
  rows <- if (is.null(rows) || isS4(rows)) {
    list2DF(list(.rownames = rownames(scores) %||% as.character(seq_len(nrow(scores)))))
  } else {
    as_data_frame(rows, name)
  }
  # A data.table is changed in place, and so must not share its columns.
  if (inherits(rows, "data.table")) rows <- rlang::duplicate(rows)
  columns <- split_columns(scores, paste0(".fitted", colnames(scores)))
  rows[names(columns)] <- columns
  rows
}

#' @rdname tidy.briskpca
#' @export
glance.briskpca <- function(x, ...) {
  check_no_dots(...)
  fit <- fit_fields(x, "x")
  list2DF(list(
    nobs = fit$n, omitted = fit$gaps$omitted %||% 0L, variables = nrow(fit$rotation),
    components = kept_count(fit), total.variance = fit$total_variance,
    cumulative = fit$cumulative[[kept_count(fit)]], matrix = matrix_name(fit), solver = fit$solver
  ))
}
