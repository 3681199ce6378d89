#' PCA of a published covariance or correlation matrix
#'
#' Use `pca_cov()` when you have a paper's or a textbook's matrix, but not the rows
#' behind it. It gives the eigenvalues and loadings that the rows would have given. If
#' you also know the means and SDs, the fit can score rows of your own.
#'
#' A printed matrix is rounded, which can give it small negative eigenvalues. A warning
#' reports them. They are left out, and contributions are shares of the positive ones.
#'
#' @param cov A symmetric numeric matrix or data frame, in which one triangle
#'   may be NA, or a list with `cov`, `center` and `n.obs` as from [cov.wt()].
#' @param n `NULL` or a number: the sample size.
#' @param center `NULL` or a numeric vector: the means. Without them there are
#'   no intercepts, and new rows cannot be scored.
#' @param scale. A flag: whether to turn a covariance matrix into correlations.
#' @param sd `NULL` or a numeric vector: the SDs that belong to a correlation
#'   matrix. They are needed to score new rows in their own units.
#' @inheritParams pca_fit
#' @param solver A string, as in [pca_fit()]. The SVD of a covariance matrix is
#'   its eigendecomposition, so `"svd"` means `"eigen"`.
#' @param ... Must be empty.
#'
#' @return A fit without scores; see [briskpca-fit].
#' @examples
#' pca_cov(Harman23.cor, cutoff = 0.8)
#' pca_cov(cov(USArrests), n = 50, center = colMeans(USArrests), scale. = TRUE)
#' @export
pca_cov <- function(cov, n = NULL, center = NULL, scale. = FALSE, sd = NULL, tol = NULL,
                    rank. = NULL, cutoff = NULL, solver = "auto", threads = NULL, ...) {
  check_no_dots(...)
  spec <- new_spec("pca", NULL, "pca_cov")
  if (is.list(cov) && !is.data.frame(cov) && !is.null(cov$cov)) {
    n <- n %||% cov$n.obs
    # Data sets such as Harman23.cor have zeros in place of unknown means.
    if (any(cov$center != 0)) center <- center %||% cov$center
    cov <- cov$cov
  }
  cov <- check_covariance(cov, threads)
  if (!is.null(n) && (!is_number(n) || n <= 1 || n == Inf)) {
    abort_argument("n", "a number above 1", n)
  }
  if (is.logical(center)) abort_argument("center", "NULL or the means of the columns", center)
  table <- new_table(NULL, 0L, NULL, new_encoder(colnames(cov), width = ncol(cov)))
  is_correlation <- all(abs(diag(cov, names = FALSE) - 1) <= unit_variance_slack)
  scaled <- check_flag(scale., "scale.") || is_correlation
  if (!is.null(sd)) cov <- restore_covariance(cov, is_correlation, sd, table)
  options <- fit_options(table, center %||% TRUE, scaled, tol, rank., cutoff, solver)
  options$source <- "matrix"

  core <- run_core(cpp_fit_covariance, table, cov, n %||% NA_real_, options, threads = threads)
  report_negative(core$details$negative_eigenvalues)
  if (is.null(center)) core$center[] <- NA
  if (is_correlation && is.null(sd)) core$scale[] <- NA
  if (anyNA(c(core$center, core$scale))) core$intercept[] <- NA
  options$center <- TRUE
  fitted_model(core, table, spec, options)
}

# A computed correlation matrix, such as cov(scale(x)), has ones only to rounding.
unit_variance_slack <- 1e-12

restore_covariance <- function(correlation, is_correlation, sd, table) {
  if (!is_correlation || is.logical(sd)) {
    abort_argument("sd", "NULL, or the SDs of a correlation matrix", sd)
  }
  sd <- check_adjustment(sd, "sd", table)
  correlation * outer(sd, sd)
}

check_covariance <- function(cov, threads) {
  cov <- as_rectangle(cov, "cov")
  check_matrix_order(ncol(cov), "The fit")
  if (is.data.frame(cov)) check_numeric(cov)
  cov <- as.matrix(cov)
  if (!is.numeric(cov) || nrow(cov) != ncol(cov) || nrow(cov) == 0L) {
    abort_briskpca("covariance", c(
      "{.arg cov} must be a square numeric matrix, not a {nrow(cov)} x {ncol(cov)} \\
       {typeof(cov)} one.",
      i = "For rows of observations, use {.fn pca_fit}."
    ))
  }
  names <- colnames(cov) %||% rownames(cov)
  storage.mode(cov) <- "double"
  cov <- run_core(cpp_symmetrize, cov, threads = threads)
  if (is.list(cov)) refuse_entry(cov$problem, column_labels(names, cov$at))
  dimnames(cov) <- list(NULL, names)
  cov
}

refuse_entry <- function(problem, at) {
  problem <- switch(problem,
    not_finite = "is missing or infinite",
    negative_variance = "is a negative variance",
    asymmetric = "differs from its mirror image"
  )
  abort_briskpca("covariance", c(
    "The entry of {.arg cov} in row {at[1]} and column {at[2]} {problem}.",
    i = "Check it against the source. If only one triangle is printed, fill the other with NA."
  ))
}

report_negative <- function(negative) {
  if (length(negative) == 0L) {
    return(invisible())
  }
  warn_briskpca("indefinite", c(
    "The matrix has {length(negative)} negative eigenvalue{?s}: {enumerate(signif(negative, 3))}.",
    i = "Only the positive components are kept. Unless rounding explains this, check the entries."
  ))
}
