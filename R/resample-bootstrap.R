#' Confidence intervals by resampling
#'
#' Shows how much a fit would change in another sample. It gives confidence
#' intervals for the eigenvalues, their shares of the variance and the loadings, and
#' marks the components that are too unstable to interpret. The whole fit is
#' repeated on resampled data, with its scaling, weights, rule for missing values,
#' kind of correlation and rotation.
#'
#' # What is resampled
#'
#' | `data` | Resampled |
#' |---|---|
#' | Rows | The rows, each with its sampling weight |
#' | Rows with frequency weights | The observations that the weights count |
#' | Rows of a fit with a `cluster` | Whole clusters, read from that column of `data` |
#' | A survey design, or a domain of one | The units of each stage, within their strata |
#' | A calibrated, PPS or two-phase design | Weights that vary as the design's totals do |
#' | A design with replicate weights | Those weights; `times` is not used |
#' | [Multiple imputations][pca_imputations] | Each one as above, pooled by Rubin's rules |
#'
#' A fit that had clusters needs them here, as the column or as the design. A
#' design's population sizes and the option `survey.lonely.psu` count as they do
#' in `survey::svyvar()`. Resamples that cannot be fitted, such as those that
#' empty a small domain, are dropped and counted in a warning.
#'
#' # How the intervals are made
#'
#' The leading eigenvalues of a sample are too large, often by several standard
#' errors. So the interval of an eigenvalue or a share is centred on the estimate
#' less its `bias`, and need not contain the estimate itself. It is a t interval, on
#' the log scale for eigenvalues and the logit scale for shares. The interval of a
#' loading is centred on the estimate, and its `bias` counts as a further error.
#'
#' All are widened where there are few rows or clusters, unequal weights or long
#' tails, and those of single eigenvalues also where their neighbours are close. In
#' each draw the components are matched to those of the fit, and given their signs,
#' before loadings are compared. Unrotated eigenvalues are compared by rank.
#'
#' # How far to trust them
#'
#' In simulations with 30 rows or more, 95% intervals covered the truth in 90 to 98%
#' of samples. The exceptions were unstable components, the loadings of unscaled
#' variables with long tails (89%), and these cases, in which the intervals are
#' printed as rough, with the reason and no level:
#'
#' * There are about ten clusters or fewer, or under two rows per variable.
#' * A few rows hold most of the variance, by their values or their weights.
#' * The fit warned that its imputation of skewed variables can be biased.
#' * Over 5% of the resamples could not be fitted.
#'
#' The intervals of loadings need more: they are rough unless the rows are worth
#' 50 normal ones of equal weight.
#'
#' A component is `unstable` if it changed places in over 5% of the draws
#' (unrotated components only), or if the standard errors of its loadings come to
#' over 30% of their length. Its own intervals are then rough, and it should not be
#' interpreted apart from its neighbours.
#'
#' @param fit A fit from [pca_fit()] or [pca_rotate()].
#' @param data The rows that were fitted, in any in-memory form that [predict.briskpca()]
#'   takes, or the imputations that were pooled. Other rows are an error.
#' @param times A whole number of draws, from 50 to 100,000. They follow
#'   [set.seed()]. Imputations share them, with at least 50 each.
#' @param level A number from 0.5 to below 1: the confidence level.
#' @param k `NULL` or a whole number: how many leading components to report. The
#'   default is all that stand above rounding error. Thousands of variables need
#'   a small `k`; see [pca_limits].
#' @param type `NULL` or a string, as in [pca_loadings()]. The default is
#'   `"eigenvector"`, or `"scaled"` (the pattern) for a rotated fit.
#' @inheritParams pca_retain
#' @return A list of class `briskpca_bootstrap`. `eigenvalues` (variances, if
#'   rotated), `contributions`, `cumulative` and `loadings` are data frames with
#'   `component`, `estimate`, `bias`, `std.error`, `conf.low` and `conf.high`;
#'   `loadings` also has `variable`. `stability` has each component's `swapped` share,
#'   `relative_error` and `unstable` flag. `plot()` shows the intervals.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' set.seed(1)
#' intervals <- pca_bootstrap(fit, USArrests)
#' intervals
#' plot(intervals)
#'
#' pca_bootstrap(pca_rotate(fit, 2), USArrests, times = 200)$loadings
#' @export
pca_bootstrap <- function(
  fit,
  data,
  times = 1000L,
  level = 0.95,
  k = NULL,
  type = NULL,
  weights = NULL,
  threads = NULL
) {
  if (missing(data) || is.null(data)) {
    abort_argument("data", "the rows that were fitted", NULL)
  }
  times <- check_count(times, "times", limits$draws, least_draws)
  level <- check_level(level)
  target <- replicate_target(open_model(fit), k, type)
  source <- first_imputation(data)
  count <- if (inherits(source, "svyrep.design")) length(source$rscales) else times
  remedy <- "Lower {.arg times}, or report fewer components with {.arg k}."
  check_draw_size(count, length(target$estimate), remedy)

  rows <- ready_for_draws(fitted_rows(target$fit, data, weights, threads))
  check_several_imputations(rows)
  m <- length(rows$imputations)
  each <- max(ceiling(times / max(m, 1L)), least_draws)
  scheme <- resampling_scheme(target$fit, source, rows, each)
  combine <- function(rows) combine_replicates(target, rows, scheme, threads)
  combined <- if (m > 0L) pool_replicates(lapply(each_imputation(rows), combine)) else combine(rows)
  combined <- c(combined, informative_size(target$fit, rows, scheme))
  settings <- list(
    times = combined$count, level = level, type = target$type, replicates = scheme$type,
    rotation = target$rotation$method, clusters = scheme$clusters, imputations = if (m > 0L) m,
    caveat = coverage_caveat(target$fit, combined), loadings_caveat = loadings_caveat(combined)
  )
  parts <- split(corrected_intervals(target, combined, level), target$part)
  new_bootstrap(target, parts, combined$swapped, settings)
}

