# From an estimate, its bias and its variance to an interval; and where that interval falls short.

# Allowances that were chosen by simulation; see docs/calibration.md.
#
# The bias is itself estimated, with about this relative error.
bias_error <- 0.3
# Resampling understates the variance of few units, by about this many over the degrees of freedom.
lost_freedom <- 3
# Products of values have long tails, so the same holds for the rows themselves, by about this many
# over their informative_size(). What long tails and unequal weights add to that counts twice,
# since a sample can lack their extremes. The larger of the two allowances applies.
lost_rows <- 12
# Sampling pushes close eigenvalues apart, so that resampling finds too little of their variance
# and of their bias. Each may be larger by this many times the share of draws that change places.
hidden_by_ties <- 2

# How many independent normal rows of equal weight the fitted `rows` are worth to an estimate of a
# covariance: their `size`, and the `plain` size that only their clusters have reduced.
informative_size <- function(fit, rows, scheme) {
  weights <- replace(rows$options$weights %||% rep(1, rows$table$n), -rows$used, 0)
  frequencies <- rows$options$weight_type == "frequency"
  units <- scheme$stages[[1L]]$units
  clusters <- if (anyDuplicated(units)) replace(integer(rows$table$n), rows$used, units)
  shape <- typical_shape(rows$table, seq_len(rows$table$p), weights, frequencies, clusters)
  plain <- fit$n / max(shape$clustering, 1, na.rm = TRUE)
  evenness <- if (frequencies) 1 else effective_units(seq_along(weights), weights) / fit$n
  by_tails <- if (correlation_kind(fit) == "pearson") shape$size
  list(size = min(plain * evenness, by_tails, na.rm = TRUE), plain = plain)
}

# `combined` is what combine_replicates() gives, with the informative_size().
corrected_intervals <- function(target, combined, level) {
  estimate <- target$estimate
  ranked <- target$part %in% c("eigenvalues", "contributions") & is.null(target$rotation)
  hidden <- ranked * hidden_by_ties * rep_len(combined$swapped, length(ranked))
  lost <- max(lost_freedom / combined$degf, lost_rows * (2 / combined$size - 1 / combined$plain))
  variance <- combined$variance * (1 + lost) * (1 + hidden)
  # Loadings shrink on average because their component turns, in no direction that is known. Undoing
  # that would lengthen the estimate, so their bias counts as error.
  loading <- target$part == "loadings"
  variance[loading] <- variance[loading] + combined$bias[loading]^2
  bias <- replace(combined$bias, loading, 0)
  degf <- pmin(combined$pooled_degf %||% combined$degf, combined$count - 1)
  margin <- stats::qt((1 + level) / 2, degf) * sqrt(variance + (bias_error * bias)^2)
  biases <- cbind(pmax(bias * hidden, 0), pmin(bias * hidden, 0)) + bias
  steps <- (outer(margin, c(-1, 1)) - biases) * target$unit
  bounds <- estimate + steps

  # The steps are taken on scales that keep variances positive and shares below 1.
  positive <- target$part == "eigenvalues" & estimate > 0
  bounds[positive, ] <- (estimate * exp(steps / estimate))[positive, ]
  share <- target$part %in% c("contributions", "cumulative") & estimate > 0 & estimate < 1 - 1e-12
  inner <- estimate[share]
  bounds[share, ] <- stats::plogis(stats::qlogis(inner) + steps[share, ] / (inner * (1 - inner)))
  oblique <- !is.null(target$rotation) && is_oblique(target$rotation)
  cosine <- loading & target$type != "scaled" & !oblique
  bounds[cosine, ] <- pmin(pmax(bounds[cosine, ], -1), 1)
  data.frame(
    estimate,
    bias = combined$bias * target$unit,
    std.error = sqrt(combined$variance) * target$unit,
    conf.low = bounds[, 1L], conf.high = bounds[, 2L]
  )
}

# The least sizes at which the simulations reach their coverage.
least_freedom <- 9
least_rows_per_variable <- 2
least_size <- 15
least_size_for_loadings <- 50

# Why the intervals cannot be said to have their level, or NULL if they can.
coverage_caveat <- function(fit, combined) {
  size <- if (is.na(fit$effective_n)) fit$n else fit$effective_n
  if (combined$degf < least_freedom) {
    "there are too few independent rows or clusters"
  } else if (size < least_rows_per_variable * nrow(fit$loadings)) {
    "there are too few rows for so many variables"
  } else if (combined$size < least_size) {
    "a few rows hold most of the variance"
  } else if ("skewed" %in% fit$details$imputation_doubts) {
    "the imputation of skewed variables can be biased"
  } else if (combined$failed > 0.05 * combined$count) {
    "many resamples could not be fitted"
  }
}

# The same for the loadings alone, which need more rows.
loadings_caveat <- function(combined) {
  if (combined$size < least_size_for_loadings) "the rows are too few, or their tails too long"
}
