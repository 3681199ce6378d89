# From an estimate, its bias and its variance to an interval; and where that interval falls short.

# Three allowances, chosen by simulation; see docs/calibration.md.
#
# The bias is itself estimated, with about this relative error.
bias_error <- 0.3
# Resampling understates the variance of few units, by about this many over the degrees of freedom.
lost_freedom <- 3
# Sampling pushes close eigenvalues apart, so that resampling finds too little of their variance
# and of their bias. Each may be larger by this many times the share of draws that change places.
hidden_by_ties <- 2

# `combined` is what combine_replicates() gives.
corrected_intervals <- function(target, combined, level) {
  estimate <- target$estimate
  ranked <- target$part %in% c("eigenvalues", "contributions") & is.null(target$rotation)
  hidden <- ranked * hidden_by_ties * rep_len(combined$swapped, length(ranked))
  variance <- combined$variance * (1 + lost_freedom / combined$degf) * (1 + hidden)
  degf <- pmin(combined$pooled_degf %||% combined$degf, combined$count - 1)
  margin <- stats::qt((1 + level) / 2, degf) * sqrt(variance + (bias_error * combined$bias)^2)
  biases <- cbind(pmax(combined$bias * hidden, 0), pmin(combined$bias * hidden, 0)) + combined$bias
  steps <- (outer(margin, c(-1, 1)) - biases) * target$unit
  bounds <- estimate + steps

  # The steps are taken on scales that keep variances positive and shares below 1.
  positive <- target$part == "eigenvalues" & estimate > 0
  bounds[positive, ] <- (estimate * exp(steps / estimate))[positive, ]
  share <- target$part %in% c("contributions", "cumulative") & estimate > 0 & estimate < 1 - 1e-12
  inner <- estimate[share]
  bounds[share, ] <- stats::plogis(stats::qlogis(inner) + steps[share, ] / (inner * (1 - inner)))
  oblique <- !is.null(target$rotation) && is_oblique(target$rotation)
  cosine <- target$part == "loadings" & target$type != "scaled" & !oblique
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

# Why the intervals cannot be said to have their level, or NULL if they can.
coverage_caveat <- function(fit, combined) {
  size <- if (is.na(fit$effective_n)) fit$n else fit$effective_n
  if (combined$degf < least_freedom) {
    "there are too few independent rows or clusters"
  } else if (size < least_rows_per_variable * nrow(fit$loadings)) {
    "there are too few rows for so many variables"
  } else if (combined$failed > 0.05 * combined$count) {
    "many resamples could not be fitted"
  }
}
