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
#' @param x A fit from any fitting function, or from [pca_rotate()].
#' @param matrix A string: `"scores"`, `"loadings"` or `"eigenvalues"`, or one
#'   of broom's other names for them.
#' @param data `NULL` or a data frame: the rows that were fitted.
#' @param newdata `NULL`, or new rows in memory, as for [predict.briskpca()].
#' @param ... Must be empty.
#' @return A data frame.
#'   * `tidy()`: `row`, `PC` and `value` for scores; `column`, `PC` and `value`
#'     for loadings; `PC`, `std.dev`, `percent` and `cumulative` for all the
#'     eigenvalues that are known. If you named components, `component` has the names.
#'     A rotated fit gives its pattern, and the root of each `variance`.
#'   * `augment()`: the data, with the scores as `.fittedPC1` and so on.
#'     Without data, or for a sparse matrix, `.rownames` takes their place. SPSS and
#'     Stata refuse such names, so save `cbind(data, predict(fit, data))` for them.
#'   * `glance()`: one row that describes the fit. It has the `matrix` and the
#'     `solver` of an ordinary fit, and the name of any other `model`.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' tidy(fit, "eigenvalues")
#' head(augment(fit, USArrests))
#' glance(fit)
#' @rawNamespace S3method(tidy, briskpca_model, tidy.briskpca)
#' @export
tidy.briskpca <- function(x, matrix = "scores", ...) {
  check_no_dots(...)
  fit <- open_model(x, "x")
  kinds <- c(
    scores = "scores", u = "scores", samples = "scores", x = "scores",
    loadings = "loadings", v = "loadings", rotation = "loadings", variables = "loadings",
    eigenvalues = "eigenvalues", d = "eigenvalues", pcs = "eigenvalues"
  )
  table <- switch(kinds[[check_choice(matrix, "matrix", names(kinds))]],
    scores = long_table(fit_scores(fit), "row", rownames(fit$x)),
    loadings = long_table(require_loadings(fit), "column", variable_names(fit)),
    eigenvalues = known_spectrum(fit)
  )
  if (any(is_named_component(fit))) table$component <- component_names(fit)[table$PC]
  table
}

# Every component whose variance is known, kept or not.
known_spectrum <- function(fit) {
  shares <- all_shares(fit)
  known <- seq_len(max(match(NA, c(shares, NA)) - 1L, kept_count(fit)))
  list2DF(list(
    PC = known, std.dev = unname(fit$sdev[known]), percent = shares[known],
    cumulative = pmin(cumsum(shares[known]), 1)
  ))
}

# Without `keys`, the rows are numbered.
long_table <- function(values, key, keys) {
  force(values)
  rows <- rep.int(keys %||% seq_len(nrow(values)), rep.int(ncol(values), nrow(values)))
  cells <- list(rows, rep.int(seq_len(ncol(values)), nrow(values)), `dim<-`(t(values), NULL))
  list2DF(stats::setNames(cells, c(key, "PC", "value")))
}

matrix_columns <- function(x) lapply(seq_len(ncol(x)), function(j) unname(x[, j]))

#' @rdname tidy.briskpca
#' @rawNamespace S3method(augment, briskpca_model, augment.briskpca)
#' @export
augment.briskpca <- function(x, data = NULL, newdata = NULL, ...) {
  check_no_dots(...)
  fit <- open_model(x, "x")
  rows <- newdata %||% data
  if (is.null(rows)) {
    scores <- fit_scores(fit)
  } else {
    # Given rows are scored afresh, so their order need not be that of the fit.
    scores <- predict(fit, rows)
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
  rows[paste0(".fitted", colnames(scores))] <- matrix_columns(scores)
  rows
}

#' @rdname tidy.briskpca
#' @rawNamespace S3method(glance, briskpca_model, glance.briskpca)
#' @export
glance.briskpca <- function(x, ...) {
  check_no_dots(...)
  fit <- open_model(x, "x")
  kind <- if (is.null(fit$solver)) {
    list(model = fit$spec$rotation$method %||% fit$spec$model)
  } else {
    list(matrix = matrix_name(fit), solver = fit$solver)
  }
  list2DF(c(list(
    nobs = fit$n, omitted = fit$gaps$omitted %||% 0L, variables = fit$encoder$width,
    components = kept_count(fit), total.variance = fit$total_variance,
    cumulative = fit$cumulative[[kept_count(fit)]]
  ), kind))
}

#' Analyses as data frames
#'
#' @param x The result of [pca_bootstrap()], [pca_retain()], [pca_adequacy()],
#'   [pca_scales()] or [pca_compare()].
#' @param matrix A string: the name of one of its data frames, such as `"loadings"`.
#' @param ... Must be empty.
#' @return A data frame: the one that `matrix` names, the
#'   `evidence` of a retention, or each `variable` and its `msa`.
#' @examples
#' tidy(pca_adequacy(pca_fit(mtcars, scale. = TRUE)))
#' @export
tidy.briskpca_bootstrap <- function(x, matrix = "eigenvalues", ...) {
  check_no_dots(...)
  parts <- c("eigenvalues", "contributions", "cumulative", "loadings")
  open_saved(x, "x", "briskpca_bootstrap")[[check_choice(matrix, "matrix", parts)]]
}

#' @rdname tidy.briskpca_bootstrap
#' @export
tidy.briskpca_retention <- function(x, ...) {
  check_no_dots(...)
  open_saved(x, "x", "briskpca_retention")$evidence
}

#' @rdname tidy.briskpca_bootstrap
#' @export
tidy.briskpca_adequacy <- function(x, ...) {
  check_no_dots(...)
  msa <- open_saved(x, "x", "briskpca_adequacy")$msa
  data.frame(variable = names(msa), msa = unname(msa))
}

#' @rdname tidy.briskpca_bootstrap
#' @export
tidy.briskpca_scales <- function(x, matrix = "reliability", ...) {
  check_no_dots(...)
  open_saved(x, "x", "briskpca_scales")[[check_choice(matrix, "matrix", c("reliability", "items"))]]
}

#' @rdname tidy.briskpca_bootstrap
#' @export
tidy.briskpca_comparison <- function(x, matrix = "congruence", ...) {
  check_no_dots(...)
  parts <- c("congruence", "loadings", "items")
  open_saved(x, "x", "briskpca_comparison")[[check_choice(matrix, "matrix", parts)]]
}
