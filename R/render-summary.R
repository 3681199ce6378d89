#' The table of eigenvalues and contributions
#'
#' Lists each component's eigenvalue, contribution and cumulative contribution,
#' and marks those that the 80% rule keeps: the fewest whose cumulative
#' contribution reaches the cutoff.
#'
#' @param object A fit from [pca_fit()] or [pca_cov()].
#' @param cutoff `NULL` or a number up to 1. The default is the fit's own
#'   cutoff, or else 0.8.
#' @param ... Must be empty.
#' @return The fields of the fit, with `importance` as in [summary.prcomp()] but
#'   unrounded, the `cutoff`, and `retained`: the number of components that
#'   reach it, or NA if the fit has too few.
#' @examples
#' summary(pca_fit(USArrests, scale. = TRUE))
#' @export
summary.briskpca <- function(object, cutoff = NULL, ...) {
  if (...length() > 0L) check_no_dots(...)
  fit <- fit_fields(object, "object")
  cutoff <- fit_cutoff(fit, cutoff)
  result <- c(fit, list(
    importance = importance_matrix(fit), cutoff = cutoff, retained = cutoff_count(fit, cutoff)
  ))
  class(result) <- c("summary.briskpca", "summary.prcomp")
  result
}

importance_matrix <- function(fit) {
  rbind(
    "Standard deviation" = kept_sdev(fit),
    "Proportion of Variance" = fit$contribution,
    "Cumulative Proportion" = fit$cumulative
  )
}

#' @export
print.summary.briskpca <- function(x, digits = 6L, ...) {
  fit <- fit_fields(x, "x", "summary.briskpca")
  digits <- check_count(digits, "digits", 22L)
  verdict <- paste0(if (!is.na(fit$retained)) "* ", cutoff_sentence(fit, fit$cutoff))
  writeLines(c(fit_heading(fit), fit_notes(fit), "", summary_lines(fit, digits), "", verdict))
  invisible(x)
}

summary_lines <- function(fit, digits) {
  labels <- c("", component_names(fit))
  eigenvalues <- c("Eigenvalue", format_each(fit$eigenvalues, digits))
  contributions <- c("Contribution", sprintf("%.*f", digits, fit$contribution))
  cumulative <- c("Cumulative", sprintf("%.*f", digits, fit$cumulative))
  retained <- if (is.na(fit$retained)) 0L else fit$retained
  marks <- rep.int(c(" ", "*", " "), c(1L, retained, length(labels) - 1L - retained))
  layout <- sprintf(
    "%%-%ds %%%ds %%%ds %%%ds %%s",
    max(nchar(labels)), max(nchar(eigenvalues)), max(nchar(contributions)), max(nchar(cumulative))
  )
  sprintf(layout, labels, eigenvalues, contributions, cumulative, marks)
}

cutoff_sentence <- function(fit, cutoff) {
  retained <- cutoff_count(fit, cutoff)
  target <- sprintf("%.7g%%", 100 * cutoff)
  k <- if (is.na(retained)) kept_count(fit) else retained
  held <- format_percent(fit$cumulative[[k]])
  if (is.na(retained)) {
    sprintf(
      "Short of the %s cutoff: %s of the variance in %s.",
      target,
      held,
      count_of(k, "component")
    )
  } else {
    sprintf(
      "The %s rule keeps %s, with %s of the variance.",
      target,
      count_of(k, "component"),
      held
    )
  }
}
