# Parallel analysis: the eigenvalues of data that are like the fit's, but have no correlations.

# Normal columns stand in for complete rows that are independent and count equally.
suits_normal_draws <- function(fit) {
  is_complete_pearson(fit) && !had_clusters(fit) && !has_unequal_weights(fit) &&
    !has_categories(fit)
}

is_complete_pearson <- function(fit) {
  correlation_kind(fit) == "pearson" && is.null(fit$spec$imputations) &&
    (fit$settings$missing %in% c("omit", "fail") || sum(fit$gaps$cells) == 0L)
}

has_unequal_weights <- function(fit) {
  identical(fit$settings$weight_type, "sampling") &&
    !isTRUE(all.equal(fit$effective_n, free_rows(fit)))
}

# Whether the scores of a weighted fit give back its rows.
holds_weighted_rows <- function(fit) {
  is_complete_pearson(fit) && !had_clusters(fit) && !is.null(fit$x) &&
    !is.null(fit$rows$weights) && keeps_everything(fit) && !has_categories(fit) &&
    !is_adjusted(fit)
}

# Those rows as fitted_rows() would give them, but centred and scaled.
rows_from_scores <- function(fit, threads) {
  values <- values_from_scores(fit, TRUE, threads)
  options <- overlay(refit_options(fit), list(scale = FALSE, weights = fit$rows$weights))
  list(table = table_of(values), options = options)
}

# The centred and scaled values of these `rows`, for a fit that keeps every component.
values_from_scores <- function(fit, rows, threads) {
  scores <- table_of(fit$x[rows, , drop = FALSE])
  run_core(cpp_project, scores, no_transform(scores$p), t(fit$rotation), threads = threads)
}

# `rows` is NULL for normal draws.
parallel_thresholds <- function(fit, rows, settings, threads) {
  plan <- draw_plan(settings$draws, length(fit$sdev))
  shares <- if (is.null(rows)) {
    require_sample_size(fit, "Parallel analysis")
    check_dense_size(length(fit$sdev), nrow(fit$loadings), "Each draw", "Use another rule.")
    sds <- fit$column_sd / max(fit$column_sd)
    run_core(cpp_normal_shares, sds, max(round(free_rows(fit)) - 1, 1), plan, threads = threads)
  } else {
    check_expansion(rows$table, rows$table$p, "Each draw", "Leave out {.arg data}.")
    plan$clusters <- rows$clusters
    plan$errors <- rows$errors
    plan$variables <- rows$options$variables
    run_core(cpp_random_sign_shares, rows$table, rows$options, plan, threads = threads)
  }
  count_failed_draws(shares, "draws", rows)
  run_core(cpp_draw_quantiles, shares, settings$level, threads = threads)
}
