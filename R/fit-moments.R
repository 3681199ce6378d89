#' PCA of a summary, or of a table outside R's memory
#'
#' These methods of [pca_fit()] give the fit of the rows without holding them.
#' The fit has no scores; [predict()][predict.briskpca] computes them, inside
#' the engine for a table that lives in one.
#'
#' # Accuracy
#'
#' The accuracy rule of [pca_fit()] holds for every component that is returned.
#' Large means and very different units do no harm. Nearly collinear columns do:
#' moments square the data, so they cannot give a component whose SD is about
#' 500 times smaller than those of its columns.
#'
#' When such a component is asked for, a table is read a second time, and the
#' result is as accurate as an SVD of the rows. A summary or an Arrow
#' `RecordBatchReader` cannot be read again. The fit then stops at the last
#' accurate component, and a warning names the others, as does
#' `fit$details$withheld`. Their `sdev` is NA.
#'
#' @param x A summary from [pca_moments()], or a table in Arrow, a database or
#'   Spark; see [pca_engines].
#' @param retx `FALSE`, since the rows are not kept.
#' @param weights `NULL` or a string: the name of a column.
#' @param solver A string, as in [pca_fit()]. Every solver starts from the moments.
#' @inheritParams pca_moments
#' @inheritParams pca_fit
#' @param adjust `NULL` or a one-sided formula whose terms are columns of the summary: the
#'   covariates to take out of the others. See [pca_adjustment].
#' @param .formula For the formula method alone.
#' @param ... Must be empty.
#' @return A fit without scores; see [briskpca-fit].
#' @examples
#' moments <- NULL
#' for (batch in split(iris[1:4], iris$Species)) {
#'   moments <- pca_merge(moments, pca_moments(batch))
#' }
#' pca_fit(moments, scale. = TRUE, cutoff = 0.8)
#' @export
pca_fit.briskpca_moments <- function(x, retx = FALSE, center = TRUE, scale. = FALSE, tol = NULL,
                                     rank. = NULL, cutoff = NULL, solver = "auto",
                                     divisor = "n-1", threads = NULL, ..., adjust = NULL,
                                     .mixed = NULL) {
  check_no_dots(...)
  refuse_scores(retx)
  moments <- open_moments(x, "x")
  check_enough_rows(moments, moments_table(moments))
  spec <- new_spec("pca", NULL, "pca_fit")
  if (!is.null(adjustment_reading(adjust, "total", NULL)$adjust)) {
    moments <- adjust_moments(without_absent_categories(moments), adjust, center, threads)
  }
  options <- fit_options(
    moments_table(moments), center, scale., tol, rank., cutoff, solver,
    moments$weight_type %||% "sampling",
    divisor = divisor
  )
  fit_moments(moments, spec, options, .mixed, threads)
}

#' @rdname pca_fit.briskpca_moments
#' @export
pca_fit.tbl_lazy <- function(x, retx = FALSE, center = TRUE, scale. = FALSE, tol = NULL,
                             rank. = NULL, cutoff = NULL, solver = "auto", weights = NULL,
                             weight_type = "sampling", missing = "omit", supplementary = NULL,
                             divisor = "n-1", threads = NULL, ..., na_codes = NULL, levels = NULL,
                             screen = TRUE, .mixed = NULL, .formula = NULL) {
  if (any(c("adjust", "level") %in% ...names())) refuse_remote_adjustment()
  check_no_dots(...)
  refuse_scores(retx)
  reading <- batch_reading(weights, weight_type, missing, threads, table_reading())
  reading$formula <- .formula
  remote <- open_remote(x, reading)
  # Every argument is checked before the long pass over the rows.
  options <- fit_options(
    moments_table(remote$empty), center, scale., tol, rank., cutoff, solver,
    weight_type, missing, divisor
  )
  moments <- remote_moments(remote)
  if (is.null(moments$pairs)) report_missing(moments, moments_table(moments), "omit")
  check_enough_rows(moments, moments_table(moments))
  spec <- new_spec("pca", list(origin = list(weights = weights)), "pca_fit")
  spec$formula <- if (!is.null(.formula)) TRUE
  fit_moments(moments, spec, options, .mixed, threads, remote)
}

#' @rdname pca_fit.briskpca_moments
#' @usage NULL
#' @export
pca_fit.ArrowObject <- pca_fit.tbl_lazy

#' @rdname pca_fit.briskpca_moments
#' @usage NULL
#' @export
pca_fit.arrow_dplyr_query <- pca_fit.tbl_lazy

fit_remote_formula <- function(.formula, .data, .subset, .weights, .reading, ...) {
  if (!is.null(.reading$adjust) || .reading$level != "total") refuse_remote_adjustment()
  if (!rlang::quo_is_null(.subset) || length(c(.reading$cluster, .reading$supplementary)) > 0L) {
    abort_briskpca("argument", c(
      "A table outside R takes no {.arg subset}, {.arg cluster} or {.arg supplementary} here.",
      i = "Choose the rows with {.fn dplyr::filter}, and the variables in the formula."
    ))
  }
  pca_fit(
    .data, ...,
    weights = batch_weights_argument(.weights, .data), na_codes = .reading$na_codes,
    levels = .reading$levels, screen = .reading$screen, .mixed = .reading$mixed, .formula = .formula
  )
}

