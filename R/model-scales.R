#' Scales and their reliability
#'
#' Turns components into scales, as a questionnaire's manual would. Each item goes
#' to the component on which it loads most, and is reversed if it loads
#' negatively. You get each scale's reliability, the statistics of its items, and
#' scores that are means on the items' own scale.
#'
#' # Reliability
#'
#' Cronbach's alpha is that of the keyed mean, from the items' covariances under
#' the fit's weights and its rule for missing values. A polychoric fit gives ordinal
#' alpha instead, and all its statistics come from the polychoric correlations. They
#' describe the continuous attitudes behind the answers, and are higher than those of
#' the mean itself.
#'
#' The interval comes from resampling as in [pca_bootstrap()], so it follows weights,
#' clusters and survey designs, and does not assume normal answers. It takes the
#' scales as given. Items that were chosen by their loadings tend to do a little
#' less well in a new sample.
#'
#' McDonald's omega comes from one common factor, fitted to the scale's items by
#' maximum likelihood. It is NA for fewer than three items, or if that model
#' cannot be fitted.
#'
#' # Scores
#'
#' `predict()` gives the mean of the items that a person answered. A reversed item
#' counts as the lowest answer plus the highest, less the answer given. An ordered
#' factor counts by the ranks of its levels, or by the levels themselves if they
#' are consecutive whole numbers.
#'
#' @inheritParams pca_bootstrap
#' @param data The rows that were fitted, in any in-memory form that [predict.briskpca()]
#'   takes. Multiple imputations are refused.
#' @param times A whole number of draws, from 50 to 100,000. They follow [set.seed()].
#' @param keys `NULL`, or a named list with a character vector of items for each
#'   scale. Put `-` before an item to reverse it, as in `list(Calm = c("q1", "-q4"))`.
#' @param k `NULL` or a whole number: how many components to make scales of. The
#'   default is all that a rotated or truncated fit kept. A fit with every
#'   component needs it, unless you give `keys`.
#' @param threshold A number from 0 to 1. An item is weak if its loading is
#'   smaller, and cross-loading if its loading on another component is as large.
#'   Such items are marked, and stay in their scale.
#' @param range `NULL`, or two numbers: the lowest and highest possible answers.
#'   The default is the range of the levels and answers of each scale's items.
#' @return A list of class `briskpca_scales`. `reliability` is a data frame with
#'   `component`, the number of `items`, `alpha`, its `conf.low` and `conf.high`,
#'   and `omega`. `items` is a data frame with these columns:
#'
#' | Column | Holds |
#' |---|---|
#' | `variable`, `component` | The item and its scale |
#' | `key` | 1, or -1 if the item is reversed |
#' | `item_total` | Its correlation with the sum of the scale's other items |
#' | `alpha_if_deleted` | The alpha of those other items |
#' | `loading` | Its loading, as in [pca_table()] |
#' | `weak`, `cross_loading` | Whether it is marked as such |
#'
#' With `keys`, the last three refer to the component that is most like the
#' scale. They are NA if no number of components was chosen.
#'
#' `predict()` gives a numeric matrix with one column per scale.
#' @examples
#' rotated <- pca_rotate(pca_fit(attitude, scale. = TRUE), 2)
#' set.seed(1)
#' scales <- pca_scales(rotated, attitude)
#' scales
#' head(predict(scales, attitude))
#' @export
pca_scales <- function(fit, data, keys = NULL, k = NULL, threshold = 0.3, range = NULL,
                       times = 1000L, level = 0.95, weights = NULL, threads = NULL) {
  fit <- open_model(fit)
  base <- spectral_model(fit, "Reliability")
  check_correlated(base, "Reliability")
  if (is_adjusted(fit)) {
    abort_briskpca("unsupported", c(
      "A scale is the mean of answers as they were given, but this fit is of adjusted values.",
      i = "Fit again without {.arg adjust} and {.arg level}."
    ))
  }
  check_threshold(threshold)
  times <- check_count(times, "times", limits$draws, least_draws)
  level <- check_level(level)
  keyed <- !is.null(keys)
  undecided <- keyed && is.null(k) && keeps_everything(fit)
  loadings <- if (!undecided) {
    table_loadings(fit)[, used_components(fit, rotated_count(fit, k)), drop = FALSE]
  }
  keys <- if (keyed) read_keys(keys, variable_names(fit)) else keys_from_loadings(loadings)

  rows <- resampled_rows(base, if (!missing(data)) data, weights, threads)
  scheme <- resampling_scheme(base, data, rows, times)
  ordinal <- correlation_kind(base) == "polychoric"
  if (!ordinal) rows$options <- overlay(rows$options, list(scale = FALSE, correlation = NULL))
  job <- list(keys = keys)
  found <- replicate_core(cpp_reliability, rows, scheme, job, ncol(keys), threads = threads)
  scoring <- keyed_scoring(fit, rows, keys, range)
  structure(
    list(
      reliability = scale_reliability(found, keys, scheme, level),
      items = item_statistics(found$covariance, keys, loadings, threshold, variable_names(fit)),
      x = if (!is.null(fit$x)) keyed_means(scoring, rows$table, scoring$min_observed),
      scoring = scoring,
      labels = stats::setNames(variable_labels(fit), variable_names(fit)),
      settings = list(
        ordinal = ordinal, keyed = keyed, level = level, threshold = threshold, n = fit$n
      ),
      format_version = format_version
    ),
    class = "briskpca_scales"
  )
}

