#' The correlation, anti-image and residual matrices
#'
#' These matrices show which pairs of variables go together, and how well the
#' components account for that. They are those that SPSS prints for `FACTOR`.
#'
#' All are in the units of correlations, also for a fit of the covariance matrix.
#' A Spearman or polychoric fit uses its own kind of correlation.
#'
#' @inheritParams pca_adequacy
#' @param type A string.
#'   * `"correlation"` gives the correlations that the fit analysed.
#'   * `"anti_image"` gives the partial correlation of each pair given all other
#'     variables, with its sign reversed. The diagonal has each variable's measure
#'     of sampling adequacy. A large value marks two items that nearly repeat each other.
#'   * `"reproduced"` gives the correlations that `k` components imply. The
#'     diagonal has the communalities.
#'   * `"residual"` gives the analysed correlations less the reproduced ones. The
#'     diagonal has the share of each variable that the components leave.
#' @inheritParams pca_table
#' @return A symmetric numeric matrix with one row and column per variable.
#' @examples
#' fit <- pca_fit(attitude, scale. = TRUE)
#' round(pca_matrix(fit, "anti_image"), 2)
#' round(pca_matrix(fit, "residual", k = 2), 2)
#' @export
pca_matrix <- function(fit, type = "correlation", data = NULL, k = NULL, weights = NULL) {
  fit <- open_model(fit)
  check_choice(type, "type", c("correlation", "anti_image", "reproduced", "residual"))
  base <- spectral_model(fit, "A matrix of correlations")
  check_correlated(base, "A matrix of correlations")
  analysed <- function() stats::cov2cor(whole_matrix(base, data, weights))
  reproduced <- function() {
    used <- used_components(fit, k)
    tcrossprod(per_unit_sd(scaled_loadings(base)[, used, drop = FALSE], base))
  }
  if (type == "anti_image") check_adequacy_shape(base)
  result <- switch(type,
    correlation = analysed(),
    anti_image = anti_image(analysed(), base)$matrix,
    reproduced = reproduced(),
    residual = analysed() - reproduced()
  )
  `dimnames<-`(result, rep(list(variable_names(fit)), 2L))
}

# Velicer's average squared partial correlation after 0, 1, 2, ... components of the correlation
# matrix. It stops where the components leave nothing of some variable.
average_partials <- function(fit, data, weights) {
  check_correlated(fit, "The minimum average partial")
  left <- stats::cov2cor(whole_matrix(fit, data, weights))
  p <- nrow(left)
  if (p < 2L) abort_briskpca("singular", "The minimum average partial needs two variables.")
  spectrum <- run_core(cpp_symmetric_eigen, left)
  averages <- numeric()
  for (m in seq_len(min(p, most_partialled + 1L))) {
    if (min(diag(left)) < sqrt(.Machine$double.eps)) break
    inverse <- 1 / diag(left)
    averages[m] <- (sum(inverse * (left^2 %*% inverse)) - p) / (p * (p - 1))
    left <- left - spectrum$values[m] * tcrossprod(spectrum$vectors[, m])
  }
  averages
}

most_partialled <- 100L

# The most variables whose whole matrix is decomposed without being asked for by name.
most_decomposed <- 2000L

suits_partials <- function(fit, data) {
  p <- nrow(fit$loadings)
  fit$settings$centered && p %in% 2:most_decomposed && all(fit$column_sd > 0) &&
    !has_categories(fit) && (!is.null(data) || holds_whole_matrix(fit))
}
