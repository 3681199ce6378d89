# Skewed and discrete variables give the distances a longer tail than normal data do. The fitted
# rows show how long, and the limits follow them only as far as the bulk of the rows bears out.

# The limit moves if normal data would have passed it so often with less than this probability.
tail_significance <- 0.1

# The tail is projected from these two quantiles, so outliers beyond the second cannot lengthen it.
bulk_quantiles <- c(0.5, 0.9)

# The logarithm of a distance may rise this many times as fast beyond them as it does between them,
# per unit of the normal quantile.
steepest_tail <- 1.5

# Long tails are taken to multiply the errors of a fit by no more than this.
most_error_growth <- 3

# `limit` is that of fitted rows under normality, and `counts` says how many each row stands for.
# A `new` row is one more, so it passes the same order statistic more often than a fitted row.
tail_limit <- function(limit, distances, counts, level, new) {
  known <- !is.na(distances) & counts > 0
  distances <- distances[known]
  counts <- counts[known]
  n <- round(sum(counts))
  if (sum(counts[distances > limit]) <= stats::qbinom(1 - tail_significance, n, 1 - level)) {
    return(limit)
  }
  ranks <- c(bulk_quantiles * n, if (new) level * (n + 1) else floor(level * n + 1e-9))
  order <- order(distances)
  at <- findInterval(ranks - 1e-9, cumsum(counts[order])) + 1L
  points <- distances[order[pmin(at, length(order))]]
  z <- stats::qnorm(c(bulk_quantiles, level))
  power <- steepest_tail * max(z[3L] - z[2L], 0) / (z[2L] - z[1L])
  projected <- points[2L] * (points[2L] / points[1L])^power
  # Rows with the same answers must fall on the same side, whatever the rounding.
  max(limit, min(points[3L], projected, na.rm = TRUE) * (1 + 1e-8))
}

# The distances of the fit's own rows from its scores, with Q in squares of `unit`; NULL if it
# holds too little for that.
stored_distances <- function(fit, used, unit) {
  if (is.null(fit$x)) {
    return(NULL)
  }
  whitened <- scale_columns(fit$x[, used, drop = FALSE], 1 / score_sd(fit)[used])
  if (!has_axes(fit)) whitened <- whitened %*% solve(chol(component_correlations(fit)))
  q <- if (!is.null(fit$rows$distances)) {
    fitted_residuals(fit, used)$q * (fit$total_variance / unit^2)
  } else if (keeps_everything(fit)) {
    rowSums((fit$x[, -used, drop = FALSE] / unit)^2)
  }
  if (!is.null(q)) list(t2 = rowSums(whitened^2), q = q, weights = fit$rows$weights)
}

# How many observations each row of these distances stands for.
row_frequencies <- function(distances, fit) {
  counts <- distances$weights %||% rep(1, length(distances$t2))
  if (identical(fit$settings$weight_type, "frequency")) counts else 1 * (counts != 0)
}

# `normal` has the limits of `fitted` and of `new` rows, and `own` the distances of the former.
calibrated_limits <- function(normal, own, fit, level, new) {
  wanted <- normal[[if (new) "new" else "fitted"]]
  if (is.null(own)) {
    return(wanted)
  }
  counts <- row_frequencies(own, fit)
  # A Q that is only rounding error has no tail.
  for (name in c("t2", if (normal$fitted$q > 1e-10) "q")) {
    limit <- normal$fitted[[name]]
    widening <- tail_limit(limit, own[[name]], counts, level, new) / limit
    # Long tails also add to the errors of the fit, which are what sets new rows apart.
    growth <- (wanted[[name]] / limit)^(min(widening, most_error_growth) - 1)
    wanted[[name]] <- wanted[[name]] * widening * growth
  }
  wanted
}
