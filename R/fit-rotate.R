#' Rotate components
#'
#' Unrotated components are often hard to name, because most variables load on the first.
#' A rotation shares the same variance among the first `k` components in another way, so
#' that each has a few large loadings. Choose varimax if the components should be
#' uncorrelated, and oblimin or promax if they may be related, as the scales of a
#' questionnaire usually are.
#'
#' The rotated components are sorted by variance. Each column of their loadings has a
#' positive sum, and their scores have variance 1.
#'
#' | Method | Components | Criterion |
#' |---|---|---|
#' | `"varimax"` | Uncorrelated | Few large loadings in each column |
#' | `"quartimax"` | Uncorrelated | Few large loadings in each row |
#' | `"equamax"` | Uncorrelated | As varimax, with the variance spread more evenly |
#' | `"promax"` | Correlated | As in SPSS: a power of the row-normalised varimax loadings |
#' | `"promax_stats"` | Correlated | As in [stats::promax()]: a power of the raw varimax loadings |
#' | `"oblimin"` | Correlated | Direct oblimin with delta 0 |
#' | `"procrustes"` | Uncorrelated | Least squares to `target` |
#' | `"procrustes_oblique"` | Correlated | The greatest congruence with each column of `target` |
#'
#' The search starts from the unrotated axes and from nine fixed others, and
#' keeps the best optimum. It converges much further than [stats::varimax()] does
#' by default, so the two can differ in the third decimal. GPArotation gives the
#' same loadings with `normalize = TRUE`.
#'
#' For a fit from [pca_mixed()], the criterion takes each variable's squared loading or
#' correlation ratio, so that its categories stay together. As in `PCAmixdata::PCArot()`,
#' the rotation is orthogonal and by default not normalised.
#'
#' For Spearman and polychoric fits, `phi` describes the analysed correlations,
#' and the scores' own correlations differ a little; see [pca_correlations].
#'
#' # Rotating to a target
#'
#' To see whether a published structure holds in your sample, give its loadings as
#' `target`. The components then follow its columns in order, sign and name, and
#' `congruence` has Tucker's coefficient for each: the cosine between your loadings
#' and the target's. To compare the groups of one sample, use [pca_compare()].
#'
#' @param fit An ordinary, robust or probabilistic fit, or a numeric matrix of
#'   loadings with one row per variable.
#' @param k `NULL` or a whole number: how many components to rotate. The default
#'   is all that a truncated fit kept, or all columns of a matrix. A fit with
#'   every component needs it; see [pca_retain()].
#' @param method A string from the table. With a `target`, the default is
#'   `"procrustes"`, or its oblique form if the target is an obliquely rotated fit.
#' @param normalize A flag: whether to scale rows to unit length during the
#'   search (Kaiser's normalisation).
#' @param power A number above 1 and at most 10: the power of the promax target.
#' @param target `NULL`, another fit, or a numeric matrix of loadings per SD of each
#'   variable, as in [pca_table()]. Its rows are matched by name, and a variable that it
#'   lacks has no say in the rotation. A matrix sets the default of `k`, as does a
#'   rotated or truncated fit. `normalize` does not apply.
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
#' | `congruence` | The congruence of each component with `target`, if there is one |
#' | `x` | The scores, if the fit has scores |
#' | `rotmat` | The matrix that turns the unrotated loadings into the pattern |
#'
#' It also has the fields and the functions in [briskpca-fit].
#' @seealso [pca_label()] to name the components, [pca_table()] and [pca_bootstrap()].
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), k = 2, method = "promax")
#' rotated
#' predict(rotated, mtcars[1:3, ])
#' coef(rotated)
#'
#' manual <- pca_fit(mtcars[mtcars$am == 1, -9], scale. = TRUE)
#' pca_rotate(manual, target = rotated)$congruence
#' @export
pca_rotate <- function(fit, k = NULL, method = "varimax", normalize = TRUE, power = 4,
                       target = NULL) {
  if (!is_number(power) || power <= 1 || power > 10) {
    abort_argument("power", "a number above 1 and at most 10", power)
  }
  rotation <- list(
    k = k,
    method = rotation_method(if (!missing(method)) method, target),
    normalize = check_flag(normalize, "normalize"),
    power = as.double(power)
  )
  if (!is.null(target)) {
    open_ended <- inherits(target, "briskpca_model") && keeps_everything(open_model(target))
    target <- target_loadings(target)
    k <- k %||% if (!open_ended) ncol(target)
  }
  if (is.matrix(fit)) {
    loadings <- given_loadings(fit, k)
  } else {
    fit <- open_model(fit)
    if (!has_axes(fit)) refuse_model(fit, "A rotation", "principal axes")
    loadings <- scaled_loadings(fit)[, seq_len(rotated_count(fit, k)), drop = FALSE]
    if (has_categories(fit)) rotation <- rotation_by_variable(rotation, fit, !missing(normalize))
  }
  if (!is.null(target)) {
    units <- if (is.matrix(fit)) rep(1, nrow(fit)) else unname(fit$column_sd)
    rotation$target <- matched_target(target, loadings, units)
  }
  rotmat <- run_core(cpp_rotation_matrix, loadings, rotation, messages = rotation_failures)
  dimnames(rotmat) <- list(colnames(loadings), paste0("RC", seq_len(ncol(rotmat))))
  rotated <- if (is.matrix(fit)) {
    rotated_loadings(loadings, rotmat, rotation)
  } else {
    rotated_model(fit, rotmat, rotation)
  }
  report_degenerate(rotated$phi, rotated$contribution)
  named_as_target(rotated, rotation$target)
}

