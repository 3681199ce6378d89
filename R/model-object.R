#' The fields of a fit
#'
#' [pca_fit()] and [pca_cov()] return a plain list. A fit saved with [saveRDS()]
#' opens in every later version of the package.
#'
#' | Field | Holds |
#' |---|---|
#' | `loadings`, `rotation` | The unit eigenvectors, one column per kept component |
#' | `x` | The scores, one row per input row; `NULL` if `retx = FALSE` |
#' | `eigenvalues` | The variance of each kept component |
#' | `contribution`, `cumulative` | Their shares of `total_variance` |
#' | `intercept` | The constants that give the scores a mean of zero |
#' | `sdev` | The SDs of all components, kept or not; NA if not computed accurately |
#' | `center`, `scale` | What was subtracted and divided by, or `FALSE` |
#' | `column_sd` | The SD of each column after scaling |
#' | `n` | The rows used, or the sum of frequency weights |
#' | `rank` | How many components stand above rounding error; NA if unknown |
#' | `solver` | The solver that ran |
#' | `convergence` | By component, whether it is `tied`; its `iterations` and `residuals` |
#' | `gaps` | The number of rows `omitted` and of missing `cells` by column, if any |
#' | `settings` | The conventions chosen in the call |
#' | `format_version` | The version of this layout |
#'
#' A component is tied if a computed neighbour has the same SD to 1e-8. Only
#' iterative solvers give iterations and relative residuals. The other fields
#' serve the package's own functions.
#'
#' # What a fit reveals
#'
#' By default a fit holds every row's scores, name, weight and supplementary
#' values. The scores on all components give back every analysed value, so share
#' such a fit only as you would share the data.
#'
#' With `retx = FALSE` it holds summaries alone, and nothing about groups. The
#' one exception is a formula: its text is kept, with the constants that its terms
#' need for new rows. Some of those are one person's value, such as the boundary
#' knots of `ns(age, 2)`, the maximum in `I(x / max(x))`, or a median.
#' [pca_formula()] shows them all. To avoid them, write round numbers in their place.
#'
#' A plot holds only what it draws.
#'
#' @name briskpca-fit
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' fit$cumulative
#' fit$sdev
NULL

format_version <- 1L

# "PCA" makes factoextra read the fields in partner-factoextra.R. As a plain
# prcomp, a truncated fit would be shown with percentages that add up to 100.
fit_class <- c("briskpca", "prcomp", "PCA")

# The fields that a fit takes from the core as they are.
core_fields <- c(
  "eigenvalues", "intercept", "contribution", "cumulative", "total_variance", "column_sd", "n",
  "rank", "solver", "convergence", "gaps", "details"
)

# Everything about single rows is in `x` and `rows`.
new_fit <- function(core, blueprint, options, retx) {
  center <- options$center
  scale <- options$scale
  weights <- options$weights
  loadings <- core$loadings
  extra <- core$supplementary
  fit <- c(
    list(
      sdev = core$sdev,
      rotation = loadings,
      center = if (is.logical(center) && !center) FALSE else core$center,
      scale = if (is.logical(scale) && !scale) FALSE else core$scale,
      x = if (retx) core$scores,
      loadings = loadings
    ),
    core[core_fields],
    list(
      supplementary = extra$relations,
      rows = if (retx) {
        # The weights may be a column of a data.table, which sorts it in place.
        kept <- if (!is.null(weights)) rlang::duplicate(weights)
        list(distances = core$distances, weights = kept, supplementary = extra$columns)
      },
      settings = list(
        source = if (is.null(options$source)) "data" else options$source,
        centered = is.logical(center) && center,
        scaled = is.logical(scale) && scale,
        cutoff = options$cutoff,
        weight_type = if (!is.null(weights)) options$weight_type,
        missing = options$missing,
        correlation = options$correlation,
        divisor = options$divisor
      ),
      blueprint = blueprint,
      format_version = format_version
    )
  )
  class(fit) <- fit_class
  fit
}

# Every function that takes a fit opens it here, so this is where a migration
# from an older format belongs.
open_fit <- function(fit, name = "fit", class = "briskpca") {
  if (!inherits(fit, class)) abort_argument(name, "a fit from `pca_fit()` or `pca_cov()`", fit)
  version <- .subset2(fit, "format_version")
  if (!is_number(version)) abort_failure(list(status = "damaged_fit"), NULL)
  if (version > format_version) {
    abort_briskpca("newer_format", c(
      "This fit has format version {version}, but this briskpca reads up to {format_version}.",
      i = "Update briskpca."
    ))
  }
  fit
}

# The same without the class, whose `$` method costs a microsecond at each use.
fit_fields <- function(fit, name = "fit", class = "briskpca") unclass(open_fit(fit, name, class))

# For what works on every model, and not only on ordinary PCA.
open_model <- function(fit, name = "fit") open_fit(fit, name, c("briskpca", "briskpca_model"))

component_names <- function(fit) {
  dimnames(fit$loadings)[[2L]] %||% dimnames(fit$x)[[2L]] %||% names(fit$eigenvalues)
}

kept_count <- function(fit) length(component_names(fit))

kept_sdev <- function(fit) fit$sdev[seq_len(kept_count(fit))]

# The centre and scale as vectors, whether or not they were used.
fit_transform <- function(fit) {
  p <- dim(fit$rotation)[1L]
  list(
    center = if (is.logical(fit$center)) rep.int(0, p) else fit$center,
    scale = if (is.logical(fit$scale)) rep.int(1, p) else fit$scale
  )
}

variable_names <- function(fit) {
  names <- rownames(fit$loadings) %||% character(nrow(fit$loadings))
  unnamed <- is.na(names) | !nzchar(names)
  if (any(unnamed)) names[unnamed] <- paste0("V", which(unnamed))
  names
}

# The label of each variable, or its name if it has none.
variable_labels <- function(fit) {
  names <- variable_names(fit)
  labels <- unname(c(character(), fit$blueprint$labels)[names])
  ifelse(is.na(labels) | !nzchar(labels), names, labels)
}

fit_scores <- function(fit) {
  if (is.null(fit$x)) {
    abort_briskpca("no_scores", c(
      "This fit holds no scores.",
      i = "Use {.code predict(fit, newdata)}, or fit rows in memory with {.code retx = TRUE}."
    ))
  }
  fit$x
}

# The number of components that the cumulative rule keeps; NA if the fit stopped
# short of the cutoff.
cutoff_count <- function(fit, cutoff) cpp_cutoff_count(fit$cumulative, cutoff)

# How many components to use when none are named: all that a truncated fit kept,
# and otherwise those that reach its cutoff.
default_count <- function(fit) {
  if (kept_count(fit) < length(fit$sdev)) {
    return(sum(!is_null_component(fit)))
  }
  cutoff_count(fit, fit_cutoff(fit, NULL))
}

fit_cutoff <- function(fit, cutoff) {
  check_share(cutoff %||% fit$settings$cutoff %||% 0.8, "cutoff")
}
