#' Adjusting for covariates, and repeated visits
#'
#' Patients differ in age, sex and hospital, and a first component often shows
#' little else. `adjust` takes such covariates out before the analysis. Where each
#' patient has several visits, `level` separates how patients change from how they
#' differ. Both are arguments of [pca_fit()], [pca_sparse()], [pca_probabilistic()]
#' and [pca_kernel()].
#'
#' # Covariates
#'
#' With `adjust = ~ age + sex + site`, each variable is regressed on the covariates
#' by least squares, with the fit's weights. The components are those of the
#' residuals, as from `prcomp(residuals(lm(...)))`, and `scale. = TRUE` divides by
#' the SDs of the residuals. `fit$details$explained` has the share of each
#' variable's variance that the covariates took.
#'
#' Text, factors and numbers that all have value labels count as categories. Write
#' `factor(site)` for plain codes. A term may be transformed, as in `log(age)` or
#' `splines::ns(age, 3)`, or crossed, as in `age * sex`. A covariate that others
#' determine is passed over, as `lm()` does. The columns that `adjust` uses are not
#' analysed, unless a formula names them.
#'
#' The regression is stored. [predict()][predict.briskpca], [pca_formula()] and
#' [pca_sql()] therefore need the covariates of new rows. A site that the fit has not
#' seen is an error that names it (in SQL, a NULL score). Intervals, parallel analysis
#' and cross-validation repeat the regression in every draw.
#'
#' A row that lacks a covariate is left out, and has no score. With
#' `missing = "pairwise"`, each variable is regressed on the rows that have it. With
#' `"impute"`, the regression is by maximum likelihood too.
#'
#' A summary from [pca_moments()] can be adjusted for any of its own columns, so
#' sites can derive an adjusted score without sending a row.
#'
#' # Within and between clusters
#'
#' `level = "within"` analyses each row's difference from the mean of its `cluster`.
#' `level = "between"` puts that mean in place of each row, so a patient counts once
#' for each visit. To count each patient once, give weights of one over the number
#' of visits. Any covariates are split in the same way, and then taken out. Only
#' complete rows enter the means.
#'
#' The two levels add up to the data, and `fit$details$level_shares` gives the share
#' of the variance at each. These describe the sample. The mean of a few visits still
#' holds some of their noise, so the share between patients is above the intraclass
#' correlation; `print()` says how much of it chance alone would give.
#'
#' [predict()][predict.briskpca] takes the means from the new rows themselves. Give it
#' all the visits of each patient, with the cluster column. Such a score is no equation
#' in one row, so it has no SQL.
#'
#' # What is refused
#'
#' Residuals are neither ranks nor categories, so an adjusted fit cannot have Spearman
#' or polychoric correlations, nominal variables or [pca_scales()]. It cannot have
#' negative weights. [pca_robust()] takes no covariates, because outliers would bend
#' the regression that is meant to expose them.
#'
#' @name pca_adjustment
#' @examples
#' adjusted <- pca_fit(mtcars[1:7], adjust = ~ wt + factor(cyl), scale. = TRUE, rank. = 2)
#' adjusted
#' predict(adjusted, mtcars[1:3, ])
#'
#' pca_fit(iris, cluster = "Species", level = "within", scale. = TRUE)
NULL

# The table of a fit, adjusted as its reading asks, with the adjustment in its encoder.
adjust_table <- function(table, options, threads) {
  level <- table$reading$level %||% "total"
  if (is.null(table$covariates) && level == "total") {
    return(table)
  }
  check_adjustable(table$encoder, options)
  if (is.null(table$imputations)) {
    return(fit_adjustment(table, level, options, threads))
  }
  # Each imputation has a regression of its own, and rows are scored by their mean.
  each <- lapply(table$imputations, fit_adjustment, level, options, threads)
  table <- overlay(each[[1L]], c(table[c("origin", "supplementary")], list(imputations = each)))
  if (!is.null(table$effects)) {
    table$effects[] <- lapply(names(table$effects), function(name) {
      mean_of(field_of(field_of(each, "effects"), name))
    })
    table$encoder$adjustment[names(table$effects)] <- table$effects
  }
  table
}

fit_adjustment <- function(table, level, options, threads) {
  adjustment <- list(level = level, rank = 0L)
  if (!is.null(table$covariates)) table <- check_covariates(table, options, threads)
  if (level != "total") {
    table$split <- fit_split(table, level, options, threads)
    table$profile <- table$split$profile
    check_level_varies(table, level, options)
    adjustment$cluster <- table$reading$cluster
    if (varies_within(table$weights, table$clusters)) {
      adjustment$weights <- table$origin$weights %||% NA
    }
  }
  if (!is.null(table$covariates)) {
    found <- regress_table(table, options, threads)
    absent <- which(is_indicator(table$covariates$encoder) & found$centers == 0)
    if (length(absent) > 0L && level == "total") {
      table <- without_covariate_categories(table, absent)
      found <- regress_table(table, options, threads)
    }
    table$effects <- found[c("centers", "slopes")]
    table$profile <- table$profile %||% found$profile
    table$regression <- found[c("explained", "correlations")]
    adjustment <- c(adjustment, table$effects, list(covariates = table$covariates$encoder))
    adjustment$rank <- found$rank
  }
  adjustment$given <- table$profile[c("mean", "sd")]
  table$encoder$adjustment <- adjustment
  table
}

