# New rows meet the errors of the fit. Theory gives those only for normal data with many more rows
# than variables, so elsewhere they are measured on fitted rows that are held out in turn.

held_out_folds <- 10L

# With more rows per variable than this, the errors of a fit do not matter even under long tails.
ample_rows <- 200

# Tails count as long if they have multiplied a limit by more than this.
long_tail_widening <- 1.25

# Normal theory is trusted while it understates Q by less than this many of its SDs.
most_q_shortfall <- 0.3

# `bounds` are what calibrated_limits() gives for new rows, and `normal` what it started from. If
# they need held-out rows, they gain the `modest` distances that nine in ten of those reach, or else
# a `caveat` that the fit cannot give them.
held_out_limits <- function(bounds, normal, fit, k, level, threads) {
  n <- effective_size(fit)
  p <- nrow(fit$loadings)
  if (n > ample_rows * p || k >= min(p, fit$rank, na.rm = TRUE)) {
    return(bounds)
  }
  wide <- p >= n || k > n / 4
  unsound <- c(t2 = wide, q = wide || q_shortfall(fit, k) > most_q_shortfall)
  widening <- max(unlist(bounds) / unlist(normal))
  widened <- widening > long_tail_widening
  if (!any(unsound, widened)) {
    return(bounds)
  }
  held <- held_out_distances(fit, k, threads)
  if (is.null(held)) {
    bounds$caveat <- held_out_caveat(fit, k, widening)
    return(bounds)
  }
  for (name in names(unsound)) {
    start <- if (unsound[[name]]) bulk_limit(held[[name]], level) else normal[[name]]
    bounds[[name]] <- tail_limit(start, held[[name]], row_frequencies(held, fit), level, TRUE)
  }
  bounds$modest <- lapply(held[names(unsound)], stats::quantile, 0.1, names = FALSE)
  # Limits that long tails have widened could hide one wrong value. Rare answers vary in their size.
  if (widened) bounds$extreme <- max(normal_value_limit(fit, level), 1.1 * held$extreme)
  bounds
}

# Sampling spreads equal eigenvalues by about sqrt(p / n). Each kept one that is so close to the
# rest, and under twice the next, has taken that much from them, and new rows give it back. This is
# the total, in SDs of Q.
q_shortfall <- function(fit, k) {
  p <- nrow(fit$loadings)
  spread <- sqrt(p / effective_size(fit))
  shares <- all_shares(fit)
  following <- max(shares[k + 1L], (1 - fit$cumulative[[k]]) / (p - k), na.rm = TRUE)
  close <- sum(shares[seq_len(k)] < following * min((1 + spread)^2, 2))
  close * spread / sqrt(2 * (p - k))
}

held_out_caveat <- function(fit, k, widening) {
  long <- widening > long_tail_widening || has_long_tails(fit)
  problem <- if (k > effective_size(fit) / 4 || q_shortfall(fit, k) > most_q_shortfall) {
    "There are too few rows for so many components, so the limits may be too wide or too narrow."
  } else if (widening > most_error_growth || (long && nrow(fit$loadings) >= effective_size(fit))) {
    "The variables have long tails, so too many clean rows may pass the limits."
  }
  if (!is.null(problem)) {
    paste(problem, "Use an unrotated fit of rows that keeps every component, and choose `k` here.")
  }
}

# The cube root of a sum of squares is close to normal. Its centre and spread are estimated as in
# robust PCA, so that outliers among the fitted rows do not move them.
bulk_limit <- function(squares, level) {
  orthogonal_limit(cpp_orthogonal_location(sqrt(squares)), length(squares), level)^2
}

# As stored_distances(), but each from a fit without its row; NULL if the scores do not give back
# the rows, or they are too few.
held_out_distances <- function(fit, k, threads) {
  scored <- which(!is.na(fit$x[, 1L]) & (fit$rows$weights %||% 1) > 0)
  if (!keeps_everything(fit) || length(scored) < held_out_folds) {
    return(NULL)
  }
  # In units of the first SD, as the limits are.
  values <- values_from_scores(fit, scored, threads) / fit$sdev[1L]
  table <- table_of(values)
  weights <- fit$rows$weights[scored] %||% rep(1, table$n)
  folds <- rep_len(seq_len(held_out_folds), table$n)
  kept <- weights * outer(folds, seq_len(held_out_folds), `!=`)
  scales <- if (fit$settings$scaled) fold_scales(values, kept, weights)
  distances <- matrix(NA_real_, table$n, 3L)
  for (fold in seq_len(held_out_folds)) {
    out <- folds == fold
    options <- list(
      center = TRUE, scale = scales[, fold] %||% FALSE, weights = kept[, fold], missing = "omit",
      weight_type = fit$settings$weight_type %||% "frequency", divisor = fit$settings$divisor,
      solver = "auto", rank = min(k, sum(!out) - 2L), scores = FALSE
    )
    core <- run_core(cpp_fit, table, options, threads = threads)
    used <- seq_len(min(options$rank, core$rank, na.rm = TRUE))
    model <- distance_model(c(core, fit["encoder"]), used, 1)
    held <- table_of(values[out, , drop = FALSE])
    found <- run_core(cpp_distances, held, model, shares = FALSE, threads = threads)
    distances[out, ] <- found$totals[, 1:3]
    # T-squared grows with the components and, for a new row of wide data, with the fitted rows.
    growth <- k / length(used) / if (table$p >= table$n) mean(!out) else 1
    distances[out, 1L] <- distances[out, 1L] * growth
  }
  list(t2 = distances[, 1L], q = distances[, 2L], extreme = distances[, 3L], weights = weights)
}

# By column of the centred `values` and of the weights `kept`, the SD relative to that of all rows.
# A column that varies only in the held-out rows keeps its scale.
fold_scales <- function(values, kept, weights) {
  shares <- prop.table(cbind(weights, kept), 2L)
  variances <- crossprod(values^2, shares) - crossprod(values, shares)^2
  ratios <- variances[, -1L, drop = FALSE] / variances[, 1L]
  sqrt(ifelse(is.finite(ratios) & ratios > 1e-10, ratios, 1))
}
