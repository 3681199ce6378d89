#' From components back to the variables
#'
#' These functions turn a fit back into values in the variables' own units.
#' `pca_reconstruct()` rebuilds every value from the first `k` components, which shows
#' what those components keep and what they lose. `pca_complete()` keeps every observed
#' value, and fills in only the missing ones.
#'
#' For an [adjusted][pca_adjustment] fit, both put back what the adjustment took out, so
#' they need the rows as `newdata`.
#'
#' A missing value gets its expected value given the rest of its row. For a fit
#' made with `missing = "impute"`, that is under the model in [pca_missing].
#' For any other it is under a normal distribution with the fit's components and
#' an even share of the remaining variance in every other direction. A row that has
#' less than the fit's `min_observed` share of its values stays as it is.
#'
#' A fit that imputed also knows what each column can hold. A filled value is
#' kept within the range of the fitted values, widened to round numbers. It is a
#' whole number in an integer column, `TRUE` or `FALSE` in a logical one, and a
#' labelled value where every fitted value had a label. Scores use the expected
#' values before these changes.
#'
#' Filled values vary less than real ones. Analysing them as if they had been
#' observed overstates correlations and precision; see [pca_imputations].
#'
#' @param fit A fit of any model that has loadings.
#' @param newdata Rows in any in-memory form that [predict.briskpca()] takes.
#'   `pca_reconstruct()` defaults to the fit's own rows.
#' @param k `NULL` or a whole number: how many components to use. The default is
#'   all that the fit, or `scores`, has.
#' @param scores `NULL` or a numeric matrix of scores on the leading components,
#'   in place of `newdata`.
#' @return A numeric matrix of the analysed variables in their original units.
#'   [predict.briskpca()] reads it correctly. In `pca_reconstruct()`, an ordered
#'   factor comes back as ranks, and `(rank)` is added to its name unless its
#'   levels are 1, 2 and so on. If the fit has ordered factors, durations or value
#'   labels, or imputed a data frame with integer or logical columns, `pca_complete()`
#'   gives a data frame with columns of those types. It fills an ordered factor with
#'   its nearest level.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' head(pca_reconstruct(fit, k = 2))
#'
#' fit <- pca_fit(airquality[1:4], scale. = TRUE, missing = "impute")
#' head(pca_complete(fit, airquality))
#' @export
pca_reconstruct <- function(fit, newdata = NULL, k = NULL, scores = NULL) {
  fit <- open_model(fit)
  require_loadings(fit)
  require_scorer(fit)
  if (!is.null(newdata) && !is.null(scores)) {
    abort_briskpca("argument", "Supply {.arg newdata} or {.arg scores}, not both.")
  }
  if (!is.null(scores)) scores <- check_scores(scores, fit)
  available <- ncol(scores) %||% kept_count(fit)
  used <- seq_len(check_count(k %||% available, "k", available))
  rows <- if (!is.null(newdata)) encode_rows(fit$encoder, newdata)
  if (is.null(rows) && is_adjusted(fit)) {
    abort_briskpca("no_data", c(
      "Scores alone cannot give back what the adjustment took from each row.",
      i = "Supply the rows as {.arg newdata}."
    ))
  }
  if (!is.null(rows)) scores <- score_table(fit, rows, used = used)
  synthesis <- synthesis_matrix(fit, used)

  # cbind(1, scores) times these coefficients, without copying the scores.
  transform <- known_transform(fit)
  coefficients <- rbind(transform$center, t(synthesis * transform$scale))
  colnames(coefficients) <- encoded_names(fit$encoder)
  scores <- scores %||% fit_scores(fit)
  check_dense_size(nrow(scores), nrow(synthesis), "The rebuilt data")
  encoder <- new_encoder(c("", component_names(fit)[used]))
  table <- new_table(list(rep(1, nrow(scores)), scores), nrow(scores), rownames(scores), encoder)
  table$select <- c(1L, used + 1L)
  values <- run_core(cpp_project, table, no_transform(table$p), coefficients)
  if (is_adjusted(fit)) values + removed_part(rows) else values
}

# The standardised rows are their `used` scores times the transpose of this.
synthesis_matrix <- function(fit, used) {
  if (is.null(fit$scorer$sd)) {
    return(fit$loadings[, used, drop = FALSE])
  }
  scale_columns(pattern_matrix(fit, used), 1 / score_sd(fit)[used])
}

no_transform <- function(p) list(center = numeric(p), scale = rep(1, p))

dense_values <- function(table) run_core(cpp_materialize, table, no_transform(table$p))

check_scores <- function(scores, fit) {
  if (is.numeric(scores) && is.null(dim(scores))) {
    scores <- if (kept_count(fit) == 1L) cbind(scores, deparse.level = 0L) else t(scores)
  }
  if (is.data.frame(scores)) scores <- as.matrix(scores)
  if (!is.numeric(scores) || !is.matrix(scores) || !ncol(scores) %in% seq_len(kept_count(fit))) {
    abort_argument(
      "scores",
      sprintf("a numeric matrix of at most %d columns", kept_count(fit)),
      scores
    )
  }
  if (any(startsWith(c("", colnames(scores)), ".fitted"), na.rm = TRUE)) {
    colnames(scores) <- sub("^[.]fitted", "", colnames(scores))
  }
  leading <- component_names(fit)[seq_len(ncol(scores))]
  if (!any(colnames(scores) %in% component_names(fit))) {
    return(scores)
  }
  if (!setequal(colnames(scores), leading)) {
    abort_absent(setdiff(leading, colnames(scores)), "scores")
  }
  if (identical(colnames(scores), leading)) scores else scores[, leading, drop = FALSE]
}

#' @rdname pca_reconstruct
#' @export
pca_complete <- function(fit, newdata) {
  fit <- open_model(fit)
  if (missing(newdata)) abort_argument("newdata", "the rows to complete", NULL)
  imputer <- imputer_of(fit)
  table <- encode_rows(fit$encoder, newdata)
  domains <- (fit$unrotated %||% fit)$scorer$domains
  values <- completed_values(fit, table, imputer)
  if (is_adjusted(fit) || !is.null(domains)) {
    given <- dense_values(given_table(table))
    if (is_adjusted(fit)) values <- ifelse(is.na(given), values + removed_part(table), given)
    if (!is.null(domains)) values <- confine_values(values, is.na(given), domains)
  }
  decode_columns(fit$encoder, values, domains$type, is.matrix(newdata))
}

completed_values <- function(fit, table, imputer, threads = NULL) {
  check_expansion(table, table$p, "The completed data")
  filling <- filling_rule(known_transform(fit), imputer, fit$settings$min_observed)
  run_core(cpp_materialize, table, filling, threads = threads)
}

# The model that fills missing values: the fit's own, or else one made from its components.
imputer_of <- function(fit) {
  fit <- fit$unrotated %||% fit
  if (!is.null(fit$scorer$imputer)) {
    return(fit$scorer$imputer)
  }
  if (!has_axes(fit)) refuse_model(fit, "Filling missing values", "principal axes")
  p <- nrow(fit$loadings)
  # With p - 1 components and the last as noise, the model is the full covariance.
  k <- max(min(sum(!is_null_component(fit)), p - 1L), 1L)
  shares <- unname(fit$contribution)
  rest <- if (kept_count(fit) == p) sum(shares[-seq_len(k)]) else 1 - sum(shares[seq_len(k)])
  noise <- max(rest, 0) / max(p - k, 1L)
  list(
    vectors = fit$rotation[, seq_len(k), drop = FALSE],
    shrinkage = pmax(1 - noise / shares[seq_len(k)], 0)
  )
}
