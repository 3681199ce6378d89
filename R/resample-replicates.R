# Replicates are refits aligned to a reference. A rule combines them into the `bias` and `variance`
# of each statistic, and the degrees of freedom `degf` of that variance.

# What the replicates repeat: the `fit` behind the model, the `reference` to align with, and the
# `estimate` of each statistic, with its `part` and the `unit` in which its square is safe.
replicate_target <- function(fit, k, type) {
  base <- spectral_model(fit, "Resampling")
  require_given_values(fit, "Resampling")
  rotation <- fit$spec$rotation
  used <- used_components(fit, k %||% sum(!is_null_component(fit)))
  types <- c(if (is.null(rotation)) "eigenvector", "scaled", "correlation")
  type <- check_choice(type %||% types[1L], "type", types)
  loadings <- shown_loadings(fit, type)[, used, drop = FALSE]
  shares <- fit$contribution[used]
  # The layout of a draw; see src/resampling/bootstrap.h.
  parts <- list(
    eigenvalues = fit$eigenvalues[used], contributions = shares, cumulative = cumsum(shares),
    swapped = numeric(length(used)), loadings = loadings
  )
  units <- c(max(parts$eigenvalues), 1, 1, 1, max(abs(loadings), na.rm = TRUE))
  list(
    fit = base, loadings = loadings, type = type, rotation = rotation,
    reference = fit$loadings[, used, drop = FALSE] / max(abs(fit$loadings)),
    estimate = unlist(parts, use.names = FALSE), part = rep(names(parts), lengths(parts)),
    unit = rep(units, lengths(parts))
  )
}

# One row per replicate of the scheme: how far each statistic is from the target's, in its unit.
replicate_deviations <- function(target, rows, scheme, threads) {
  plan <- c(
    draw_plan(scheme$draws, length(target$estimate)), target[c("reference", "type", "rotation")],
    list(replicates = scheme$weights, stages = scheme$stages)
  )
  draws <- run_core(cpp_bootstrap, rows$table, rows$options, plan, threads = threads)
  for (j in seq_len(ncol(draws))) draws[, j] <- (draws[, j] - target$estimate[j]) / target$unit[j]
  draws
}

# The variance is that of survey::svrVar(). The same sum without the squares estimates the bias,
# since both are of second order in the changes of the weights.
combine_replicates <- function(target, rows, scheme, threads) {
  check_signed_weights(scheme$weights, rows$options)
  deviations <- replicate_deviations(target, rows, scheme, threads)
  failed <- count_failed_draws(deviations, "resamples")
  fitted <- !is.na(deviations[, 1L])
  if (failed > 0L) deviations <- deviations[fitted, , drop = FALSE]
  count <- nrow(deviations)
  multipliers <- scheme$scale * (scheme$rscales[fitted] %||% rep(1 / (count - 1), count))

  refit <- function(weights) {
    drop(replicate_deviations(target, rows, list(draws = 1L, weights = weights), threads))
  }
  # These rows' own statistics differ from the target's if they are one of several imputations.
  origin <- center <- own <- refit(NULL)
  if (sum(multipliers) > 0) {
    # Stored weights need not average to those of the sample. The statistics at their own average
    # remove what that would add to the bias.
    shares <- replace(numeric(scheme$draws), fitted, multipliers / sum(multipliers))
    if (!is.null(scheme$weights)) origin <- refit(scheme$weights %*% shares)
    if (!isTRUE(scheme$mse)) center <- drop((multipliers > 0) %*% deviations) / sum(multipliers > 0)
  }
  sums <- vapply(seq_along(center), function(j) {
    x <- deviations[, j]
    c(sum(multipliers * (x - origin[j])), sum(multipliers * (x - center[j])^2))
  }, numeric(2L))
  list(
    bias = sums[1L, ], variance = sums[2L, ], own = own,
    degf = scheme$degf,
    swapped = colMeans(deviations[, target$part == "swapped", drop = FALSE]),
    count = count, failed = failed
  )
}
