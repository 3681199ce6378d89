# Compares two cohorts by their descriptions. A description has, by column, the `mean`, `sd`,
# `kurtosis` (NA if unknown), share `missing`, effective `size`, and the number of people `asked`.

drift_error_rate <- 0.01
least_shift <- 0.2
least_factor <- 1.5
least_missing_rise <- 0.1
# A fit does not know its tails, and those of laboratory values are long. This is the kurtosis of a
# lognormal variable whose SD is two thirds of its mean.
assumed_kurtosis <- 12

# Every SD here has the divisor n - 1. This is for one that was taken over n `rows`.
sample_sd <- function(sd, rows) sd * sqrt(rows / pmax(rows - 1, 1))

describe_table <- function(table, weights, people) {
  found <- run_core(cpp_describe, table, weights)
  weights <- weights / max(weights)
  list(
    mean = found$mean, sd = sample_sd(found$sd, found$rows), kurtosis = found$kurtosis,
    missing = 1 - found$share, size = pmin(found$size, people),
    asked = rep(min(sum(weights)^2 / sum(weights^2), people), table$p)
  )
}

fit_description <- function(fit) {
  given <- fit$encoder$adjustment$given %||% stats::setNames(given_moments(fit), c("mean", "sd"))
  if (is_adjusted(fit) || fit$settings$divisor == "n") given$sd <- sample_sd(given$sd, fit$n)
  p <- length(given$mean)
  cells <- c(fit$gaps$cells, numeric(p))[seq_len(p)]
  # Under the pairwise rule, n is that of the pair with the fewest rows.
  asked <- max(fit$details$cells$rows %||% fit$n, 1) + fit$gaps$omitted %||% 0
  size <- min(effective_size(fit) * fit$n / free_rows(fit), fit$details$cells$people)
  list(
    mean = unname(given$mean), sd = unname(given$sd), kurtosis = rep(NA, p),
    missing = unname(cells) / asked, size = rep(size, p), asked = rep(size, p)
  )
}

summary_description <- function(moments, encoder) {
  moments <- align_summary(moments, encoder)
  columns <- column_moments(moments)
  size <- if (is.na(moments$effective_n)) moments$n else moments$effective_n
  list(
    mean = columns$mean, sd = sample_sd(columns$sd, moments$n * columns$rows / moments$sums$rows),
    kurtosis = rep(NA, encoder$width), missing = unname(moments$gaps$cells) / moments$seen,
    size = size * columns$rows / moments$sums$rows, asked = rep(size, encoder$width)
  )
}

# The summary with the columns of an encoder, in their order. A pairwise one may lack some.
align_summary <- function(moments, encoder) {
  moments <- add_categories(moments, encoder)
  if (!is.null(moments$pairs)) {
    moments <- suppressMessages(add_absent_columns(moments, list(encoder = encoder)))
  }
  given <- moments$encoder
  order <- if (!is.null(encoder$columns) && !is.null(given$columns)) {
    match(encoder$columns, given$columns)
  } else {
    match_variables(encoder, matrix(0, 0L, given$width), "newdata")
  }
  if (anyNA(order)) abort_absent(encoder$columns[is.na(order)], "newdata")
  select_moments(moments, order, encoder)
}

# The scores are linear in the columns, so their moments follow from those of a summary.
summary_scores <- function(fit, moments, columns) {
  form <- linear_form(fit)
  pairs <- as_pairwise(moments)$pairs
  covariance <- pairs$cross / pairs$weight
  list(
    mean = drop((columns$mean - form$center) %*% form$slopes),
    sd = sample_sd(sqrt(pmax(colSums(form$slopes * (covariance %*% form$slopes)), 0)), moments$n),
    kurtosis = NA, size = min(columns$size)
  )
}

