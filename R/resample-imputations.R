# Multiple imputations as the data of an analysis. Each is resampled alone, and Rubin's rules add
# the variance between them.

# As fitted_rows(), for the first imputation, with the tables of all as `imputations`.
imputed_rows <- function(fit, data, weights, threads, whole) {
  sets <- if (is_imputations(data)) imputation_list(data)
  if (!identical(length(sets), fit$spec$imputations %||% 0L)) {
    abort_briskpca("other_data", c(
      "The fit pools {fit$spec$imputations %||% 'no'} imputation{?s}, but {.arg data} has \\
       {length(sets)}.",
      i = "Supply the data that were fitted."
    ))
  }
  tables <- lapply(sets, function(set) encode_variables(fit$encoder, set, "data"))
  options <- refit_options(fit)
  options$weights <- fitted_weights(fit, sets[[1L]], weights, tables[[1L]])
  tables <- Map(tables, sets, f = function(table, set) {
    table <- adjust_rows(table, fit$encoder$adjustment, set, "data", options$weights)
    if (is.null(table$effects)) {
      return(table)
    }
    table$effects <- NULL
    overlay(table, list(effects = regress_table(table, options, threads)[c("centers", "slopes")]))
  })
  pooled <- suppressWarnings(suppressMessages(fit_imputations(
    overlay(tables[[1L]], list(imputations = tables)),
    c(options, list(solver = "auto", scores = FALSE)), threads
  )))
  shares <- pooled$loadings %*% (pooled$contribution * t(pooled$loadings))
  analysed <- list(total_sd = pooled$sdev[1L] / sqrt(pooled$contribution[[1L]]), n = pooled$n)
  residual <- shares %*% fit$rotation - scale_columns(fit$rotation, fit$contribution)
  check_same_data(fit, analysed, residual)
  first <- run_core(cpp_analysed_matrix, tables[[1L]], options, fit$rotation, threads = threads)
  list(
    table = tables[[1L]], options = options, used = first$used, shares = if (whole) unname(shares),
    imputations = tables
  )
}

# The imputations differ only in their values, so any one has the clusters and the design.
first_imputation <- function(data) if (is_imputations(data)) imputation_list(data)[[1L]] else data

each_imputation <- function(rows) {
  lapply(rows$imputations, function(table) overlay(rows, list(table = table)))
}

check_several_imputations <- function(rows) {
  if (length(rows$imputations) == 1L) {
    abort_briskpca("imputations", c(
      "One imputation cannot show how uncertain the imputed values are.",
      i = "Make several, or fit the incomplete data with {.code missing = \"impute\"}."
    ))
  }
}

# `parts` has what combine_replicates() gives for each imputation.
pool_replicates <- function(parts) {
  m <- length(parts)
  all_of <- function(field) do.call(cbind, lapply(parts, `[[`, field))
  own <- all_of("own")
  between <- (1 + 1 / m) * rowSums((own - rowMeans(own))^2) / (m - 1)
  variance <- rowMeans(all_of("variance")) + between
  count <- sum(all_of("count"))
  degf <- min(all_of("degf"))
  # Barnard and Rubin's degrees of freedom, from the share of the variance that imputation adds.
  share <- ifelse(between > 0, between / variance, 0)
  observed <- degf * (degf + 1) / (degf + 3) * (1 - share)
  list(
    # Bias is in proportion to variance. The imputations' own estimates exceed the pooled one by
    # the bias of (m - 1) / m of the variance between them, where (m + 1) / m is at work.
    bias = rowMeans(all_of("bias")) + rowMeans(own) * (m + 1) / (m - 1),
    variance = variance, degf = degf,
    pooled_degf = pmax(1 / (share^2 / (m - 1) + 1 / observed), 1),
    swapped = rowMeans(all_of("swapped")), count = count, failed = sum(all_of("failed"))
  )
}

# The SD that imputation adds to each pooled correlation.
imputation_errors <- function(rows, threads) {
  m <- length(rows$imputations)
  correlations <- lapply(rows$imputations, function(table) {
    shares <- run_core(cpp_analysed_matrix, table, rows$options, NULL, threads = threads)$shares
    shares / pmax(tcrossprod(sqrt(diag(shares))), .Machine$double.xmin)
  })
  center <- mean_of(correlations)
  sqrt(mean_of(lapply(correlations, function(r) (r - center)^2)) * (m + 1) / (m - 1))
}