rotated_model <- function(fit, rotmat, rotation) {
  used <- seq_len(nrow(rotmat))
  total_sd <- fit$sdev[1L] / sqrt(fit$contribution[[1L]])
  fields <- c(
    rotated_fields(scaled_loadings(fit)[, used, drop = FALSE], rotmat, rotation, total_sd),
    unclass(fit)[c("center", "scale", "column_sd", "n", "effective_n", "gaps", "details")]
  )
  # As Z = F L' for whitened scores F, the pattern L T goes with the scores F T^-T.
  map <- t(solve(rotmat)) / score_sd(fit)[used]
  # Under rank correlations, these are then rescaled to variance 1.
  covariance <- fit$details$score_covariance[used, used, drop = FALSE]
  sds <- rep(1, length(used))
  if (!is.null(covariance)) sds <- 1 / sqrt(colSums(map * (covariance %*% map)))
  map <- scale_columns(map, sds)
  scorer <- list(coefficients = score_coefficients(fit)[, used, drop = FALSE] %*% map, sd = sds)
  fields$unrotated <- sealed(replace(fit, c("x", "rows", "supplementary"), list(NULL)))
  fields$unrotated$distances <- NULL
  spec <- overlay(fit$spec, list(rotation = rotation, components = NULL))
  derived_model(fit, fields, spec, scorer, map)
}

rotated_loadings <- function(loadings, rotmat, rotation) {
  p <- nrow(loadings)
  fields <- c(rotated_fields(loadings, rotmat, rotation, sqrt(p)), list(column_sd = rep(1, p)))
  encoder <- new_encoder(rownames(loadings), width = p)
  new_model(fields, encoder, list(rotation = rotation), settings = NULL, scorer = NULL)
}

rotated_fields <- function(loadings, rotmat, rotation, total_sd) {
  pattern <- loadings %*% rotmat
  phi <- tcrossprod(solve(rotmat))
  if (!is_oblique(rotation)) phi[] <- diag(ncol(phi))
  structure <- pattern %*% phi
  contribution <- colSums((pattern / total_sd) * (structure / total_sd))
  variance <- contribution * total_sd^2
  fields <- list(
    loadings = pattern, structure = structure, phi = phi, communalities = rowSums(loadings^2),
    variance = variance, eigenvalues = variance, contribution = contribution,
    sdev = unname(sqrt(pmax(contribution, 0)) * total_sd), cumulative = cumsum(contribution),
    total_variance = total_sd^2, rotmat = rotmat
  )
  fields$congruence <- target_congruence(pattern, rotation$target)
  fields
}

rotation_titles <- c(
  varimax = "Varimax",
  quartimax = "Quartimax",
  equamax = "Equamax",
  promax = "Promax",
  promax_stats = "Promax (as in stats)",
  oblimin = "Oblimin",
  procrustes = "Procrustes",
  procrustes_oblique = "Oblique Procrustes"
)

rotation_failures <- list(
  rotation_unsettled = c(
    "The rotation did not converge.",
    i = "Rotate fewer components, or use another method."
  )
)

rotated_count <- function(fit, k) {
  if (is.null(k) && keeps_everything(fit)) {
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
  if (k > 1L && max(abs(crossprod(loadings) - diag(k))) < 1e-6) {
    abort_briskpca("argument", c(
      "These are unit eigenvectors, whose rotation ignores how much each component holds.",
      i = "Rotate the fit itself, with {.code pca_rotate(fit, k)}."
    ))
  }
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

# One dominant variable can draw oblique axes together.
report_degenerate <- function(phi, contribution) {
  if (any(abs(phi[upper.tri(phi)]) > 0.95) || any(contribution < 0)) {
    warn_briskpca("degenerate_rotation", c(
      "The rotated components nearly coincide or have a negative variance, and cannot be read.",
      i = "Fit with {.code scale. = TRUE}, rotate fewer components, or use {.val varimax}."
    ))
  }
}

is_oblique <- function(rotation) {
  isTRUE(rotation$method %in% c("promax", "promax_stats", "oblimin", "procrustes_oblique"))
}

rotation_heading <- function(rotated) {
  settings <- rotated$spec$rotation
  paste0(
    rotation_titles[[settings$method]],
    " rotation of ",
    count_of(ncol(rotated$loadings), "component"),
    if (settings$normalize && is.null(settings$target)) ", Kaiser-normalised"
  )
}
