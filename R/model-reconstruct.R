#' From components back to the variables
#'
#' `pca_reconstruct()` gives the data as the first `k` components see them.
#' `pca_complete()` keeps every observed value and fills only the gaps.
#'
#' For a fit made with `missing = "impute"`, gaps are filled by its imputation
#' model, so the fitted data give the completed data that were analysed.
#' Otherwise each gap gets its expected value given the rest of its row, under a
#' normal distribution with the fit's components and an even share of the
#' remaining variance in every other direction. An empty row stays empty.
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()]. `pca_reconstruct()` also takes
#'   one from [pca_robust()], and `pca_complete()` one from [pca_probabilistic()].
#' @param newdata Rows in any in-memory form that [predict.briskpca()] takes.
#'   `pca_reconstruct()` defaults to the fit's own rows.
#' @param k `NULL` or a whole number: how many components to use. The default is
#'   all that the fit, or `scores`, has.
#' @param scores `NULL` or a numeric matrix of scores on the leading components,
#'   in place of `newdata`.
#' @return A numeric matrix of the analysed variables in their original units.
#'   An ordered factor comes back as the ranks of its levels, which
#'   [predict.briskpca()] would read as the levels themselves.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' head(pca_reconstruct(fit, k = 2))
#'
#' fit <- pca_fit(airquality[1:4], scale. = TRUE, missing = "impute")
#' head(pca_complete(fit, airquality))
#' @export
pca_reconstruct <- function(fit, newdata = NULL, k = NULL, scores = NULL) {
  fit <- fit_fields(fit, class = c("briskpca", "briskpca_robust"))
  if (!is.null(newdata) && !is.null(scores)) {
    abort_briskpca("argument", "Supply {.arg newdata} or {.arg scores}, not both.")
  }
  if (!is.null(scores)) scores <- check_scores(scores, fit)
  available <- ncol(scores) %||% kept_count(fit)
  used <- seq_len(check_count(k %||% available, "k", available))
  loadings <- fit$rotation[, used, drop = FALSE]
  if (!is.null(newdata)) {
    scores <- project_rows(fit, newdata, loadings, NULL, parent.frame())
  }

  # cbind(scores, 1) times these coefficients, without copying the scores.
  transform <- known_transform(fit)
  table <- table_of(scores %||% fit_scores(fit), used)
  check_dense_size(table$n, nrow(loadings), "The rebuilt data")
  table$blocks <- c(list(rep(1, table$n)), table$blocks)
  table$select <- c(1L, used + 1L)
  table$names <- c("", colnames(loadings))
  table$p <- length(table$select)
  identity <- list(center = numeric(table$p), scale = rep(1, table$p))
  run_core(cpp_project, table, identity, rbind(transform$center, t(loadings * transform$scale)))
}

check_scores <- function(scores, fit) {
  if (is.numeric(scores) && is.null(dim(scores))) {
    scores <- if (kept_count(fit) == 1L) cbind(scores, deparse.level = 0L) else t(scores)
  }
  if (is.data.frame(scores)) scores <- as.matrix(scores)
  if (!is.numeric(scores) || !is.matrix(scores) || !ncol(scores) %in% seq_len(kept_count(fit))) {
    abort_argument(
      "scores",
      sprintf("a numeric matrix of at most %d columns", kept_count(fit)),
      scores
    )
  }
  if (any(startsWith(c("", colnames(scores)), ".fitted"), na.rm = TRUE)) {
    colnames(scores) <- sub("^[.]fitted", "", colnames(scores))
  }
  leading <- colnames(fit$rotation)[seq_len(ncol(scores))]
  if (!any(colnames(scores) %in% colnames(fit$rotation))) {
    return(scores)
  }
  if (!setequal(colnames(scores), leading)) {
    abort_absent(setdiff(leading, colnames(scores)), "scores")
  }
  if (identical(colnames(scores), leading)) scores else scores[, leading, drop = FALSE]
}

#' @rdname pca_reconstruct
#' @export
pca_complete <- function(fit, newdata) {
  fit <- open_fit(fit, class = c("briskpca", "briskpca_probabilistic"))
  if (missing(newdata)) {
    abort_argument("newdata", "the rows to complete", NULL)
  }
  table <- new_rows_table(fit$blueprint, nrow(fit$rotation), newdata, parent.frame())
  check_expansion(table, table$p, "The completed data")
  run_core(cpp_materialize, table, c(known_transform(fit), list(gap_model = gap_model(fit))))
}

# See GapModel in src/models/imputation.h.
gap_model <- function(fit) {
  if (!is.null(fit$details$shrinkage)) {
    return(fit$details)
  }
  p <- nrow(fit$rotation)
  # With p - 1 components and the last as noise, the model is the full covariance.
  k <- max(min(sum(!is_null_component(fit)), p - 1L), 1L)
  shares <- unname(fit$contribution)
  rest <- if (kept_count(fit) == p) sum(shares[-seq_len(k)]) else 1 - sum(shares[seq_len(k)])
  noise <- max(rest, 0) / max(p - k, 1L)
  list(
    vectors = fit$rotation[, seq_len(k), drop = FALSE],
    shrinkage = pmax(1 - noise / shares[seq_len(k)], 0)
  )
}
