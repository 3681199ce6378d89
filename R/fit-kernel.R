#' Kernel PCA
#'
#' PCA in the feature space of a kernel, which can follow curved structure that
#' no rotation of the variables shows. Features are centred, for new rows too.
#'
#' | `kernel` | Value for rows x and y | Default `gamma` |
#' |---|---|---|
#' | `"rbf"` | `exp(-gamma * sum((x - y)^2))` | 1 over the squared median distance |
#' | `"polynomial"` | `(gamma * sum(x * y) + offset)^degree` | 1 over the number of columns |
#' | `"sigmoid"` | `tanh(gamma * sum(x * y) + offset)` | 1 over the number of columns |
#' | `"linear"` | `sum(x * y)`, which gives ordinary PCA | |
#' | `"precomputed"` | `x` is the symmetric matrix of values | |
#'
#' The median is that of the nonzero distances among at most 400 rows.
#' Eigenvalues are the variances of the scores, with divisor n - 1. Components
#' below 1e-12 of the size of the uncentred kernel matrix are rounding error,
#' and are dropped. With `landmarks`, ones below about 1e-8 of it can be lost too.
#'
#' # Negative eigenvalues
#'
#' A sigmoid or precomputed kernel, or a negative `offset`, can have negative
#' eigenvalues. The fit then keeps only positive components, and warns.
#'
#' For a precomputed matrix, contributions are shares of the sum of the positive
#' eigenvalues. That sum needs every eigenvalue, which takes time in proportion
#' to the cube of the number of rows. For the other kernels the fit finds only
#' the most negative eigenvalue, and its contributions are `NA`. If you need
#' them, compute the kernel matrix and pass it as `"precomputed"`.
#'
#' # Large data
#'
#' An exact fit stores a matrix of 8 n^2 bytes. With `landmarks`, the Nystrom
#' approximation seeks the components in the span of that many rows, and never
#' stores more than a tile of the kernel. Every row still counts in the fit.
#' Landmarks come from a private generator, so fits repeat.
#'
#' # Privacy
#'
#' A kernel fit necessarily stores training rows: all of them, or the landmarks.
#' It does so even with `retx = FALSE`. Share it only as you would the data.
#'
#' @inheritParams pca_fit
#' @param data A data frame.
#' @param kernel A string from the table below.
#' @param gamma `NULL` or a positive number.
#' @param degree `NULL`, for 3, or a whole number up to 100.
#' @param offset `NULL`, for 1, or a number.
#' @param rank. `NULL`, for 10, or a whole number: the most components to keep.
#' @param landmarks `NULL` for an exact fit, or a whole number of rows.
#' @param center A flag or a numeric vector: what to subtract from each column
#'   before a polynomial or sigmoid kernel. The default, `NULL`, centres columns
#'   when they are scaled. The other kernels do not depend on it.
#' @param scale. A flag, or a numeric vector with one value per column: what to
#'   divide each column by.
#' @param retx A flag: whether to return scores.
#' @param missing A string: `"omit"` or `"fail"`.
#' @param memory_limit A positive number: the most gigabytes that the kernel
#'   matrix, or the stored rows, may take. Working memory can be several times
#'   as much.
#' @return A list of class `briskpca_kernel`, with the fields
#'   in [briskpca-fit], and the `kernel` and its parameters.
#'   `negative_eigenvalue` is the most negative eigenvalue, or 0 if there is
#'   none. `negative_share` is the sum of the negative eigenvalues as a share of
#'   the positive ones, and is `NA` where the contributions are.
#' @examples
#' angle <- seq(0, 2 * pi, length.out = 100)
#' radius <- rep(c(0.3, 1), 50)
#' rings <- cbind(x = radius * cos(angle), y = radius * sin(angle))
#' fit <- pca_kernel(rings, gamma = 4, rank. = 2)
#' pca_plot_scores(fit, group = factor(radius))
#' predict(fit, c(x = 0, y = 1))
#' @export
pca_kernel <- function(x, ...) UseMethod("pca_kernel")

