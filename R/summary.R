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
  check_no_dots(...)
  fit <- open_fit(object, "object")
  result <- unclass(fit)
  result$importance <- importance_matrix(fit)
  result$cutoff <- fit_cutoff(fit, cutoff)
  result$retained <- cutoff_count(fit, result$cutoff)
  structure(result, class = c("summary.briskpca", "summary.prcomp"))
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
  open_fit(x, "x", "summary.briskpca")
  writeLines(c(fit_heading(x), fit_notes(x), ""))
  k <- kept_count(x)
  table <- cbind(
    Eigenvalue = format_each(x$eigenvalues, digits),
    Contribution = formatC(x$contribution, digits = digits, format = "f"),
    Cumulative = formatC(x$cumulative, digits = digits, format = "f"),
    " " = ifelse(!is.na(x$retained) & seq_len(k) <= x$retained, "*", "")
  )
  print(table, quote = FALSE, right = TRUE)
  cat("\n", if (!is.na(x$retained)) "* ", cutoff_sentence(x, x$cutoff), "\n", sep = "")
  invisible(x)
}

cutoff_sentence <- function(fit, cutoff) {
  retained <- cutoff_count(fit, cutoff)
  target <- paste0(format(100 * cutoff), "%")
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
