# Where maximum likelihood leaves the components biased. The thresholds were chosen by simulation;
# see docs/calibration.md.

# The odds that a value is missing, over the number of rows, at which the leading share can move by
# half a point.
most_missing_per_row <- 0.0014

# Nonlinear relations matter from this skewness, and from this share of missing values.
most_skewness <- 0.75
least_biasing_share <- 0.03

imputation_doubts <- c(
  few_rows = paste(
    "With so many values missing from so few rows, the shares of the leading components can be",
    "off by a percentage point or more."
  ),
  skewed = paste(
    "The variables are skewed, and their missing values depend on other variables. That can bias",
    "the shares of the leading components by a few percentage points."
  )
)

# The names of the doubts that apply to a `core` fit, or NULL.
find_imputation_doubts <- function(core, table, options) {
  shifts <- core$details$mean_shifts
  shares <- if (!is.null(shifts)) {
    (core$gaps$cells - core$gaps$omitted) / (table$n - core$gaps$omitted)
  }
  if (!any(shares > 0)) {
    return(NULL)
  }
  frequencies <- options$weight_type == "frequency"
  n <- core$n * if (frequencies) 1 else core$efficiency
  share <- mean(shares)
  # If values are missing completely at random, filling them moves a mean by less than this.
  dependent <- sum(shifts^2) > sum(shares / (1 - shares)) / n
  skewed <- dependent && share > least_biasing_share && isTRUE(
    typical_shape(table, which(shares > 0), options$weights, frequencies)$skewness > most_skewness
  )
  c(if (share / (1 - share) / n > most_missing_per_row) "few_rows", if (skewed) "skewed")
}

imputation_doubt_notes <- function(fit) unname(imputation_doubts[fit$details$imputation_doubts])
