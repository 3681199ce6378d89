#' How many components to keep
#'
#' Suggests how many components hold more than noise, by one rule or by several side
#' by side. The rules often disagree. For questionnaires, start from parallel analysis.
#'
#' | Rule | Keeps |
#' |---|---|
#' | `"cumulative"` | The fewest components whose cumulative contribution reaches `cutoff` |
#' | `"kaiser"` | Those with an eigenvalue above the mean, which is 1 for correlations |
#' | `"elbow"` | Those before the eigenvalue furthest below the line from first to last |
#' | `"parallel"` | The leading ones above the `level` quantile of data without structure |
#' | `"map"` | The number that leaves the least average squared partial correlation |
#' | `"cv"` | The number that best predicts held-out cells |
#'
#' # Parallel analysis
#'
#' Parallel analysis keeps the components whose eigenvalues are larger than those of
#' data that are like yours, but have no correlations.
#'
#' Given `data`, each draw gives the centred values random signs, one for each
#' column and row, and is analysed with the fit's weights and rule for missing
#' values. Spearman and polychoric fits take the signs on their ranks and normal
#' scores. The rows of a cluster share their signs, whether the clusters come from
#' the fit's `cluster` column or from a survey design. With
#' [multiple imputations][pca_imputations], each correlation also gets the error
#' that imputation adds to it.
#'
#' Without `data`, the draws are independent normal columns with the fit's
#' variances and sample size. That suits only Pearson correlations of complete,
#' independent rows of equal weight, so other fits need `data`. A weighted fit
#' does not if it holds the scores of all its components.
#'
#' In simulations of data without structure, the default `level` kept a component
#' in 4 to 9% of the samples, where 5% is intended. The rate was highest for
#' polychoric correlations of rare binary items.
#'
#' # Minimum average partial
#'
#' Velicer's rule takes out one component of the correlation matrix after
#' another, up to 100, and averages the squared partial correlations that remain. The
#' average falls while the components hold what several variables share. The rule keeps too
#' few if components have few variables or weak loadings. A truncated fit needs `data`.
#'
#' # Cross-validation
#'
#' Scoring whole held-out rows always favours more components, because each
#' value helps to predict itself. Here the components are fitted without one
#' fold of rows, and each cell of those rows is predicted by least squares from
#' the other cells of its row. Clusters are held out whole, and up to 100
#' components are tried. The rule is cautious when there are few variables per component.
#'
#' @inheritParams pca_adequacy
#' @param rule A character vector of rules, or `"all"`: every rule, less those
#'   that need `data` or a sample size that is not there.
#' @param cutoff `NULL` or a number up to 1. The default is the fit's, or 0.8.
#' @param data `NULL`, or the rows that were fitted, in any in-memory form that
#'   [predict.briskpca()] takes, or the imputations that were pooled.
#' @param draws A whole number from 200 to 100,000, for parallel analysis.
#' @param level A number from 0.5 to below 1: the quantile of those draws.
#' @param folds A whole number from 2 to 1,000, for cross-validation.
#' @param threads `NULL` or a whole number, as in [pca_fit()].
#' @return A list of class `briskpca_retention`. `k` is an integer, named by rule
#'   if there are several. It may be 0, and is NA with a warning if the fit
#'   stopped too early to tell. `evidence` is a data frame with one row per
#'   component: `eigenvalue`, `cumulative` and, for those rules, the `parallel`
#'   threshold and the `cv_error` relative to predicting every cell by its mean.
#'   `map` is the average squared partial correlation. `plot()` shows the evidence.
#' @examples
#' fit <- pca_fit(mtcars, scale. = TRUE)
#' pca_retain(fit)$k
#'
#' set.seed(1)
#' comparison <- pca_retain(fit, "all", data = mtcars)
#' comparison
#' plot(comparison)
#' @export
pca_retain <- function(
  fit,
  rule = "cumulative",
  cutoff = NULL,
  data = NULL,
  weights = NULL,
  draws = 200L,
  level = 0.95,
  folds = 10L,
  threads = NULL
) {
  fit <- spectral_model(open_model(fit), "Choosing the number of components")
  rules <- retention_rules(rule, fit, data)
  settings <- list(
    cutoff = fit_cutoff(fit, cutoff),
    draws = check_count(draws, "draws", limits$draws, 200L),
    level = check_level(level),
    folds = check_count(folds, "folds", limits$folds, 2L),
    null = if (is.null(data) && suits_normal_draws(fit)) "normal samples" else "draws of signs"
  )
  rows <- NULL
  if (any(rules %in% c("parallel", "cv"))) {
    require_centered(fit, "Parallel analysis or cross-validation")
    require_given_values(fit, "Parallel analysis or cross-validation")
    if ("cv" %in% rules) require_single_columns(fit, "Cross-validation")
    if ("parallel" %in% rules) check_draw_size(settings$draws, length(fit$sdev))
    check_limit(
      length(fit$sdev),
      "order",
      "Each draw would decompose a matrix of order {size}",
      "Use the cumulative rule."
    )
    if (!is.null(data)) {
      rows <- fitted_rows(fit, data, weights, threads)
      rows$clusters <- fitted_clusters(fit, first_imputation(data), rows$used)
      check_several_imputations(rows)
      if (!is.null(rows$imputations)) rows$errors <- imputation_errors(rows, threads)
      rows <- ready_for_draws(single_observations(rows))
    } else if (!suits_normal_draws(fit)) {
      rows <- rows_from_scores(fit, threads)
    }
  }

  shares <- all_shares(fit)
  # A published matrix keeps its trace, though its negative eigenvalues are left out.
  dropped <- if (fit$settings$source == "matrix") fit$details$negative_eigenvalues
  mean_share <- (1 + sum(dropped / fit$total_variance)) / dimension_count(fit$encoder)
  evidence <- data.frame(
    component = seq_along(shares),
    eigenvalue = fit$sdev^2,
    cumulative = pmin(cumsum(shares), 1)
  )
  k <- c(
    cumulative = cutoff_count(evidence, settings$cutoff),
    kaiser = leading_count(shares, mean_share),
    elbow = elbow_count(shares)
  )
  if ("parallel" %in% rules) {
    thresholds <- parallel_thresholds(fit, rows, settings, threads)
    evidence$parallel <- thresholds * fit$total_variance
    k[["parallel"]] <- leading_count(shares, thresholds)
  }
  if ("map" %in% rules) {
    averages <- average_partials(fit, data, weights)
    evidence$map <- averages[evidence$component + 1L]
    k[["map"]] <- which.min(averages) - 1L
  }
  if ("cv" %in% rules) {
    errors <- cell_errors(rows, settings$folds, threads)
    evidence$cv_error <- errors[evidence$component + 1L]
    k[["cv"]] <- which(errors <= min(errors) + 1e-10)[1L] - 1L
  }
  k <- k[rules]
  report_undecided(k)
  structure(
    list(
      k = if (length(k) > 1L) k else unname(k),
      rule = rules,
      evidence = evidence,
      mean_eigenvalue = fit$total_variance * mean_share,
      settings = settings,
      format_version = format_version
    ),
    class = "briskpca_retention"
  )
}

#' @export
print.briskpca_retention <- function(x, ...) {
  settings <- open_saved(x, "x", "briskpca_retention")$settings
  grounds <- c(
    cumulative = sprintf("reaching %s%% of the variance", format(100 * settings$cutoff)),
    kaiser = sprintf("eigenvalues above %.4g", x$mean_eigenvalue),
    elbow = "before the bend of the scree",
    parallel = sprintf(
      "above the %s%% point of %s %s",
      format(100 * settings$level),
      format_count(settings$draws),
      settings[["null"]] %||% if (settings$shuffled) "shuffles" else "normal samples"
    ),
    map = "least correlation left between the variables",
    cv = sprintf("least error in held-out cells, %d folds", settings$folds)
  )
  writeLines(c(
    "Components to keep",
    paste0("  ", format(rule_titles[x$rule]), "  ", format(x$k), "  ", grounds[x$rule]),
    ""
  ))
  shown <- min(max(x$k, 0L, na.rm = TRUE) + 2L, 30L)
  print(utils::head(x$evidence, shown), digits = 4L, row.names = FALSE)
  invisible(x)
}
