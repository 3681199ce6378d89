#' Multiple imputations
#'
#' Multiple imputation fills each missing value several times, so that an analysis
#' can allow for not knowing it. [pca_fit()] and [pca_sparse()] take several
#' imputations of one data set, as `x` or as the `data` of a formula, and give one
#' pooled fit.
#'
#' They read a `mids` from mice, its long format with the columns `.imp` and `.id`,
#' and an `imputationList` from mitools, or a survey design made from one. In the
#' long format, the incomplete rows that have `.imp == 0` are left out.
#'
#' The fit analyses the mean of the covariance matrices of the imputations. With
#' `scale. = TRUE`, that mean is turned into correlations. Spearman and polychoric
#' correlations are computed in each imputation, and then averaged. The sample
#' size is that of one imputation.
#'
#' Give the same imputations to [pca_bootstrap()] and [pca_retain()], which add the
#' variation between them. The results are only as good as the imputation model,
#' which should hold every analysed variable.
#'
#' The scores of a row are the mean of its scores in the imputations, so they vary
#' a little less than the eigenvalues say. A supplementary value that differs
#' between imputations counts as missing.
#'
#' Every imputation must have the same rows, weights and coding. So a `subset`
#' cannot depend on imputed values, and neither can the constants of a term such
#' as `scale(bmi)`.
#'
#' @name pca_imputations
#' @seealso [pca_missing] for maximum likelihood, which needs no other package.
#' @examplesIf requireNamespace("mice", quietly = TRUE)
#' imputations <- mice::mice(airquality[1:4], m = 5, printFlag = FALSE, seed = 1)
#' fit <- pca_fit(imputations, scale. = TRUE)
#' fit
#' pca_rotate(fit, 2)
NULL

is_imputations <- function(x) holds_imputations(x) || is_long_format(x)

holds_imputations <- function(x) inherits(x, c("mids", "imputationList", "svyimputationList"))

is_long_format <- function(x) (is.data.frame(x) || is.matrix(x)) && ".imp" %in% column_names(x)

# A list of data frames, or of survey designs if that is what `x` holds.
imputation_list <- function(x) {
  sets <- if (inherits(x, "mids")) {
    rlang::check_installed("mice", "to read its imputations.")
    lapply(seq_len(x$m), function(i) mice::complete(x, i))
  } else if (holds_imputations(x)) {
    x[["imputations"]] %||% x[["designs"]]
  } else {
    split_long_format(as_data_frame(x, "x"))
  }
  if (!is.list(sets) || length(sets) == 0L) {
    abort_briskpca("imputations", c(
      "The data hold no imputation.",
      i = "To analyse the incomplete rows, remove the columns {.var .imp} and {.var .id}."
    ))
  }
  unname(sets)
}

split_long_format <- function(long) {
  number <- long[[".imp"]]
  id <- long[[".id"]]
  imputed <- which(number != 0)
  groups <- split(imputed, number[imputed], drop = TRUE)
  first <- id[groups[1L][[1L]]]
  alike <- function(rows) length(rows) == length(first) && setequal(id[rows], first)
  matched <- is.null(id) || (!anyDuplicated(first) && all(vapply(groups, alike, NA)))
  if (anyNA(c(number, id)) || !matched) {
    abort_briskpca("imputations", c(
      "Each value of {.var .imp} must have the same values of {.var .id}, once each.",
      i = "Keep or remove a row in all the imputations together."
    ))
  }
  columns <- .subset(long, !names(long) %in% c(".imp", ".id"))
  lapply(groups, function(rows) {
    if (!is.null(id)) rows <- rows[match(first, id[rows])]
    numbered <- is.null(id) || identical(as.character(first), as.character(seq_along(rows)))
    names <- if (numbered) .set_row_names(length(rows)) else as.character(first)
    structure(lapply(columns, take_rows, rows), row.names = names, class = "data.frame")
  })
}

# change(x), or the imputations of `x` with each one changed.
map_imputations <- function(x, change) {
  if (!is_imputations(x)) {
    return(change(x))
  }
  structure(list(imputations = lapply(imputation_list(x), change)), class = "imputationList")
}

refuse_imputations <- function(x) {
  if (is_imputations(x)) {
    abort_briskpca("imputations", c(
      "This function cannot pool multiple imputations.",
      i = "Use {.fn pca_fit}, or pass one imputation without the columns {.var .imp} and \\
       {.var .id}."
    ))
  }
}

