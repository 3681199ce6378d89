#' @section Where to start:
#' [pca_screen()] checks a table, [pca_fit()] finds its components, and [pca_report()]
#' writes them up. `vignette("briskpca")` walks through a first analysis.
#'
#' @section Options:
#' * `briskpca.threads`: a whole number of threads. The default is every core
#'   that the process may use. Results are bit-identical for any number.
#' * `briskpca.kernel`: `"auto"` (the default), or one of `"avx512"`, `"avx2"` and
#'   `"baseline"` to force inner loops that the processor can run. They differ in
#'   speed and in rounding.
#'
#' @section Conditions:
#' Every error has class `briskpca_error` and a subclass that names its cause,
#' such as `briskpca_error_constant`. Warnings and messages follow the same
#' pattern, with `briskpca_warning` and `briskpca_message`.
#'
#' @seealso [pca_limits] for the largest jobs that are accepted.
#' @keywords internal
#' @useDynLib briskpca, .registration = TRUE
#' @importFrom Rcpp loadModule
#' @importFrom rlang %||% .data
#' @importFrom stats coef predict
"_PACKAGE"
