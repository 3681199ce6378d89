#' Loadings in three conventions
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()].
#' @param type A string.
#'   * `"eigenvector"`: unit vectors, as in `prcomp()`.
#'   * `"scaled"`: times the component's SD, as in SPSS and psych.
#'   * `"correlation"`: the correlation of each variable with each component.
#'     It equals `"scaled"` when the variables were standardised, and is NA for a
#'     constant variable. For an uncentred fit it is the cosine about the origin.
#' @return A numeric matrix with one row per variable.
#' @examples
#' pca_loadings(pca_fit(USArrests, rank. = 2), "correlation")
#' @export
pca_loadings <- function(fit, type = "eigenvector") {
  fit <- fit_fields(fit)
  check_choice(type, "type", c("eigenvector", "scaled", "correlation"))
  if (type == "eigenvector") {
    return(fit$rotation)
  }
  scaled <- scale_columns(fit$rotation, kept_sdev(fit))
  if (type == "scaled") scaled else per_unit_sd(scaled, fit)
}

per_unit_sd <- function(loadings, fit) loadings / ifelse(fit$column_sd > 0, fit$column_sd, NA)

#' Contributions and squared cosines
#'
#' `pca_contributions()` gives the share of each component's variance that comes
#' from each variable or row; each column adds up to 1. `pca_cos2()` gives the
#' share of each variable's variance, or of each row's squared distance from the
#' centre, that each component shows. Those add up to 1 across all components,
#' including any that the fit did not keep.
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()].
#' @param of A string: `"variables"` or `"rows"`.
#' @return A numeric matrix with one column per component.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' pca_contributions(fit)
#' head(pca_cos2(fit, "rows"))
#' @export
pca_contributions <- function(fit, of = "variables") {
  fit <- open_fit(fit)
  if (check_choice(of, "of", c("variables", "rows")) == "variables") {
    return(fit$rotation^2)
  }
  scores <- fit_scores(fit)
  run_core(cpp_row_contributions, scores, whitening_factors(fit), as.double(fit$rows$weights))
}

#' @rdname pca_contributions
#' @export
pca_cos2 <- function(fit, of = "variables") {
  fit <- open_fit(fit)
  if (check_choice(of, "of", c("variables", "rows")) == "variables") {
    return(pca_loadings(fit, "correlation")^2)
  }
  scores <- fit_scores(fit)
  run_core(cpp_row_cos2, scores, as.double(fit$rows$distances))
}
