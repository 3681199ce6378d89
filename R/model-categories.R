#' Variables and categories of a mixed table
#'
#' Shows how each variable goes with each component, and where each category lies.
#'
#' @param fit A fit from [pca_mixed()], rotated or not, or any other with loadings.
#' @return A list of three data frames, which [pca_plot_categories()] draws.
#'   * `variables`: for each `variable`, its squared correlation with each component.
#'     For a nominal one that is the correlation ratio, the share of the component's
#'     variance that lies between its categories.
#'   * `categories`: each `variable`, `category` and `share` of the rows, with the
#'     mean scores of those rows. Divided by the components' SDs, these are the
#'     coordinates of multiple correspondence analysis.
#'   * `values`: each `variable`, `level` and `value` of an optimal scaling.
#' @examples
#' pca_categories(pca_mixed(iris, rank. = 2))
#' @export
pca_categories <- function(fit) {
  fit <- open_model(fit)
  require_loadings(fit)
  require_scorer(fit)
  encoder <- fit$encoder
  indicator <- is_indicator(encoder)
  variables <- column_variables(encoder)
  names <- filled_names(encoder$variables, max(variables))
  correlations <- pca_loadings(fit, "correlation")
  shares <- unname(fit_transform(fit)$center[indicator])

  # An indicator of share s has the correlation m sqrt(s / (1 - s)) with a score of variance 1,
  # whose mean in that category is m.
  terms <- correlations^2 * replace(rep(1, encoder$width), indicator, 1 - shares)
  means <- correlations[indicator, , drop = FALSE] * sqrt((1 - shares) / shares)
  correction <- if (fit$settings$divisor == "n") 1 else sqrt(1 - 1 / fit$n)
  scaled <- records_with(encoder$records, "values")
  of <- function(field, which) field_of(encoder$records[which], field)
  frame <- function(...) data.frame(..., row.names = NULL, check.names = FALSE)
  list(
    variables = frame(variable = names, rowsum(terms, variables)),
    categories = frame(
      variable = names[variables[indicator]],
      category = c(character(), unlist(of("levels", nominal_variables(encoder)))),
      share = shares, scale_columns(means, correction * score_sd(fit))
    ),
    values = frame(
      variable = rep(names[scaled], lengths(of("levels", scaled))),
      level = c(character(), unlist(of("levels", scaled))),
      value = c(numeric(), unlist(of("values", scaled)))
    )
  )
}

# For factors alone, shares of what the variables have in common: the plain ones count each
# variable's agreement with itself. They need every eigenvalue, and are otherwise NULL.
adjusted_shares <- function(fit) {
  count <- length(nominal_variables(fit$encoder))
  applies <- count > 1L && count == length(fit$encoder$records) && !is.null(fit$solver) &&
    identical(fit$settings$indicators, "mca") && !anyNA(fit$sdev)
  if (applies) {
    excess <- pmax(fit$sdev^2 - 1, 0)^2
    shared <- (sum(fit$sdev^4) - dimension_count(fit$encoder)) * (count - 1) / count
    shares <- rbind(Benzecri = excess / sum(excess), Greenacre = excess / shared)
    `colnames<-`(shares[, seq_len(kept_count(fit)), drop = FALSE], component_names(fit))
  }
}

# What the summary of a mixed fit adds.
print_categories <- function(fit) {
  shown <- seq_len(min(kept_count(fit), 8L))
  if (!is.null(fit[["adjusted"]])) {
    cat("\nAdjusted contributions:\n")
    adjusted <- fit[["adjusted"]][, shown, drop = FALSE]
    print(replace(adjusted, TRUE, format_percent(adjusted)), quote = FALSE, right = TRUE)
  }
  cat("\nSquared loadings (for categories, correlation ratios):\n")
  variables <- utils::head(pca_categories(structure(fit, class = "briskpca_model"))$variables, 30L)
  print(round(`rownames<-`(as.matrix(variables[1L + shown]), variables$variable), 3L))
}