# The `shift` and `sd_ratio`, whether they are `moved` and `stretched`, and by how much the
# logarithm of the ratio may be off by `chance`. The error rate is shared among `tests`.
compare_moments <- function(old, new, tests) {
  sizes <- 1 / old$size + 1 / new$size
  bound <- stats::qt(drift_error_rate / tests / 2, pmax(1 / sizes - 1, 1), lower.tail = FALSE)
  shift <- unname((new$mean - old$mean) / old$sd)
  ratio <- unname(new$sd / old$sd)
  # The fitted SD is a floor for the new one, which a small sample of a skewed variable understates.
  error <- sqrt(1 / old$size + ifelse(is.finite(ratio), pmax(ratio, 1), 1)^2 / new$size)
  # That of a yes/no variable follows from its SD.
  share <- old$mean %% 1
  binary <- ifelse(abs(old$sd^2 / (share * (1 - share)) - 1) < 0.1, old$sd^-2 - 3, NA)
  kurtosis <- pmax(new$kurtosis, binary, assumed_kurtosis, na.rm = TRUE)
  chance <- bound * sqrt((kurtosis - 1) / 4 * sizes)
  list(
    shift = shift, sd_ratio = ratio, bound = bound, chance = chance,
    moved = (abs(shift) > pmax(least_shift, bound * error)) %in% TRUE,
    # A few rows may all be equal by chance, which is no infinite change.
    stretched = (abs(log(pmax(ratio, 0.1))) > pmax(log(least_factor), chance)) %in% TRUE
  )
}

compare_variables <- function(old, new, encoder) {
  indicator <- is_indicator(encoder)
  found <- compare_moments(old, new, 3L * encoder$width)
  # The spread of an indicator says only what its mean does.
  stretched <- found$stretched & !indicator
  pooled <- (old$missing * old$asked + new$missing * new$asked) / (old$asked + new$asked)
  error <- sqrt(pooled * (1 - pooled) * (1 / old$asked + 1 / new$asked))
  bound <- stats::qnorm(drift_error_rate / 3 / encoder$width, lower.tail = FALSE)
  emptier <- new$missing - old$missing > pmax(least_missing_rise, bound * error) | new$missing == 1

  bases <- vapply(records_by_column(encoder), logarithm_base, 1)
  logged <- !is.na(bases)
  factor <- ifelse(logged, bases^(new$mean - old$mean), new$mean / old$mean)
  # A unit multiplies the SD too, unless the values are logarithms.
  mismatch <- abs(log(found$sd_ratio / ifelse(logged, 1, abs(factor))))
  measured <- !indicator & !seq_along(bases) %in% records_with(records_by_column(encoder), "levels")
  unit <- (found$moved | stretched) & measured & factor > 0 & mismatch <= found$chance + 0.1 &
    abs(log(abs(factor))) >= log(least_factor) & (logged | abs(old$mean) > old$sd / 2)
  reasons <- cbind(unit = unit, shift = found$moved, spread = stretched, missing = emptier)
  reasons[is.na(reasons)] <- FALSE
  flag <- rowSums(reasons) > 0L
  data.frame(
    variable = filled_names(encoder$columns, encoder$width), shift = found$shift,
    sd_ratio = found$sd_ratio, missing = new$missing, missing_fitted = old$missing, flag = flag,
    reason = ifelse(flag, colnames(reasons)[max.col(reasons, "first")], NA_character_),
    factor = ifelse(reasons[, "unit"], factor, NA_real_), row.names = NULL
  )
}

# NA unless the variable is the logarithm of a column.
logarithm_base <- function(record) {
  term <- record$term
  known <- c(log = exp(1), log2 = 2, log10 = 10)
  if (!rlang::is_call(term, names(known)) || !is.name(term[[2L]])) {
    return(NA_real_)
  }
  if (length(term) > 2L && is.numeric(term[[3L]])) term[[3L]] else known[[rlang::call_name(term)]]
}

compare_components <- function(fit, scores, size) {
  used <- seq_len(default_count(fit))
  old <- list(mean = 0, sd = 1 / whitening_factors(fit), kurtosis = NA, size = size)
  if (fit$settings$divisor == "n") old$sd <- sample_sd(old$sd, fit$n)
  found <- compare_moments(old, scores, 2L * length(used))
  data.frame(
    component = component_names(fit), shift = found$shift, sd_ratio = found$sd_ratio,
    flag = ifelse(is.na(found$shift), NA, found$moved | found$stretched), row.names = NULL
  )[used, ]
}
