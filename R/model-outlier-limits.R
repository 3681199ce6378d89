# The limits of T-squared and Q for normal data.

# The limit of Q needs the SDs that a truncating solver skipped. The fitted rows have them.
with_all_sds <- function(fit, data, threads) {
  rows <- fitted_rows(fit, data, NULL, threads)
  options <- c(rows$options, list(solver = "auto", scores = FALSE))
  job <- if (has_negative(options$weights)) cpp_fit_signed else cpp_fit
  whole <- run_core(job, rows$table, options, threads = threads)
  fit[c("sdev", "rank")] <- whole[c("sdev", "rank")]
  fit
}

robust_bounds <- function(fit, level) {
  own <- isTRUE(all.equal(level, robust_level(fit)))
  limits <- if (own) fit$limits else robust_limits(fit, level)
  q <- max((limits[["orthogonal"]] / fit$sdev[1L])^2, .Machine$double.eps)
  list(t2 = limits[["score"]]^2, q = if (kept_count(fit) < nrow(fit$loadings)) q else 0)
}

# The limits of `fitted` and of `new` rows. `residuals()` gives what fitted_residuals() does.
normal_limits <- function(fit, k, level, residuals) {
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
  t2 <- c(
    (n - 1)^2 / n * stats::qbeta(level, k / 2, freedom / 2),
    k * (n^2 - 1) / (n * (n - k)) * stats::qf(level, k, n - k)
  )
  both <- unbiased * rbind(t2 = t2, q = residual_limits(fit, k, n, level, residuals))
  # A row's own weight adds to the reciprocal of its distance, by Sherman and Morrison's formula.
  # The average row has less weight than the effective size suggests.
  pull <- n / fit$n
  if (pull < 1) both[, 1L] <- 1 / (pull / both[, 1L] + (1 - pull) / both[, 2L])
  list(fitted = as.list(both[, 1L]), new = as.list(both[, 2L]))
}

# Residuals are treated as those of a regression on the k scores, with h
# directions of equal variance. The limits, of fitted and of new rows, are in units of the first
# eigenvalue.
residual_limits <- function(fit, k, n, level, residuals) {
  if (k == nrow(fit$loadings)) {
    return(0)
  }
  if (isTRUE(k >= fit$rank)) {
    # Fitted rows leave only rounding error, so anything clearly above it is unusual.
    return(.Machine$double.eps / fit$contribution[[1L]])
  }
  freedom <- n - k - 1
  rest <- all_shares(fit)[-seq_len(k)]
  sums <- c(sum(rest), sum(rest^2))
  if (!is.null(fit$details$residual)) {
    # These are differences. The first is at least its rounding, and the second at most its square.
    own <- max(fit$details$residual[1L], 16 * nrow(fit$loadings) * .Machine$double.eps)
    sums <- sums + c(own, min(max(fit$details$residual[2L], 0), own^2))
  }
  left <- sums[1L]
  if (is.null(fit$solver) && is.null(fit$details$residual)) {
    # The model's own assumption, that the noise is the same in every direction.
    left <- 1 - fit$cumulative[[k]]
    h <- Inf
  } else if (is.na(left)) {
    left <- 1 - fit$cumulative[[k]]
    # No remaining eigenvalue exceeds the kth.
    h <- max(spread_freedom(if (left > 1e-10) residuals()), left / fit$contribution[[k]])
  } else {
    squares <- (sums[2L] - left^2 / freedom) * freedom^2 / ((freedom - 1) * (freedom + 2))
    h <- left^2 / max(squares, 0)
  }
  h <- min(h, nrow(fit$loadings) - k)
  left <- left / fit$contribution[[1L]]
  # Given the covariance matrix, a fitted row lies in a uniform direction among n - 1. This many of
  # those carry its Q.
  seen <- 1 / (1 / freedom + (freedom - 1) * (freedom + 2) / (freedom^2 * h))
  # A new row meets the errors of the centre, of the components and of any estimated scale.
  rescaled <- if (fit$settings$scaled) (n - 1) / (n - 3) else 1
  inflation <- (n - 1) / freedom * (1 + 1 / n + k / (freedom - 1)) * rescaled
  c(
    (n - 1)^2 / n * left / seen * stats::qbeta(level, seen / 2, (n - 1 - seen) / 2),
    left * inflation * stats::qf(level, h, h * freedom)
  )
}

# The `q` of the fit's own rows, as shares, and their `weights`. Q is a difference here, and needs
# the variance that is left to stand well above rounding error.
fitted_residuals <- function(fit, used) {
  if (!is.null(fit$rows$distances)) {
    scores <- fit$x[, used, drop = FALSE]
    held <- rowSums(scores * (scores %*% crossprod(synthesis_matrix(fit, used))))
    list(q = (fit$rows$distances - held) / fit$total_variance, weights = fit$rows$weights)
  }
}

# Box's estimate of h, 2 mean(Q)^2 / var(Q).
spread_freedom <- function(residuals) {
  known <- is.finite(residuals$q)
  if (!any(known)) {
    abort_briskpca("truncated", c(
      "The limit of Q needs the remaining eigenvalues, which this fit did not compute.",
      i = "Fit again with {.code solver = \"svd\"}."
    ))
  }
  weights <- residuals$weights %||% rep(1, length(known))
  moments <- stats::cov.wt(cbind(residuals$q[known]), abs(weights[known]), method = "ML")
  2 * moments$center^2 / drop(moments$cov)
}

# A regression on r covariates has shrunk the residuals of its own rows, by about r / n of their
# variance, and its errors add as much to those of new rows.
widen_for_covariates <- function(bounds, fit) {
  rank <- fit$encoder$adjustment$rank %||% 0
  factor <- 1 + 2 * rank / (effective_size(fit) - 1)
  bounds[c("t2", "q")] <- lapply(bounds[c("t2", "q")], `*`, factor)
  bounds$extreme <- if (!is.null(bounds$extreme)) bounds$extreme * sqrt(factor)
  bounds
}