# The table that read() makes of `x`. For imputations it is that of the first, and holds those of
# all as `imputations`.
read_imputations <- function(x, read) {
  if (!is_imputations(x)) {
    return(read(x))
  }
  sets <- imputation_list(x)
  table <- read(sets[[1L]])
  others <- suppressMessages(lapply(sets[-1L], read), classes = "briskpca_message")
  for (other in others) check_alike(table, other)
  table$imputations <- c(list(table), others)
  table$origin$imputations <- length(sets)
  for (name in names(table$supplementary)) {
    versions <- lapply(others, function(other) as.vector(other$supplementary[[name]]))
    same <- Reduce(`&`, lapply(versions, `==`, as.vector(table$supplementary[[name]])), TRUE)
    table$supplementary[[name]][!same %in% TRUE] <- NA
  }
  table
}

check_alike <- function(table, other) {
  differs <- function(field) !identical(table[[field]], other[[field]])
  problem <- if (differs("n") || differs("source_rows")) {
    c("rows", "Choose the rows by values that were not imputed.")
  } else if (differs("weights")) {
    c("weights", "Use weights that were not imputed.")
  } else if (differs("encoder") || !identical(table$covariates$encoder, other$covariates$encoder)) {
    c(
      "variables, coded in the same way",
      "Give them the same columns and levels. In a formula, write a number in place of a \\
       summary such as {.code mean(x)}."
    )
  }
  if (!is.null(problem)) {
    abort_briskpca("imputations", c(
      "The imputations do not have the same {problem[1L]}.",
      i = problem[2L]
    ))
  }
}

mean_of <- function(values) Reduce(`+`, values) / length(values)

# What the core would find for the mean covariance matrix of the imputations.
fit_imputations <- function(table, options, threads) {
  if (options$missing == "impute") {
    abort_briskpca("argument", c(
      "These data are imputed already, so {.code missing = \"impute\"} does not apply.",
      i = "Leave out {.arg missing}. Give it to {.fn predict} to score incomplete new rows."
    ))
  }
  check_matrix_order(table$p, "Pooling imputations")
  parts <- lapply(table$imputations, imputation_moments, options, threads)
  pooled <- function(field) mean_of(lapply(parts, `[[`, field))
  first <- parts[[1L]]$core
  covariance <- pooled("covariance")
  ranked <- !is.null(options$correlation)
  analysed <- if (ranked) pooled("correlations") * tcrossprod(sqrt(diag(covariance)))
  if (identical(options$indicators, "mca")) {
    rest <- ifelse(options$is_indicator, 1 - pooled("center"), 1)
    options$scale <- ifelse(diag(covariance) > 0, sqrt(diag(covariance) / rest), 1)
  }
  core <- run_core(
    cpp_fit_covariance, table, analysed %||% covariance, first$n,
    overlay(options, list(center = pooled("center"), weights = NULL)),
    threads = threads
  )
  core[c("gaps", "efficiency", "details")] <- first[c("gaps", "efficiency", "details")]
  if (ranked) {
    core$details <- pooled_details(lapply(parts, function(part) part$core$details))
    core$details$score_covariance <-
      unname(crossprod(core$loadings, stats::cov2cor(covariance) %*% core$loadings))
    report_correlations(core, table, options)
  }
  if (!options$scores) {
    return(core)
  }
  values <- function(one) dense_values(overlay(one, list(effects = table$effects)))
  total <- Reduce(function(sum, one) sum + values(one), table$imputations, 0)
  add_scores(core, total / length(parts), threads)
}

# The `center` and Pearson's `covariance` of one imputation, from a `core` fit that keeps every
# component, and any other kind of `correlations`.
imputation_moments <- function(table, options, threads) {
  options <- overlay(options, list(rank = NULL, cutoff = NULL, tol = NULL, solver = "auto"))
  options$scores <- FALSE
  core <- if (is.null(options$correlation)) {
    run_core(cpp_fit, table, options, threads = threads)
  } else {
    correlation_core(table, options, threads)
  }
  axes <- unname(core$loadings * core$scale)
  inner <- core$details$score_covariance %||% diag(unname(core$eigenvalues), ncol(axes))
  covariance <- axes %*% tcrossprod(inner, axes)
  list(
    core = core[c("n", "gaps", "efficiency", "details")], center = unname(core$center),
    covariance = (covariance + t(covariance)) / 2, correlations = core$details$correlations
  )
}

# Where the imputations differ in what a reader should be told, this gives the worst.
pooled_details <- function(details) {
  all_of <- function(field) lapply(details, `[[`, field)
  overlay(details[[which.max(unlist(all_of("largest_change")))]], list(
    correlations = mean_of(all_of("correlations")),
    ordinal = Reduce(`&`, all_of("ordinal")),
    filled_tables = max(unlist(all_of("filled_tables"))),
    extreme_columns = sort(unique(unlist(all_of("extreme_columns"))))
  ))
}

imputations_note <- function(fit) {
  count <- fit$spec$imputations
  if (!is.null(count)) {
    sprintf("The matrix and the scores are means over %s.", count_of(count, "imputation"))
  }
}
