#' Rotate components
#'
#' Rotates the scaled loadings of the first `k` components towards simple
#' structure. The rotated components are sorted by variance, each column of the
#' pattern has a positive sum, and the scores have variance 1.
#'
#' | Method | Components | Criterion |
#' |---|---|---|
#' | `"varimax"` | Uncorrelated | Few large loadings in each column |
#' | `"quartimax"` | Uncorrelated | Few large loadings in each row |
#' | `"promax"` | Correlated | As in SPSS: a power of the row-normalised varimax loadings |
#' | `"promax_stats"` | Correlated | As in [stats::promax()]: a power of the raw varimax loadings |
#' | `"oblimin"` | Correlated | Direct oblimin with delta 0 |
#'
#' The search starts from the unrotated axes and from nine fixed others, and
#' keeps the best optimum. It converges much further than [stats::varimax()] does
#' by default, so the two can differ in the third decimal. GPArotation gives the
#' same loadings with `normalize = TRUE`.
#'
#' For Spearman and polychoric fits, `phi` describes the analysed correlations,
#' and the scores' own correlations differ a little; see [pca_correlations].
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()], or a numeric matrix of
#'   loadings with one row per variable.
#' @param k `NULL` or a whole number: how many components to rotate. The default
#'   is all that a truncated fit kept, or all columns of a matrix. A fit with
#'   every component needs it; see [pca_retain()].
#' @param method A string from the table.
#' @param normalize A flag: whether to scale rows to unit length during the
#'   search (Kaiser's normalisation).
#' @param power A number above 1 and at most 10: the power of the promax target.
#' @return A list of class `briskpca_rotated`.
#'
#' | Field | Holds |
#' |---|---|
#' | `loadings` | The pattern: the coefficients of the components in each variable |
#' | `structure` | The covariances of variables and components; correlations, for a scaled fit |
#' | `phi` | The correlations of the components |
#' | `communalities` | The variance of each variable that the components hold |
#' | `variance` | The column sums of pattern times structure, which add up to the unrotated total |
#' | `contribution`, `cumulative` | Their shares of the total; for a matrix, of its row count |
#' | `x` | The scores, if the fit has scores |
#' | `rotmat` | The matrix that turns the unrotated loadings into the pattern |
#'
#' `predict()` gives a matrix of scores, and `coef()` the score equations in raw
#' units, with `(Intercept)` as the first row.
#' @seealso [pca_table()], [pca_bootstrap()] and [autoplot.briskpca_rotated()].
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), k = 2, method = "promax")
#' rotated
#' predict(rotated, mtcars[1:3, ])
#' coef(rotated)
#' @export
pca_rotate <- function(fit, k = NULL, method = "varimax", normalize = TRUE, power = 4) {
  if (!is_number(power) || power <= 1 || power > 10) {
    abort_argument("power", "a number above 1 and at most 10", power)
  }
  settings <- list(
    method = check_choice(method, "method", names(rotation_titles)),
    normalize = check_flag(normalize, "normalize"),
    power = as.double(power)
  )
  if (is.matrix(fit)) {
    return(new_rotated(given_loadings(fit, k), settings, sqrt(nrow(fit))))
  }
  fit <- open_fit(fit)
  used <- seq_len(rotated_count(fit, k))
  total_sd <- fit$sdev[1L] / sqrt(fit$contribution[[1L]])
  rotated <- new_rotated(pca_loadings(fit, "scaled")[, used, drop = FALSE], settings, total_sd)

  map <- rotated_score_map(fit, rotated$rotmat)
  rotated$coefficients <- fit$rotation[, used, drop = FALSE] %*% map
  rotated$intercept <- drop(fit$intercept[used] %*% map)
  if (!is.null(fit$x)) {
    rotated$x <- fit$x[, used, drop = FALSE] %*% map
  }
  fit$rows$distances <- NULL
  shared <- c("rows", "supplementary", "blueprint")
  rotated[shared] <- unclass(fit)[shared]
  fit["x"] <- list(NULL)
  rotated$fit <- fit
  rotated
}

rotation_titles <- c(
  varimax = "Varimax",
  quartimax = "Quartimax",
  promax = "Promax",
  promax_stats = "Promax (as in stats)",
  oblimin = "Oblimin"
)

rotation_failures <- list(
  rotation_unsettled = c(
    "The rotation did not converge.",
    i = "Rotate fewer components, or use another method."
  )
)

rotated_count <- function(fit, k) {
  if (is.null(k) && kept_count(fit) == length(fit$sdev)) {
    abort_briskpca(
      "argument",
      c(
        "{.arg k} is needed, because the fit kept every component.",
        i = "{.fn pca_retain} helps to choose it."
      )
    )
  }
  check_count(k %||% kept_count(fit), "k", min(sum(!is_null_component(fit)), limits$rotated))
}

