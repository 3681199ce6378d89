#' Other models and analyses as data frames
#'
#' A rotated, kernel, robust, sparse or probabilistic fit has the `tidy()` and
#' `augment()` of an [ordinary fit][tidy.briskpca]. For a rotated fit, the
#' loadings are the pattern, and `std.dev` is the root of each `variance`.
#'
#' @param x A fit of one of those kinds, or the result of [pca_bootstrap()],
#'   [pca_retain()] or [pca_adequacy()].
#' @param matrix A string: `"eigenvalues"`, `"contributions"`, `"cumulative"` or
#'   `"loadings"`.
#' @param ... For `tidy()` and `augment()` of a fit, the arguments in
#'   [tidy.briskpca()]. Otherwise it must be empty.
#' @return A data frame.
#'   * `glance()`: one row with `nobs`, `omitted`, `variables`, `components`,
#'     `total.variance`, `cumulative` and `model`, and NA for what is unknown.
#'   * `tidy()` of a bootstrap: the estimates and intervals that `matrix` names.
#'   * `tidy()` of a retention: its `evidence`.
#'   * `tidy()` of an adequacy: each `variable` and its `msa`.
#' @examples
#' fit <- pca_fit(mtcars, scale. = TRUE)
#' rotated <- pca_rotate(fit, 2)
#' head(tidy(rotated, "loadings"))
#' head(augment(rotated, mtcars))
#' glance(rotated)
#' tidy(pca_adequacy(fit))
#' @export
tidy.briskpca_model <- function(x, ...) {
  if (inherits(x, "briskpca_rotated")) {
    x$sdev <- sqrt(x$variance)
  }
  tidy.briskpca(x, ...)
}

#' @rdname tidy.briskpca_model
#' @export
augment.briskpca_model <- function(x, ...) {
  # From the caller's frame, where the functions in a formula are found.
  do.call(augment.briskpca, list(x, ...), envir = parent.frame())
}

#' @rdname tidy.briskpca_model
#' @export
glance.briskpca_model <- function(x, ...) {
  check_no_dots(...)
  model <- open_model(x, "x")
  fit <- model[["fit"]] %||% model
  data.frame(
    nobs = fit[["n"]] %||% NA_real_,
    omitted = fit$gaps$omitted %||% 0L,
    variables = nrow(model$loadings) %||% ncol(model$basis) %||% NA_integer_,
    components = kept_count(model),
    total.variance = fit$total_variance %||% NA_real_,
    cumulative = model$cumulative[[kept_count(model)]],
    model = model$settings$kind %||% model$settings$method
  )
}

#' @rdname tidy.briskpca_model
#' @export
tidy.briskpca_bootstrap <- function(x, matrix = "eigenvalues", ...) {
  check_no_dots(...)
  parts <- c("eigenvalues", "contributions", "cumulative", "loadings")
  open_fit(x, "x", "briskpca_bootstrap")[[check_choice(matrix, "matrix", parts)]]
}

#' @rdname tidy.briskpca_model
#' @export
tidy.briskpca_retention <- function(x, ...) {
  check_no_dots(...)
  open_fit(x, "x", "briskpca_retention")$evidence
}

#' @rdname tidy.briskpca_model
#' @export
tidy.briskpca_adequacy <- function(x, ...) {
  check_no_dots(...)
  msa <- open_fit(x, "x", "briskpca_adequacy")$msa
  data.frame(variable = names(msa), msa = unname(msa))
}