# Those categories occur only in rows that are left out, and have no known effect.
without_covariate_categories <- function(table, absent) {
  names <- table$covariates$names[absent]
  table$covariates <- drop_categories(table$covariates, absent)
  table$uncovered <- audit_covariates(table$covariates)$omitted
  inform_briskpca("missing", c(
    "No row of {.var {names}} is complete and has weight, so such rows get no scores.",
    i = "If a site lacks an assay, use {.code missing = \"impute\"}."
  ))
  table
}

fit_split <- function(table, level, options, threads) {
  if (options$missing %in% c("omit", "fail")) {
    return(split_by_cluster(table, level, options, threads))
  }
  tryCatch(
    split_by_cluster(table, level, overlay(options, list(missing = "fail")), threads),
    briskpca_error_missing = function(error) {
      abort_briskpca("unsupported", c(
        "The means of a cluster must come from the same rows in every column, so a fit {level} \\
         clusters cannot use incomplete rows.",
        i = "Use {.code missing = \"omit\"}, or multiple imputations that allow for the clusters."
      ))
    }
  )
}

regress_table <- function(table, options, threads) {
  run_core(cpp_regress, with_covariate_names(table), options, threads = threads)
}

varies_within <- function(weights, clusters) {
  !is.null(weights) && any(weights != weights[match(clusters, clusters)])
}

check_adjustable <- function(encoder, options) {
  model <- list(encoder = encoder)
  problem <- if (!is.null(options$correlation)) {
    c("are no longer ranks or ordered answers", "Use {.code correlation = \"pearson\"}.")
  } else if (has_categories(model) || has_fitted_values(model)) {
    c("are no longer categories", "Analyse the numbers and ranked answers with {.fn pca_fit}.")
  } else if (!isTRUE(options$center)) {
    c("must be centred on their means", "Leave out {.arg center}.")
  }
  if (!is.null(problem)) {
    abort_briskpca("unsupported", c(paste0("Adjusted values ", problem[1L], "."), i = problem[2L]))
  }
  if (has_negative(options$weights)) abort_failure(list(status = "negative_weights"), NULL)
}

# Refuses what the covariates must not have, and notes how many rows lack one.
check_covariates <- function(table, options, threads) {
  covariates <- table$covariates
  found <- audit_covariates(covariates, if (options$missing == "fail") "fail" else "omit", threads)
  table$uncovered <- found$omitted
  if (found$omitted > 0) {
    first <- !duplicated(column_variables(covariates$encoder))
    lacking <- which(found$cells[first] > 0)
    # Products of a column need not be listed beside it.
    plain <- setdiff(lacking, records_with(covariates$encoder$records, "term"))
    names <- covariates$encoder$variables[if (length(plain) > 0L) plain else lacking]
    rows <- count_of(found$omitted, "row")
    inform_briskpca("missing", "Omitted {rows} for lack of {.var {names}}.")
  }
  table
}

check_level_varies <- function(table, level, options) {
  flat <- table$split$flat[table$split$flat <= table$p]
  if (length(flat) == table$p || (length(flat) > 0L && isTRUE(options$scale))) {
    subject <- columns_phrase(column_labels(table$names, flat))
    abort_briskpca("constant", c(
      "{subject} {cli::qty(length(flat))}{?does/do} not vary {level} the clusters of \\
       {.var {table$reading$cluster}}.",
      i = "Leave {cli::qty(length(flat))}{?it/them} out, or use another {.arg level}."
    ))
  }
}

# The `core` of a fit and its `encoder`, with what the adjustment cost and found.
account_for_adjustment <- function(core, table, options) {
  encoder <- table$encoder
  adjustment <- encoder$adjustment
  if (is.null(adjustment)) {
    return(list(core = core, encoder = encoder))
  }
  count <- sum(table$split$weights > 0)
  lost <- adjustment$rank +
    switch(adjustment$level, total = 0, within = count - 1, between = core$n - count)
  if (core$n - lost < 2) {
    abort_briskpca("too_few_rows", c(
      "The adjustment uses up all {format_count(core$n)} rows, and leaves nothing to analyse.",
      i = "Adjust for fewer covariates, or add rows."
    ))
  }
  encoder$adjustment$lost <- lost
  core$effective_n <- core$effective_n * (1 - lost / core$n)
  core$details <- as.list(core$details)
  if (!is.null(table$regression)) {
    core$details$explained <- stats::setNames(table$regression$explained, table$names)
  }
  if (count > 0L) {
    own <- seq_len(table$p)
    sds <- adjustment$given$sd[own]
    sizes <- if (isTRUE(options$scale)) sds > 0 else sds / (options$scale + isFALSE(options$scale))
    between <- stats::weighted.mean(table$split$between[own], (sizes / max(sizes))^2)
    core$details$level_shares <- c(between = between, within = 1 - between)
    encoder$adjustment$clusters <- count
  }
  list(core = core, encoder = encoder)
}