#' @rdname pca_kernel
#' @export
pca_kernel.default <- function(x, kernel = "rbf", gamma = NULL, degree = NULL, offset = NULL,
                               rank. = NULL, landmarks = NULL, center = NULL, scale. = FALSE,
                               retx = TRUE, missing = "omit", supplementary = NULL,
                               memory_limit = 2, threads = NULL, ...,
                               adjust = NULL, cluster = NULL, level = "total",
                               na_codes = NULL, levels = NULL, screen = TRUE) {
  check_no_dots(...)
  check_choice(kernel, "kernel", names(kernel_parameters))
  check_choice(missing, "missing", c("omit", "fail"))
  check_flag(retx, "retx")
  given <- list(
    gamma = gamma, degree = degree, offset = offset, landmarks = landmarks, center = center,
    scale. = if (!isFALSE(scale.)) scale., supplementary = supplementary, adjust = adjust,
    cluster = cluster
  )
  check_kernel_arguments(kernel, given)
  reading <- table_reading()
  table <- if (kernel == "precomputed") kernel_matrix_table(x) else unweighted_table(x, reading)
  settings <- kernel_settings(kernel, given, table)
  check_kernel_memory(settings, table, check_positive(memory_limit, "memory_limit"))
  spec <- new_spec("kernel", table)
  center <- center %||% !isFALSE(scale.)
  options <- fit_options(table, center, scale., rank = rank. %||% 10L, missing = missing)
  if (retx) {
    k <- min(options$rank, settings$landmarks, table$n)
    check_dense_size(table$n, k, "The scores", "Lower {.arg rank.}, or set {.code retx = FALSE}.")
  }
  # Centring changes nothing for these, but keeps large means from cancelling.
  if (kernel %in% c("rbf", "linear")) options$center <- TRUE
  table <- adjust_table(table, overlay(options, list(center = TRUE)), threads)

  run <- function(job, ...) run_core(job, table, ..., threads = threads, messages = kernel_failures)
  core <- if (kernel == "precomputed") {
    list(components = run(cpp_kernel_precomputed, options$rank))
  } else {
    run(cpp_kernel_fit, options, settings)
  }
  report_missing(core, table, missing)
  found <- core$components
  if (kernel == "rbf") settings$gamma <- settings$gamma %||% core$stretch^2
  if (!is.null(landmarks)) settings$landmarks <- nrow(core$basis)
  # `basis` holds the stored rows after centring, scaling and multiplying by `stretch`, the root
  # of gamma.
  core <- c(
    core[names(core) != "components"], found[c("sdev", "n", "negative_eigenvalue")],
    lapply(found[c("contribution", "negative_share")], function(x) replace(x, is.nan(x), NA)),
    list(kernel = settings, kernel_means = found$means)
  )
  colnames(found$coefficients) <- paste0("PC", seq_along(found$sdev))
  fit <- fitted_model(core, table, spec, options, found["coefficients"], threads)
  lost <- if (is.null(landmarks)) "not above rounding error" else "too small for the landmarks"
  report_fewer(fit, rank., paste("the rest are", lost))
  if (fit$negative_eigenvalue < 0) warn_briskpca("indefinite", negative_part_note(fit))
  fit
}

#' @rdname pca_kernel
#' @export
pca_kernel.formula <- function(formula, data = NULL, subset = NULL, ...,
                               supplementary = NULL, adjust = NULL, cluster = NULL,
                               level = "total", na_codes = NULL, levels = NULL, screen = TRUE) {
  table <- unweighted_formula_table(formula, data, rlang::enquo(subset), table_reading())
  pca_kernel.default(table, ...)
}

kernel_scores <- function(fit, table, coefficients, threads) {
  check_dense_size(table$n, ncol(coefficients), "The scores")
  if (fit$kernel$name == "precomputed") {
    transform <- list(center = fit$kernel_means, scale = rep(1, table$p))
    return(run_core(cpp_project, table, transform, coefficients, threads = threads))
  }
  transform <- fit_transform(fit)
  transform$scale <- transform$scale / fit$stretch
  run_core(cpp_kernel_scores, table, transform, fit, coefficients, threads = threads)
}

negative_part_note <- function(fit) {
  if (is.na(fit$negative_share)) {
    sprintf(
      "The kernel has negative eigenvalues, down to %s, so contributions are not given.",
      format(fit$negative_eigenvalue, digits = 3L)
    )
  } else if (fit$negative_share > 0) {
    sprintf(
      "The kernel has negative eigenvalues, %s%% the size of the positive ones, %s.",
      format(100 * fit$negative_share, digits = 3L), "which are left out"
    )
  }
}

require_contributions <- function(fit) {
  if (anyNA(fit$contribution)) {
    abort_briskpca("no_contributions", c(
      "This kernel has negative eigenvalues, so the fit has no contributions.",
      i = "See {.code fit$eigenvalues}, or fit the matrix with {.code kernel = \"precomputed\"}."
    ))
  }
}

describe_kernel <- function(fit) {
  kernel <- fit$kernel
  parameters <- unlist(kernel[c("gamma", "degree", "offset")])
  list(
    title = sprintf("Kernel PCA with the %s kernel", kernel$name),
    facts = c(
      if (kernel$name != "precomputed") if (isFALSE(fit$scale)) "unscaled" else "scaled",
      sprintf("%s = %.4g", names(parameters), parameters),
      if (!is.null(kernel$landmarks)) count_of(kernel$landmarks, "landmark")
    ),
    notes = c(
      negative_part_note(fit),
      if (!is.null(fit$basis)) paste0("It stores ", count_of(nrow(fit$basis), "training row"), ".")
    )
  )
}
