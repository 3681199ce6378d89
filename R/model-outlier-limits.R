# The limits of T-squared and Q; their formulas are in ?pca_outliers.

# The limit of Q needs the SDs that a truncating solver skipped. The fitted rows have them.
with_all_sds <- function(fit, data, env, threads) {
  rows <- fitted_rows(fit, data, NULL, env, threads)
  options <- c(rows$options, list(solver = "auto", scores = FALSE))
  whole <- run_core(cpp_fit, rows$table, options, threads = threads)
  fit[c("sdev", "rank")] <- whole[c("sdev", "rank")]
  fit
}

outlier_limits <- function(fit, k, level, new) {
  n <- effective_size(fit)
  freedom <- n - k - 1
  if (freedom <= 1) {
    abort_briskpca(
      "too_few_rows",
      c(
        "Limits for {k} component{?s} need n above {k + 2}, but the fit has {signif(n, 4)}.",
        i = "Lower {.arg k}."
      )
    )
  }
  # The formulas are for variances with divisor n - 1.
  unbiased <- if (fit$settings$divisor == "n") fit$n / (fit$n - 1) else 1
  t2 <- if (new) {
    k * (n^2 - 1) / (n * (n - k)) * stats::qf(level, k, n - k)
  } else {
    (n - 1)^2 / n * stats::qbeta(level, k / 2, freedom / 2)
  }
  list(t2 = unbiased * t2, q = unbiased * residual_limit(fit, k, n, level, new))
}

# Residuals are treated as those of a regression on the k scores, with h
# directions of equal variance. The limit is in units of the first eigenvalue.
residual_limit <- function(fit, k, n, level, new) {
  if (k == nrow(fit$rotation)) {
    return(0)
  }
  if (isTRUE(k >= fit$rank)) {
    # Fitted rows leave only rounding error, so anything clearly above it is unusual.
    return(.Machine$double.eps / fit$contribution[[1L]])
  }
  freedom <- n - k - 1
  rest <- all_shares(fit)[-seq_len(k)]
  if (anyNA(rest)) {
    left <- 1 - fit$cumulative[[k]]
    # No remaining eigenvalue exceeds the kth.
    h <- max(spread_freedom(fit, k, left), left / fit$contribution[[k]])
  } else {
    left <- sum(rest)
    squares <- (sum(rest^2) - left^2 / freedom) * freedom^2 / ((freedom - 1) * (freedom + 2))
    h <- left^2 / max(squares, 0)
  }
  h <- min(h, nrow(fit$rotation) - k)
  theta <- left / fit$contribution[[1L]] * (n - 1) / freedom
  if (new) {
    theta * (1 + 1 / n + k / (freedom - 1)) * stats::qf(level, h, h * freedom)
  } else {
    theta * freedom^2 / n * stats::qbeta(level, h / 2, h * (freedom - 1) / 2)
  }
}

# Box's estimate of h, 2 mean(Q)^2 / var(Q), from the rows of the fit. Their Q is a difference,
# which needs the share of the variance that is `left` to stand well above rounding error.
spread_freedom <- function(fit, k, left) {
  q <- if (!is.null(fit$rows$distances) && left > 1e-10) {
    (fit$rows$distances - rowSums(fit$x[, seq_len(k), drop = FALSE]^2)) / fit$total_variance
  }
  known <- is.finite(q)
  if (!any(known)) {
    abort_briskpca("truncated", c(
      "The limit of Q needs the remaining eigenvalues, which this fit did not compute.",
      i = "Fit again with {.code solver = \"svd\"}."
    ))
  }
  weights <- fit$rows$weights %||% rep(1, length(q))
  moments <- stats::cov.wt(cbind(q[known]), weights[known], method = "ML")
  2 * moments$center^2 / drop(moments$cov)
}