least_draws <- 50L

# Beyond these, a component is unstable. A relative error of 0.3 is a congruence
# of about 0.95 between a typical draw and the fit; two tied components give 0.45.
most_swapped <- 0.05
most_relative_error <- 0.3

new_bootstrap <- function(target, parts, swapped, settings) {
  components <- colnames(target$loadings)
  p <- nrow(target$loadings)
  labelled <- function(part, ...) data.frame(..., parts[[part]], row.names = NULL)
  size <- max(abs(target$loadings), na.rm = TRUE)
  column_lengths <- function(x) sqrt(colSums(matrix(x / size, p)^2, na.rm = TRUE))
  relative_error <- column_lengths(parts$loadings$std.error) / column_lengths(target$loadings)
  # The order of rotated components is only a convention.
  changes_places <- is.null(target$rotation) & swapped > most_swapped
  structure(
    list(
      eigenvalues = labelled("eigenvalues", component = components),
      contributions = labelled("contributions", component = components),
      cumulative = labelled("cumulative", component = components),
      loadings = labelled(
        "loadings",
        variable = variable_names(target$fit),
        component = rep(components, each = p)
      ),
      stability = data.frame(
        component = components,
        swapped = swapped,
        relative_error = relative_error,
        unstable = changes_places | relative_error > most_relative_error
      ),
      labels = variable_labels(target$fit),
      settings = settings,
      format_version = format_version
    ),
    class = "briskpca_bootstrap"
  )
}

bootstrap_heading <- function(settings, of_loadings = FALSE) {
  caveats <- c(settings$caveat, if (of_loadings) settings$loadings_caveat)
  paste(c(
    if (is.null(caveats)) paste0(format(100 * settings$level), "%") else "Rough",
    "intervals from", format_count(settings$times),
    if (is.null(settings$replicates)) "bootstrap draws",
    sprintf("survey replicates (%s)", settings$replicates),
    if (!is.null(settings$clusters)) paste("of", count_of(settings$clusters, "cluster")),
    if (!is.null(settings$imputations)) paste("in", count_of(settings$imputations, "imputation"))
  ), collapse = " ")
}

#' @export
print.briskpca_bootstrap <- function(x, digits = 3L, ...) {
  settings <- open_saved(x, "x", "briskpca_bootstrap")$settings
  unstable <- x$stability$unstable
  table <- cbind(
    with_interval(x$eigenvalues, function(value) {
      trimws(formatC(value, digits = digits, format = "g", flag = "#"))
    }),
    with_interval(x$contributions, format_percent),
    ifelse(unstable, "unstable", "")
  )
  dimnames(table) <- list(
    x$stability$component,
    c(if (is.null(settings$rotation)) "Eigenvalue" else "Variance", "Contribution", "")
  )
  writeLines(c(bootstrap_heading(settings), ""))
  print(utils::head(table, 10L), quote = FALSE, right = TRUE)
  writeLines(c(
    if (nrow(table) > 10L) paste0("... and ", count_of(nrow(table) - 10L, "more component"), "."),
    "",
    sprintf("Their coverage is not known, because %s.", settings$caveat),
    if (!is.null(x$eigenvalues$bias)) {
      "These intervals are corrected for bias, and the estimates are not."
    },
    if (any(unstable)) {
      "Unstable components mix with others between samples; their intervals are only rough."
    },
    "The intervals of the loadings are in $loadings.",
    sprintf("Those are only rough, because %s.", settings$loadings_caveat)
  ))
  invisible(x)
}
