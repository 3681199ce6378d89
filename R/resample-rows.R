# Analyses that need the rows of a fit are given them again.
# This file reads them as the fit did, and proves that they are the same.

# Imputation, the least exact step, repeats to well within this relative error.
same_data_tolerance <- 1e-6

# Returns the `table`, the `options` of the fit for the C++ core, the rows that
# were `used` and, if the `whole` is wanted, the analysed matrix divided by its trace as `shares`.
fitted_rows <- function(fit, data, weights, threads = NULL, whole = FALSE) {
  if (is_imputations(data) || !is.null(fit$spec$imputations)) {
    return(imputed_rows(fit, data, weights, threads, whole))
  }
  table <- encode_variables(fit$encoder, data, "data")
  options <- refit_options(fit)
  options$weights <- fitted_weights(fit, data, weights, table)
  table <- adjust_rows(table, fit$encoder$adjustment, data, "data", options$weights)
  # The components must be eigenvectors of the analysed matrix. Sums of them test that in one pass.
  k <- kept_count(fit)
  sums <- diag(min(k, 8L))[rep_len(1:8, k), , drop = FALSE]
  probes <- fit$rotation %*% sums
  analysed <- run_core(
    cpp_analysed_matrix,
    table,
    options,
    if (!whole) probes,
    threads = threads,
    messages = correlation_failures
  )
  image <- if (whole) analysed$shares %*% probes else analysed$shares
  check_same_data(fit, analysed, image - fit$rotation %*% (fit$contribution * sums))
  list(table = table, options = options, used = analysed$used, shares = if (whole) analysed$shares)
}

refit_options <- function(fit) {
  settings <- fit$settings
  options <- list(
    center = if (settings$centered) TRUE else unname(fit$center),
    scale = if (settings$scaled) TRUE else unname(fit$scale),
    weight_type = settings$weight_type %||% "sampling",
    missing = settings$missing,
    divisor = settings$divisor,
    impute_rank = fit$spec$arguments$impute_rank
  )
  if (correlation_kind(fit) == "pearson") {
    imputed <- settings$missing == "impute" && sum(fit$gaps$cells) > 0L
    if (imputed && is.null(fit$scorer$imputer$unrestricted)) {
      refuse_old_format("a maximum-likelihood estimate")
    }
    return(add_category_options(options, fit$encoder, fit$settings$indicators))
  }
  add_correlation_options(options, correlation_kind(fit), fit$encoder, FALSE)
}

fitted_weights <- function(fit, data, weights, table) {
  weights <- find_weights(data, weights)
  if (is.null(weights) && !is.null(fit$settings$weight_type)) {
    stored <- fit$rows$weights
    if (length(stored) > 0L && length(stored) + length(fit$na.action) == table$n) {
      return(replace(numeric(table$n), setdiff(seq_len(table$n), fit$na.action), stored))
    }
    weights <- find_weights(data, NULL, fit$spec$weights)
    if (is.null(weights)) {
      abort_briskpca("weights", c(
        "The fit is weighted, but holds no weights for the {table$n} rows of {.arg data}.",
        i = "Supply the rows that were fitted, and their {.arg weights}."
      ))
    }
  }
  if (!is.null(weights)) check_weights(weights, table, !is.null(fit$spec$design))
}

check_same_data <- function(fit, analysed, residual) {
  first_sd <- analysed$total_sd * sqrt(fit$contribution[[1L]])
  errors <- c(residual, first_sd / fit$sdev[1L] - 1, analysed$n / fit$n - 1)
  if (max(abs(errors), na.rm = TRUE) > same_data_tolerance) {
    abort_briskpca(
      "other_data",
      c(
        "{.arg data} does not reproduce the fit.",
        x = if (isTRUE(analysed$n != fit$n)) {
          "It gives n = {format_count(analysed$n)}, where the fit has {format_count(fit$n)}."
        },
        i = "Supply the rows that were fitted, after any {.arg subset} and with the same weights."
      )
    )
  }
}

# Random signs and holding out must act on observations, so a row that stands for
# several is written out that many times. Its copies would stay together in a cluster.
single_observations <- function(rows) {
  counts <- rows$options$weights[rows$used]
  if (is.null(counts) || rows$options$weight_type != "frequency" || !is.null(rows$clusters)) {
    return(rows)
  }
  check_frequencies(counts, limits$drawn_values / rows$table$p)
  copies <- function(table) table_of(dense_values(table)[rep(rows$used, counts), , drop = FALSE])
  table <- rows$table
  rows$table <- copies(given_table(table))
  if (!is.null(table$effects)) {
    rows$table[c("covariates", "effects")] <- list(copies(table$covariates), table$effects)
  }
  rows$options$weights <- NULL
  rows$used <- seq_len(rows$table$n)
  rows
}

# A sparse matrix is rearranged for each draw, which costs more than dense rows unless nearly all
# its values are zero.
ready_for_draws <- function(rows) {
  table <- rows$table
  cells <- as.double(table$n) * table$p
  if (cells <= min(16 * length(table$sparse$values), limits$drawn_values)) {
    rows$table$blocks <- list(dense_values(given_table(table)))
    rows$table$sparse <- NULL
  }
  rows
}

check_frequencies <- function(counts, most) {
  if (any(counts != round(counts)) || sum(counts) > most) {
    abort_briskpca(
      "weights",
      c(
        "To be resampled, frequency weights must be whole numbers that add up to at most \\
       {format_count(floor(most))}.",
        i = "If they are not counts, fit with {.code weight_type = \"sampling\"}."
      )
    )
  }
}
