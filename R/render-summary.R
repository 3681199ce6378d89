#' The table of eigenvalues and contributions
#'
#' `summary()` shows how much of the data the components keep. A component's eigenvalue
#' is the variance of its scores, and its contribution is that variance as a share of the
#' total. The cumulative contribution adds up those shares from the first component on.
#'
#' The table marks the components that the 80% rule keeps, which are the fewest whose
#' cumulative contribution reaches the cutoff. [pca_retain()] has other rules.
#'
#' @param object A fit from any fitting function, or from [pca_rotate()].
#' @param cutoff `NULL` or a number up to 1. The default is the fit's own
#'   cutoff, or else 0.8.
#' @param ... Must be empty.
#' @return The fields of the fit, with `importance` as in [summary.prcomp()] but
#'   unrounded, the `cutoff`, and `retained`: the number of components that
#'   reach it, or NA if the fit has too few. For factors alone, `adjusted` has the
#'   shares of Benzecri and of Greenacre, if every eigenvalue is known.
#' @examples
#' summary(pca_fit(USArrests, scale. = TRUE))
#' @rawNamespace S3method(summary, briskpca_model, summary.briskpca)
#' @export
summary.briskpca <- function(object, cutoff = NULL, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  cutoff <- fit_cutoff(fit, cutoff)
  result <- c(unclass(fit), list(
    importance = importance_matrix(fit), cutoff = cutoff, retained = cutoff_count(fit, cutoff)
  ))
  result$adjusted <- adjusted_shares(fit)
  class(result) <- c("summary.briskpca", if (inherits(fit, "prcomp")) "summary.prcomp")
  result
}

importance_matrix <- function(fit) {
  rbind(
    "Standard deviation" = kept_sdev(fit),
    "Proportion of Variance" = fit$contribution,
    "Cumulative Proportion" = fit$cumulative
  )
}

#' @rawNamespace S3method(print, summary.briskpca_variant, print.summary.briskpca)
#' @export
print.summary.briskpca <- function(x, digits = 6L, ...) {
  fit <- open_model(x, "x", c("summary.briskpca", "summary.briskpca_variant"))
  digits <- check_count(digits, "digits", 22L)
  writeLines(c(fit_heading(fit), fit_notes(fit), ""))
  # The rule is for components in the order of a whole spectrum.
  if (is.null(fit$solver)) {
    print(t(importance_text(fit, seq_len(kept_count(fit)), digits)), quote = FALSE, right = TRUE)
  } else {
    verdict <- paste0(if (!is.na(fit$retained)) "* ", cutoff_sentence(fit, fit$cutoff))
    writeLines(c(summary_lines(fit, digits), "", verdict))
  }
  if (has_categories(fit)) print_categories(fit)
  invisible(x)
}

summary_lines <- function(fit, digits) {
  column <- function(title, text) format(c(title, text), justify = "right")
  paste(
    format(c("", component_names(fit))),
    column("Eigenvalue", format_each(fit$eigenvalues, digits)),
    column("Contribution", sprintf("%.*f", digits, fit$contribution)),
    column("Cumulative", sprintf("%.*f", digits, fit$cumulative)),
    ifelse(0:kept_count(fit) %in% seq_len(max(fit$retained, 0L, na.rm = TRUE)), "*", " ")
  )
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
