#' Are the data suited to PCA?
#'
#' Components can sum up variables only if those have something in common.
#' `pca_adequacy()` gives the two checks of this that journals expect.
#'
#' The Kaiser-Meyer-Olkin measure (KMO) compares the correlations with the partial
#' correlations. It is given overall, and for each variable as its MSA. A variable whose
#' value is below 0.5 shares little with the others. Bartlett's test asks whether there
#' is any correlation at all.
#'
#' Both use the correlations that the fit analysed, or those of its covariance matrix.
#' The test's sample size is `fit$n`, less what any adjustment used up. Its p-value is
#' right for Pearson correlations of a simple random sample of complete rows. For any
#' other fit it is too small, and the result says so.
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()], rotated or not.
#' @param data `NULL`, or the rows that were fitted, in any in-memory form that
#'   [predict.briskpca()] takes. Needed only if the fit did not keep every
#'   component.
#' @param weights `NULL`, a numeric vector or the name of a column: the weights
#'   of `data`. Needed only if the fit has no scores, and its weights were no
#'   column of the data.
#' @return A list of class `briskpca_adequacy`: `kmo`, the named vector `msa`,
#'   `bartlett` (an `htest`, whose statistic is NA if n is unknown) and `n`.
#' @seealso [pca_matrix()] for the partial correlations themselves.
#' @examples
#' pca_adequacy(pca_fit(attitude, scale. = TRUE))
#' @export
pca_adequacy <- function(fit, data = NULL, weights = NULL) {
  fit <- spectral_model(open_model(fit), "Measuring adequacy")
  check_correlated(fit, "Measuring adequacy")
  check_adequacy_shape(fit)
  found <- anti_image(stats::cov2cor(whole_matrix(fit, data, weights)), fit)
  structure(
    list(
      kmo = found$kmo,
      msa = stats::setNames(diag(found$matrix), variable_names(fit)),
      bartlett = bartlett_sphericity(found$eigenvalues, fit),
      n = fit$n,
      format_version = format_version
    ),
    class = "briskpca_adequacy"
  )
}

# The anti-image correlations, with each variable's adequacy on the diagonal.
anti_image <- function(correlations, fit) {
  spectrum <- run_core(cpp_symmetric_eigen, correlations)
  refuse_dependent(spectrum, fit)
  image <- stats::cov2cor(tcrossprod(scale_columns(spectrum$vectors, 1 / sqrt(spectrum$values))))
  off_diagonal_squares <- function(x) rowSums(`diag<-`(x, 0)^2)
  shared <- off_diagonal_squares(correlations)
  partial <- off_diagonal_squares(image)
  diag(image) <- shared / (shared + partial)
  list(matrix = image, kmo = sum(shared) / sum(shared, partial), eigenvalues = spectrum$values)
}

check_adequacy_shape <- function(fit) {
  p <- nrow(fit$loadings)
  if (p < 2L || isTRUE(free_rows(fit) <= p)) {
    abort_briskpca(
      "singular",
      c(
        "Adequacy needs at least two variables, and more rows than variables.",
        x = "The fit has {p} variable{?s} and n = {format_count(fit$n)}."
      )
    )
  }
}

# Whether a `job` can have the whole matrix of correlations.
check_correlated <- function(fit, job) {
  require_centered(fit, job)
  require_single_columns(fit, job)
  check_matrix_order(nrow(fit$loadings), job)
  constant <- which(fit$column_sd == 0)
  if (length(constant) > 0L) {
    columns <- columns_phrase(column_labels(rownames(fit$loadings), constant))
    abort_briskpca(
      "constant",
      c(
        "{columns} cannot be correlated, being constant.",
        i = "Fit again without {cli::qty(length(constant))}{?it/them}."
      ),
      columns = unname(constant)
    )
  }
}

# The analysed matrix, up to a positive factor.
whole_matrix <- function(fit, data, weights) {
  if (!is.null(data)) {
    return(fitted_rows(fit, data, weights, whole = TRUE)$shares)
  }
  if (!is.null(fit$details$correlations)) {
    return(fit$details$correlations)
  }
  p <- nrow(fit$loadings)
  if (!holds_whole_matrix(fit)) {
    abort_briskpca(
      "truncated",
      c(
        "The fit kept {kept_count(fit)} of {p} components, too few to recover the correlations.",
        i = "Supply {.arg data}, or fit again with every component."
      )
    )
  }
  tcrossprod(scale_columns(fit$rotation, kept_sdev(fit) / fit$sdev[1L]))
}

holds_whole_matrix <- function(fit) {
  known <- kept_count(fit) + length(fit$details$negative_eigenvalues)
  !is.null(fit$details$correlations) || known >= nrow(fit$loadings)
}

# Below this eigenvalue, the inverse of a correlation matrix has under four correct digits.
least_correlation_eigenvalue <- 1e-11

refuse_dependent <- function(spectrum, fit) {
  null <- spectrum$values < least_correlation_eigenvalue
  if (!any(null)) {
    return(invisible())
  }
  if (length(fit$details$negative_eigenvalues) > 0L) {
    abort_briskpca(
      "singular",
      c(
        "The matrix had negative eigenvalues, and is singular without them.",
        i = "Measure adequacy on Pearson correlations of the complete rows."
      )
    )
  }
  dependent <- which(rowSums(spectrum$vectors[, null, drop = FALSE]^2) > 1e-10)
  columns <- columns_phrase(column_labels(rownames(fit$loadings), dependent))
  abort_briskpca(
    "singular",
    c(
      "The correlation matrix is singular, so it has no partial correlations.",
      x = "{columns} are linearly dependent.",
      i = "Remove {sum(null)} of them, such as a total or a duplicate."
    ),
    columns = dependent
  )
}

bartlett_sphericity <- function(eigenvalues, fit) {
  p <- length(eigenvalues)
  statistic <- -(free_rows(fit) - 1 - (2 * p + 5) / 6) * sum(log(eigenvalues))
  df <- p * (p - 1) / 2
  exact <- correlation_kind(fit) == "pearson" && is.null(fit$spec$imputations) &&
    !identical(fit$settings$weight_type, "sampling") && !had_clusters(fit) &&
    !(fit$settings$missing == "impute" && sum(fit$gaps$cells) > 0L)
  structure(
    list(
      statistic = c("chi-squared" = statistic),
      parameter = c(df = df),
      p.value = stats::pchisq(statistic, df, lower.tail = FALSE),
      method = paste0(
        "Bartlett's test of sphericity",
        if (!exact) " (p-value too small for this kind of fit)"
      ),
      data.name = paste0(count_of(p, "variable"), ", n = ", format_count(fit$n))
    ),
    class = "htest"
  )
}

#' @export
print.briskpca_adequacy <- function(x, ...) {
  test <- open_saved(x, "x", "briskpca_adequacy")$bartlett
  writeLines(c(
    sprintf("Sampling adequacy of %s", test$data.name),
    sprintf("KMO: %.3f", x$kmo),
    paste0(test$method, ":"),
    sprintf(
      "  chi-squared %.2f on %s df, p-value %s",
      test$statistic,
      format_count(test$parameter),
      format.pval(test$p.value, 3L)
    ),
    "",
    "MSA by variable:"
  ))
  print(round(x$msa, 3L))
  low <- column_labels(names(x$msa), which(x$msa < 0.5))
  if (length(low) > 0L) {
    writeLines(paste0("\nBelow 0.5: ", enumerate(low), "."))
  }
  invisible(x)
}
