#' @export
print.briskpca <- function(x, digits = 4L, print.x = FALSE, ...) {
  fit <- fit_fields(x, "x")
  digits <- check_count(digits, "digits", 22L)
  writeLines(c(fit_heading(fit), fit_notes(fit), ""))
  print_components(fit, digits, "unit eigenvectors")
  if (check_flag(print.x, "print.x")) {
    cat("\nScores:\n")
    print(fit_scores(fit), digits = digits)
  }
  invisible(x)
}

# The leading components, with their loadings if the model has any.
print_components <- function(fit, digits, kind) {
  shown <- seq_len(min(kept_count(fit), 8L))
  print(importance_text(fit, shown, digits), quote = FALSE, right = TRUE)
  if (is.null(fit$rotation)) {
    return(invisible())
  }
  cat("\nLoadings (", kind, "):\n", sep = "")
  rows <- seq_len(min(nrow(fit$rotation), 30L))
  loadings <- fit$rotation[rows, shown, drop = FALSE]
  rownames(loadings) <- variable_labels(fit)[rows]
  print(round(loadings, digits))
  hidden <- c(
    variable = nrow(fit$rotation) - length(rows),
    component = kept_count(fit) - length(shown)
  )
  if (any(hidden > 0L)) {
    counts <- count_of(hidden, paste("more", names(hidden)))[hidden > 0L]
    cat("... and ", enumerate(counts), "; see summary() and loadings().\n", sep = "")
  }
}

# Each number to its own significant digits, where format() would share them.
# format() is slow, so it gets only the numbers that may need an exponent.
format_each <- function(x, digits) {
  text <- sub(".", getOption("OutDec"), sprintf("%.*g", digits, x), fixed = TRUE)
  for (i in grep("e", text, fixed = TRUE)) text[i] <- format(x[[i]], digits = digits)
  names(text) <- names(x)
  text
}

count_of <- function(n, noun) sprintf("%s %s%s", format_count(n), noun, c("s", "")[1L + (n == 1)])

importance_text <- function(fit, shown, digits) {
  text <- rbind(
    Eigenvalue = format_each(fit$eigenvalues[shown], digits),
    Contribution = format_percent(fit$contribution[shown]),
    Cumulative = format_percent(fit$cumulative[shown])
  )
  colnames(text) <- component_names(fit)[shown]
  text
}

matrix_name <- function(fit) {
  settings <- fit$settings
  own_scale <- !settings$scaled && !isFALSE(fit$scale)
  name <- if (!settings$centered) {
    paste0(
      if (settings$scaled) "cosine" else "second-moment",
      " matrix about ",
      if (isFALSE(fit$center)) "zero" else "the given centre"
    )
  } else if (settings$scaled) {
    kind <- switch(correlation_kind(fit), spearman = "Spearman ", polychoric = "polychoric ")
    paste0(kind, "correlation matrix")
  } else {
    "covariance matrix"
  }
  paste0(name, if (own_scale) ", after the given scaling")
}

fit_heading <- function(fit) {
  settings <- fit$settings
  facts <- c(
    count_of(nrow(fit$rotation), "variable"),
    if (!is.na(fit$n)) paste("n =", format_count(signif(fit$n, 10L))),
    if (!is.null(settings$weight_type)) paste(settings$weight_type, "weights"),
    if (settings$divisor == "n") "divisor n",
    sprintf("%d of %s", kept_count(fit), count_of(length(fit$sdev), "component")),
    paste(fit$solver, "solver")
  )
  c(sprintf("PCA of the %s", matrix_name(fit)), paste(facts, collapse = ", "))
}