# Alpha of m items whose variances add up to this `ratio` of the variance of their sum.
cronbach_alpha <- function(ratio, m) {
  ifelse(m > 1L & is.finite(ratio), (1 - ratio) * m / (m - 1), NA_real_)
}

# The core resamples that ratio. The interval is symmetric in log(1 - alpha).
scale_reliability <- function(found, keys, scheme, level) {
  m <- colSums(keys != 0)
  log_complement <- function(ratios) log(pmax(1 - cronbach_alpha(ratios, m), .Machine$double.eps))
  estimate <- log_complement(found$estimate)
  draws <- t(matrix(log_complement(t(found$draws)), length(m)))
  # The first column tells which draws failed, whatever becomes of a scale of one item.
  deviations <- scaled_deviations(cbind(found$draws[, 1L], draws), c(0, estimate), scheme)
  errors <- sqrt(colSums(deviations^2))[-1L]
  margin <- errors * stats::qt((1 + level) / 2, min(scheme$degf, nrow(deviations) - 1))
  data.frame(
    component = colnames(keys), items = as.integer(m), alpha = cronbach_alpha(found$estimate, m),
    conf.low = 1 - exp(estimate + margin), conf.high = 1 - exp(estimate - margin),
    omega = apply(keys, 2L, function(key) mcdonald_omega(keyed_covariance(found$covariance, key))),
    row.names = NULL
  )
}

keyed_covariance <- function(covariance, key) {
  own <- key != 0
  covariance[own, own, drop = FALSE] * tcrossprod(key[own])
}

mcdonald_omega <- function(covariance) {
  # It stops for too few items, a singular matrix or a search that fails.
  model <- tryCatch(stats::factanal(covmat = covariance, factors = 1L), error = function(e) NULL)
  if (is.null(model)) {
    return(NA_real_)
  }
  common <- sum(model$loadings * sqrt(diag(covariance)))^2
  common / (common + sum(model$uniquenesses * diag(covariance)))
}

item_statistics <- function(covariance, keys, loadings, threshold, variables) {
  scales <- lapply(seq_len(ncol(keys)), function(s) {
    key <- keys[, s]
    own <- which(key != 0)
    keyed <- keyed_covariance(covariance, key)
    variances <- diag(keyed)
    with_rest <- rowSums(keyed) - variances
    rest <- if (length(own) > 1L) pmax(sum(keyed) - 2 * with_rest - variances, 0) else NA
    others <- rep(length(own) - 1L, length(own))
    list2DF(c(
      list(
        variable = variables[own], component = rep(colnames(keys)[s], length(own)),
        key = as.integer(key[own]), item_total = with_rest / sqrt(variances * rest),
        alpha_if_deleted = cronbach_alpha((sum(variances) - variances) / rest, others)
      ),
      item_loadings(loadings, key, colnames(keys)[s], threshold)
    ))
  })
  do.call(rbind, scales)
}

item_loadings <- function(loadings, key, name, threshold) {
  own <- unname(loadings[key != 0, , drop = FALSE]) %||% matrix(NA_real_, sum(key != 0))
  likeness <- abs(colSums(own * key[key != 0]))
  home <- c(which(colnames(loadings) == name), which.max(likeness), 1L)[1L]
  large <- abs(own) >= threshold
  list(loading = own[, home], weak = !large[, home], cross_loading = rowSums(large) > large[, home])
}