refuse_remote_adjustment <- function() {
  abort_briskpca("unsupported", c(
    "A table outside R is read in batches, which cannot be adjusted one by one.",
    i = "For covariates, summarise them with the variables by {.fn pca_moments}, and give \\
     {.arg adjust} to the fit of that summary."
  ))
}

refuse_scores <- function(retx) {
  if (check_flag(retx, "retx")) {
    abort_briskpca("no_scores", c(
      "This fit does not keep the rows, so it cannot hold their scores.",
      i = "Leave out {.arg retx}, and score the rows with {.code predict(fit, newdata)}."
    ))
  }
}

fit_moments <- function(moments, spec, options, mixed, threads, remote = NULL) {
  check_summarised_categories(moments$encoder, mixed)
  moments <- without_absent_categories(moments)
  table <- moments_table(moments)
  table[c("cells", "regression")] <- list(moments$cells, moments$regression)
  paired <- !is.null(moments$pairs)
  if (paired) options <- add_missing_options(overlay(options, list(missing = "pairwise")), NULL, 0)
  options <- add_category_options(options, table$encoder, mixed$indicators)
  core <- if (paired) {
    run_core(cpp_fit_pairs, table, moments$pairs, options, threads = threads)
  } else {
    run_core(cpp_fit_moments, table, moments$sums, options, threads = threads)
  }
  # Each batch has categories of its own, which a second pass could not rotate alike.
  rereadable <- isTRUE(remote$rereadable) && !any(is_indicator(table$encoder))
  if (!is.null(core$details$withheld) && rereadable) {
    core <- second_pass(remote, table, moments$sums, options, threads)
  }
  report_withheld(core$details$withheld)
  if (sum(moments$gaps$cells) > 0) core$gaps <- moments$gaps
  if (paired) report_missing(core, table, "pairwise")
  core$effective_n <- moments$effective_n * core$n / moments$n
  options$weighted <- !is.null(moments$weight_type)
  fitted_model(core, table, mixed_spec(spec, mixed), options)
}

without_absent_categories <- function(moments) {
  encoder <- moments$encoder
  means <- moments$sums$mean %||% diag(moments$pairs$mean)
  absent <- absent_categories(encoder, means)
  if (length(absent) == 0L) {
    return(moments)
  }
  select_moments(moments, seq_len(encoder$width)[-absent], without_categories(encoder, absent))
}

check_summarised_categories <- function(encoder, mixed) {
  nominal <- encoder$variables[nominal_variables(encoder)]
  if (is.null(mixed) && length(nominal) > 0L) {
    abort_briskpca("not_numeric", c(
      "The summary has the categories of {.var {nominal}}.",
      i = "Use {.fn pca_mixed}, or summarise again with such columns as {.arg supplementary}."
    ))
  }
  ranked <- setdiff(records_with(encoder$records, "levels"), nominal_variables(encoder))
  reranked <- length(ranked) > 0L && (mixed$ordinal %||% "rank") != "rank"
  if (!all(mixed$nominal %in% nominal) || reranked) {
    abort_briskpca("argument", c(
      "A summary holds the ranks of ordered factors, and only the categories that it was told of.",
      i = "Give {.arg nominal} to {.fn pca_moments}. Optimal scaling needs the rows in memory."
    ))
  }
}

check_enough_rows <- function(moments, table) {
  if (moments$sums$rows >= 2) {
    return(invisible())
  }
  cells <- moments$gaps$cells
  empty <- which(cells > 0 & cells == moments$seen)
  if (length(empty) > 0L) abort_failure(list(status = "empty_column", columns = empty), table)
  abort_failure(list(status = "too_few_rows"), table)
}

second_pass <- function(remote, table, sums, options, threads) {
  rotation <- run_core(cpp_plan_second_pass, table, sums, options, threads = threads)
  remote$reading$rotation <- rotation
  found <- reduce_batches(remote, batch_rotated_gram, add_parts, "Refining the small components")
  # A rotation keeps the sum of squares, so a difference beyond rounding means other rows.
  same <- identical(found$rows, sums$rows) &&
    abs(sum(diag(found$gram)) - rotation$total) <= 1e-9 * rotation$total
  if (!same) abort_failure(list(status = "changed_source"), table, batch_messages)
  run_core(cpp_fit_rotated, table, sums, found$gram, rotation$basis, options, threads = threads)
}

batch_rotated_gram <- function(x, reading) {
  run_on_batch(cpp_rotated_gram, batch_table(x, reading), reading, reading$rotation)
}

add_parts <- function(a, b) Map(`+`, a, b)

report_withheld <- function(withheld) {
  if (length(withheld) == 0L) {
    return(invisible())
  }
  warn_briskpca("withheld", c(
    "{enumerate(paste0('PC', withheld))} cannot be computed accurately from moments, and \\
     {cli::qty(length(withheld))}{?is/are} left out.",
    i = "Some columns are nearly or exactly collinear. The components that remain are accurate.",
    i = "Set {.code rank. = {withheld[1] - 1L}}, remove redundant columns, or fit rows that can \\
     be read twice."
  ))
}