given_loadings <- function(loadings, k) {
  if (!is.numeric(loadings) || length(loadings) == 0L || !all(is.finite(loadings))) {
    abort_argument("fit", "a fit or a matrix of finite loadings", loadings)
  }
  k <- check_count(k %||% ncol(loadings), "k", min(ncol(loadings), limits$rotated))
  loadings <- 1 * unclass(loadings)[, seq_len(k), drop = FALSE]
  if (qr(loadings)$rank < k) {
    abort_briskpca(
      "singular",
      c(
        "The columns of the loadings are linearly dependent.",
        i = "Give one row per variable, and rotate fewer columns."
      )
    )
  }
  loadings
}

new_rotated <- function(loadings, settings, total_sd) {
  rotmat <- run_core(cpp_rotation_matrix, loadings, settings, messages = rotation_failures)
  dimnames(rotmat) <- list(colnames(loadings), paste0("RC", seq_len(ncol(rotmat))))
  pattern <- loadings %*% rotmat
  phi <- tcrossprod(solve(rotmat))
  if (!is_oblique(settings)) {
    phi[] <- diag(ncol(phi))
  }
  structure_matrix <- pattern %*% phi
  contribution <- colSums((pattern / total_sd) * (structure_matrix / total_sd))
  report_degenerate(phi, contribution)
  structure(
    list(
      loadings = pattern,
      structure = structure_matrix,
      phi = phi,
      communalities = rowSums(loadings^2),
      variance = contribution * total_sd^2,
      contribution = contribution,
      cumulative = cumsum(contribution),
      x = NULL,
      rotmat = rotmat,
      settings = settings,
      format_version = format_version
    ),
    class = c("briskpca_rotated", "briskpca_model")
  )
}

# One dominant variable can draw oblique axes together.
report_degenerate <- function(phi, contribution) {
  if (any(abs(phi[upper.tri(phi)]) > 0.95) || any(contribution < 0)) {
    warn_briskpca("degenerate_rotation", c(
      "The rotated components nearly coincide or have a negative variance, and cannot be read.",
      i = "Fit with {.code scale. = TRUE}, rotate fewer components, or use {.val varimax}."
    ))
  }
}

is_oblique <- function(settings) !settings$method %in% c("varimax", "quartimax")

# From unrotated scores to rotated ones. As Z = F L' for whitened scores F, the
# pattern L T goes with the scores F T^-T.
rotated_score_map <- function(fit, rotmat) {
  used <- seq_len(nrow(rotmat))
  map <- t(solve(rotmat)) / fit$sdev[used]
  covariance <- fit$details$score_covariance[used, used, drop = FALSE]
  if (is.null(covariance)) {
    map
  } else {
    scale_columns(map, 1 / sqrt(colSums(map * (covariance %*% map))))
  }
}

# The fit that was rotated.
unrotated_fit <- function(rotated, name = "object") {
  fit <- open_fit(rotated, name, "briskpca_rotated")[["fit"]]
  if (is.null(fit)) {
    abort_briskpca(
      "no_scores",
      c(
        "This rotation comes from a matrix of loadings, and knows nothing of the data.",
        i = "Rotate a fit from {.fn pca_fit}."
      )
    )
  }
  open_fit(fit, name)
}

#' @rdname pca_rotate
#' @param object A rotated fit.
#' @inheritParams predict.briskpca
#' @export
predict.briskpca_rotated <- function(object, newdata, missing = NULL, threads = NULL, ...) {
  check_no_dots(...)
  fit <- unrotated_fit(object)
  if (base::missing(newdata) || is.null(newdata)) {
    if (!is.null(missing)) {
      abort_argument("missing", "NULL when there is no `newdata`", missing)
    }
    return(fit_scores(object))
  }
  project_rows(fit, newdata, object$coefficients, missing, parent.frame(), threads)
}

#' @rdname pca_rotate
#' @export
coef.briskpca_rotated <- function(object, ...) {
  check_no_dots(...)
  fit <- unrotated_fit(object)
  raw_coefficients(fit, object$coefficients)
}

rotation_heading <- function(rotated) {
  settings <- rotated$settings
  paste0(
    rotation_titles[[settings$method]],
    " rotation of ",
    count_of(ncol(rotated$loadings), "component"),
    if (settings$normalize) ", Kaiser-normalised"
  )
}

#' @export
print.briskpca_rotated <- function(x, ...) {
  print(pca_table(open_fit(x, "x", "briskpca_rotated"), ...))
  invisible(x)
}
