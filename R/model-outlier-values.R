# One wrong value is lost in a sum of squares over many variables, so there each row's most extreme
# value has a limit of its own.

# A value 8 SDs out adds 64 to Q, whose SD is sqrt(2 p). From here on, that is under 4.5 SDs of Q.
many_variables <- 100L

# The check is an addition to the other two, so it gets only this share of their error rate.
value_error_share <- 0.1

# What a fit keeps about the tails of its variables: a few numbers, none of which names a column or
# is anyone's value. Of the columns' extremes, in SDs, `counts` pass about these `sizes`. The counts
# stand for a tenth and a half of the rows, so that fewer outliers do not change the sizes.
# `binary` is above the rarer value of every column that has only two.
value_tail <- function(table, core, spec, settings, threads) {
  judged <- settings$source == "data" && !spec$model %in% c("robust", "kernel")
  if (table$p < many_variables || !judged) {
    return(NULL)
  }
  profile <- core$profile %||% run_core(cpp_profile, table, threads = threads)
  above <- (profile$high - profile$mean) / profile$sd
  below <- (profile$mean - profile$low) / profile$sd
  extremes <- pmax(above, below)
  # Bhatia and Davis's bound on the variance is reached only by two values.
  binary <- ceiling(10 * max(extremes[which(above * below < 1 + 1e-8)], 0) + 1e-6) / 10
  extremes <- extremes[is.finite(extremes)]
  counts <- ceiling(min(length(extremes), core$n) * c(0.1, 0.5))
  if (counts[2L] > 2) {
    sizes <- -sort.int(-extremes, partial = counts)[counts]
    list(counts = counts, sizes = round(sizes, 2L), binary = binary)
  }
}

# A fitted value that is `z` SDs from the mean (with divisor n) is this many from the other rows.
deleted_size <- function(z, n) {
  share <- pmin(z^2 / (n - 1), 1 - 1e-6)
  sqrt((n - 2) * share / (1 - share))
}

# Whether the fitted variables have clearly more far values than normal ones would.
has_long_tails <- function(fit) {
  tail <- fit$details$value_tail
  if (is.null(tail)) {
    return(FALSE)
  }
  chance <- 2 * stats::pt(-deleted_size(tail$sizes[1L], fit$n), effective_size(fit) - 2)
  fit$n * nrow(fit$loadings) * chance < stats::qgamma(0.01, tail$counts[1L])
}

# Bonferroni's limit for a row of normal values, each in SDs of the other rows.
normal_value_limit <- function(fit, level) {
  chance <- value_error_share * (1 - level) / nrow(fit$loadings)
  -stats::qt(chance / 2, effective_size(fit) - 2)
}

# The limit, in SDs, or NULL if single values are not checked.
value_limit <- function(fit, level, new) {
  tail <- fit$details$value_tail
  if (is.null(tail)) {
    return(NULL)
  }
  n <- effective_size(fit)
  chance <- value_error_share * (1 - level)
  limit <- normal_value_limit(fit, level)
  if (has_long_tails(fit)) {
    # A Pareto tail through both points.
    sizes <- deleted_size(tail$sizes, fit$n)
    steps <- log(max(tail$counts[1L] / (fit$n * chance), 1)) / diff(log(tail$counts))
    limit <- max(limit, sizes[1L] * (sizes[1L] / sizes[2L])^steps)
  }
  # A row of little weight has hardly moved the fit, and so is like a new one.
  fitted <- !new && !has_unequal_weights(fit)
  max(limit * if (fitted) sqrt((n - 1) / (n - 2 + limit^2)) else sqrt(1 + 1 / n), tail$binary)
}

# 0 for a column that does not vary.
per_column_sd <- function(fit) {
  sds <- fit$column_sd %||% numeric(nrow(fit$loadings))
  ifelse(sds > 0, 1 / sds, 0)
}

# A value this many SDs out is plainly wrong, so the user is told if the limits would let it pass.
plain_outlier <- 7

# How many SDs out one value of a clean row must lie to pass a limit, in the median variable.
# `model` is the distance_model() of the fit.
least_found <- function(model, bounds) {
  variances <- 1 / model$per_sd^2
  varying <- is.finite(variances)
  left <- max(sum(variances[varying]) - sum(model$pattern^2), 0)
  clean <- bounds$modest %||% list(t2 = ncol(model$pattern), q = left)
  t2 <- (bounds$t2 - clean$t2) / rowSums(model$whitening^2)
  q <- (bounds$q - clean$q) / pmax(1 - rowSums(model$whitening * model$pattern), 0)
  squares <- pmax(pmin(t2, if (bounds$q > 0) q else Inf, na.rm = TRUE), 0) / variances
  min(sqrt(stats::median(squares[varying])), bounds$extreme)
}

blindness_note <- function(least) {
  if (isTRUE(least > plain_outlier)) {
    sprintf("A single wrong value can pass unnoticed until it is about %.0f SDs out.", least)
  }
}
