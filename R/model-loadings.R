#' Loadings in three conventions
#'
#' Loadings say how much each variable has to do with each component. Programs scale them
#' differently under the same name, so the numbers in two papers can differ though the
#' analyses agree. `pca_loadings()` gives them in whichever convention you need. For a
#' table to publish, use [pca_table()].
#'
#' @param fit A fit of any model that has loadings.
#' @param type A string.
#'   * `"eigenvector"`: unit vectors, as in `prcomp()`. A rotated fit has
#'     none, and gives its pattern.
#'   * `"scaled"`: times the component's SD, as in SPSS and psych.
#'   * `"correlation"`: the correlation of each variable with each component.
#'     It is NA for a constant variable, and for an uncentred fit it is the cosine
#'     about the origin. It equals `"scaled"` when the variables were standardised,
#'     unless the components are correlated: then it is their structure.
#' @return A numeric matrix with one row per variable.
#' @examples
#' pca_loadings(pca_fit(USArrests, rank. = 2), "correlation")
#' @export
pca_loadings <- function(fit, type = "eigenvector") {
  fit <- open_model(fit)
  loadings <- require_loadings(fit)
  switch(check_choice(type, "type", c("eigenvector", "scaled", "correlation")),
    eigenvector = loadings,
    scaled = scaled_loadings(fit),
    correlation = per_unit_sd(structure_matrix(fit), fit)
  )
}

scaled_loadings <- function(fit) {
  if (is.null(fit$spec$rotation)) {
    scale_columns(fit$loadings, if (has_axes(fit)) kept_sdev(fit) else score_sd(fit))
  } else {
    fit$loadings
  }
}

# The covariances of the standardised variables with components of variance 1.
structure_matrix <- function(fit) {
  if (has_axes(fit)) scaled_loadings(fit) else fit$structure %||% refuse_old_format("covariances")
}

# The coefficients of those components in each variable, when only the `used` ones are known.
pattern_matrix <- function(fit, used = seq_len(kept_count(fit))) {
  structure <- structure_matrix(fit)[, used, drop = FALSE]
  if (has_axes(fit)) structure else structure %*% solve(component_correlations(fit)[used, used])
}

# What a table shows: the pattern per SD of each variable, or a sparse model's unit vectors.
table_loadings <- function(fit) {
  if (is.null(fit$nonzero)) per_unit_sd(scaled_loadings(fit), fit) else fit$loadings
}

# For plots and intervals, a rotated fit's "correlation" is the pattern that its table prints.
shown_loadings <- function(fit, type) {
  pattern <- identical(type, "correlation") && !is.null(fit$spec$rotation)
  if (pattern) table_loadings(fit) else pca_loadings(fit, type)
}

per_unit_sd <- function(loadings, fit) {
  sds <- fit$column_sd %||% refuse_old_format("the SDs of its variables")
  loadings / ifelse(sds > 0, sds, NA)
}

#' Contributions and squared cosines
#'
#' These two functions answer the questions that FactoMineR's users ask of a map: which
#' variables or rows made a component, and how well does the map show each of them?
#'
#' `pca_contributions()` gives the share of each component's variance that comes from
#' each variable or row. Each of its columns adds up to 1.
#'
#' `pca_cos2()` gives the share of a variable's variance that each component shows. For a
#' row, it gives the share of that row's squared distance from the centre; this needs an
#' ordinary fit. Unless the components are correlated, these shares add up to 1 across
#' all components, including any that the fit did not keep.
#'
#' @param fit A fit of any model that has loadings.
#' @param of A string: `"variables"` or `"rows"`.
#' @return A numeric matrix with one column per component.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE, rank. = 2)
#' pca_contributions(fit)
#' head(pca_cos2(fit, "rows"))
#' @export
pca_contributions <- function(fit, of = "variables") {
  fit <- open_model(fit)
  if (check_choice(of, "of", c("variables", "rows")) == "variables") {
    loadings <- require_loadings(fit)
    return(column_shares((loadings / max(abs(loadings)))^2))
  }
  squares <- scale_columns(fit_scores(fit), whitening_factors(fit))^2
  column_shares(if (is.null(fit$rows$weights)) squares else squares * fit$rows$weights)
}

column_shares <- function(x) {
  totals <- colSums(x, na.rm = TRUE)
  scale_columns(x, ifelse(totals > 0, 1 / totals, NA))
}

#' @rdname pca_contributions
#' @export
pca_cos2 <- function(fit, of = "variables") {
  fit <- open_model(fit)
  if (check_choice(of, "of", c("variables", "rows")) == "variables") {
    return(pca_loadings(fit, "correlation")^2)
  }
  if (is.null(fit$solver)) refuse_model(fit, "A share of a row", "ordinary principal axes")
  squares <- fit_scores(fit)^2
  squares / (fit$rows$distances %||% rowSums(squares))
}
