# From an estimate, its bias and its variance to an interval; and where that interval falls short.

# The bias is itself estimated, and is underestimated where eigenvalues are close. This share of
# it is allowed for as a further standard error; see docs/calibration.md.
bias_uncertainty <- 0.5

# `combined` is what combine_replicates() gives.
corrected_intervals <- function(target, combined, level) {
  estimate <- target$estimate
  bias <- combined$bias * target$unit
  spread <- sqrt(combined$variance + (bias_uncertainty * combined$bias)^2) * target$unit
  steps <- outer(stats::qt((1 + level) / 2, combined$degf) * spread, c(-1, 1)) - bias
  bounds <- estimate + steps

  # The steps are taken on scales that keep variances positive and shares below 1.
  variance <- target$part == "eigenvalues" & estimate > 0
  bounds[variance, ] <- (estimate * exp(steps / estimate))[variance, ]
  share <- target$part %in% c("contributions", "cumulative") & estimate > 0 & estimate < 1 - 1e-12
  inner <- estimate[share]
  bounds[share, ] <- stats::plogis(stats::qlogis(inner) + steps[share, ] / (inner * (1 - inner)))
  oblique <- !is.null(target$rotation) && is_oblique(target$rotation)
  cosine <- target$part == "loadings" & target$type != "scaled" & !oblique
  bounds[cosine, ] <- pmin(pmax(bounds[cosine, ], -1), 1)
  data.frame(
    estimate, bias,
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
  if (min(combined$degf) < least_freedom) {
    "there are too few independent rows or clusters"
  } else if (size < least_rows_per_variable * nrow(fit$loadings)) {
    "there are too few rows for so many variables"
  } else if (combined$failed > 0.05 * combined$count) {
    "many resamples could not be fitted"
  }
}
