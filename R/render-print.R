#' @rawNamespace S3method(print, briskpca_model, print.briskpca)
#' @export
print.briskpca <- function(x, digits = NULL, print.x = FALSE, ...) {
  fit <- open_model(x, "x")
  if (is.null(fit$spec$rotation)) {
    digits <- check_count(digits %||% 4L, "digits", 22L)
    writeLines(c(fit_heading(fit), fit_notes(fit), ""))
    print_components(fit, digits, if (is.null(fit$solver)) "unit vectors" else "unit eigenvectors")
  } else {
    print(pca_table(fit, digits = digits %||% 2L, ...))
  }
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
  if (is.null(fit$loadings)) {
    return(invisible())
  }
  cat("\nLoadings (", kind, "):\n", sep = "")
  rows <- seq_len(min(nrow(fit$loadings), 30L))
  loadings <- fit$loadings[rows, shown, drop = FALSE]
  rownames(loadings) <- variable_labels(fit)[rows]
  print(round(loadings, digits))
  hidden <- c(
    variable = nrow(fit$loadings) - length(rows),
    component = kept_count(fit) - length(shown)
  )
  if (any(hidden > 0L)) {
    counts <- count_of(hidden, paste("more", names(hidden)))[hidden > 0L]
    cat("... and ", enumerate(counts), "; see summary() and loadings().\n", sep = "")
  }
}

# Each number to its own significant digits, where format() would share them.
format_each <- function(x, digits) vapply(x, format, "", digits = digits)

count_of <- function(n, noun) sprintf("%s %s%s", format_count(n), noun, c("s", "")[1L + (n == 1)])

importance_text <- function(fit, shown, digits) {
  text <- rbind(
    Eigenvalue = format_each(fit$eigenvalues[shown], digits),
    Contribution = format_percent(fit$contribution[shown]),
    Cumulative = format_percent(fit$cumulative[shown])
  )
  if (!is.null(fit$spec$rotation)) rownames(text)[1L] <- "Variance"
  colnames(text) <- component_names(fit)[shown]
  if (anyNA(fit$contribution)) text[1L, , drop = FALSE] else text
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
  } else if (has_categories(fit)) {
    scaling <- if (settings$indicators == "mca") "share-weighted" else "standardised"
    numbers <- if (!all(is_indicator(fit$encoder))) "standardised numbers and "
    paste0(numbers, scaling, " indicators")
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
  description <- describe_model(fit)
  facts <- c(
    if (has_categories(fit)) {
      paste(count_of(length(fit$encoder$records), "variable"), "in", fit$encoder$width, "columns")
    } else if (!is.null(fit$loadings)) {
      count_of(nrow(fit$loadings), "variable")
    },
    if (!is.na(fit$n)) paste("n =", format_count(signif(fit$n, 10L))),
    if (!is.null(settings$weight_type)) paste(settings$weight_type, "weights"),
    description$facts
  )
  c(description$title, toString(facts))
}

# The `title` of a model, and the `facts` and `notes` that are its own.
describe_model <- function(fit) {
  if (!is.null(fit$spec$rotation)) {
    base <- if (!is.null(fit$unrotated)) describe_model(fit$unrotated)$title
    return(list(title = paste(c(base, rotation_heading(fit)), collapse = ": ")))
  }
  if (!is.null(fit$solver)) {
    return(list(title = paste("PCA of the", matrix_name(fit)), facts = c(
      if (fit$settings$divisor == "n") "divisor n",
      sprintf("%d of %s", kept_count(fit), count_of(length(fit$sdev), "component")),
      paste(fit$solver, "solver")
    )))
  }
  description <- get(paste0("describe_", fit$spec$model))(fit)
  description$facts <- c(
    if (!is.null(fit$loadings)) if (isFALSE(fit$scale)) "unscaled" else "scaled",
    count_of(kept_count(fit), "component"), description$facts
  )
  description
}
