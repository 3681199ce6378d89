#' Find unusual rows
#'
#' Finds the rows that do not fit the rest of the data, such as miskeyed records or
#' careless answers, and names the variable that is most to blame for each.
#'
#' Each row gets two distances. Hotelling's T-squared is its squared distance from
#' the centre within the first `k` components, each scaled to variance 1. Q is its
#' squared distance from those components. A large T-squared is an extreme case of
#' the usual pattern, and a large Q is a break with that pattern.
#'
#' # The limits
#'
#' Each limit is meant to be passed by `1 - level` of ordinary rows, so up to twice
#' that share is flagged. A row that was fitted has drawn the components towards
#' itself, so its limits differ from those of a new row.
#'
#' The limits start from normal theory: beta distributions for fitted rows, and F
#' distributions for new ones. Those of Q use the remaining eigenvalues or, if the
#' fit did not compute them, the spread of Q in its rows. Under sampling weights
#' the sample size is Kish's effective size.
#'
#' Binary and skewed variables give longer tails. So if clearly too many of the
#' fitted rows pass a limit, it is raised towards their own `level` quantile, but
#' only as far as the closest 90% of them bear out. Gross outliers therefore do not
#' raise it while they are under a tenth of the rows. For more, use [pca_robust()].
#'
#' New rows lie further from the fit than normal theory says if the tails are long,
#' or if the rows are few for the variables or for `k`. The limits then come from
#' ten-fold cross-validation, provided that the fit holds the scores of all its
#' components, as it does by default. That takes ten times as long as the fit.
#'
#' In simulations, at most 2.5% of clean rows passed a 99% limit that was printed
#' with its level. Where the fit holds too little to reach that, the limits are
#' printed as rough, with the reason and the remedy.
#'
#' # Single values
#'
#' Among 100 variables or more, one wrong value adds too little to either distance
#' to be noticed. So each row's most extreme value is also checked, in SDs of its
#' variable. Its limit is meant to be passed by a tenth as many ordinary rows as the
#' other two. New rows of fewer variables get a similar check where long tails have
#' widened their limits. A robust fit, and a fit of moments or of a matrix,
#' does not make it.
#'
#' If the variables have long tails or rare categories, far values are ordinary, and
#' no limit can tell a wrong one from them. The printed result says so when a value
#' 7 SDs out would pass unnoticed.
#'
#' # Other models
#'
#' A rotation changes neither distance. For a sparse fit, Q is what regression on
#' the scores leaves. A robust fit has the squares of its own distances and
#' limits, by default at its own `level`; see [pca_robust()]. Imputed values lie
#' close to the components, which lowers the Q of their row.
#'
#' @param fit A centred fit of Pearson correlations or covariances, of any model
#'   that has loadings.
#' @param data Rows in any in-memory form that [predict.briskpca()] takes.
#' @param k `NULL` or a whole number of components. The default is all that a
#'   truncated fit kept, and otherwise those that reach its cutoff, or 80%.
#'   A rotated, sparse or robust fit uses all of its own.
#' @param level A number from 0.5 to below 1.
#' @param new `NULL` or a flag: whether the rows are new to the fit. By default
#'   they are, unless they give exactly the fit's scores or, where it holds none,
#'   its size and mean. Set it to `FALSE` for a part of the fitted rows.
#' @param threads `NULL` or a whole number, as in [pca_fit()].
#' @return A data frame of class `briskpca_outliers` with one row per input row:
#'   `t2`, `t2_limit`, `q`, `q_limit`, `outlier` (either limit is passed), and
#'   `t2_variable` and `q_variable`, the variables with the largest shares. The
#'   matrix columns `t2_share` and `q_share` hold every variable's share, and add
#'   up to 1 across a row. Where single values are checked, there are also
#'   `extreme`, `extreme_limit` and `extreme_variable`, and that limit counts
#'   towards `outlier`. Incomplete rows give NA unless the fit imputes. If the
#'   components span all the variables, Q and its limit are 0. `plot()` shows the
#'   rows against the limits of T-squared and Q.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' distances <- pca_outliers(fit, USArrests, k = 2)
#' subset(distances, outlier)
#' distances["Alaska", ]$q_share
#' plot(distances)
#' @export
pca_outliers <- function(fit, data, k = NULL, level = 0.99, new = NULL, threads = NULL) {
  fit <- open_model(fit)
  check_outlier_fit(fit)
  if (missing(data) || is.null(data)) abort_argument("data", "the rows to check", NULL)
  base <- fit$unrotated %||% fit
  level <- check_level(if (!is.null(base$limits) && missing(level)) robust_level(base) else level)
  used <- outlier_components(fit, k)
  table <- encode_rows(fit$encoder, data, "data")
  check_expansion(table, 2 * table$p, "The shares of the variables")
  new_outliers(judge_rows(fit, data, table, used, level, new, threads, shares = TRUE))
}

# The `distances` of the rows of `table`, which came from `data`, and their `bounds`.
judge_rows <- function(fit, data, table, used, level, new, threads = NULL, shares = FALSE) {
  base <- fit$unrotated %||% fit
  if (fit$settings$missing == "impute") {
    table <- table_of(completed_values(fit, table, imputer_of(fit), threads))
  }
  scores <- score_table(fit, table, "omit", threads = threads, used = 1L)[, 1L]
  delayedAssign("all_fitted", are_fitted_rows(fit, scores, data, table))
  new <- if (is.null(new)) !all_fitted else check_flag(new, "new")
  lacks_sds <- anyNA(base$sdev) && length(base$sdev) <= limits$order
  if (!new && lacks_sds && (is.null(fit$x) || all_fitted)) {
    base <- with_all_sds(spectral_model(fit, "An outlier limit"), data, threads)
  }
  # Rows are judged in units of the first SD, in which squares neither overflow nor vanish.
  unit <- base$sdev[1L]
  model <- distance_model(base, used, unit)
  distances <- run_core(cpp_distances, table, model, shares, threads = threads)
  if (length(used) == table$p) {
    distances$totals[, 2L] <- 0
    distances$q_share[] <- NA
  }
  distances$totals[is.na(scores), ] <- NA
  settings <- list(k = length(used), level = level, new = new)
  if (!is.null(base$limits)) {
    bounds <- robust_bounds(base, level)
  } else {
    normal <- normal_limits(base, length(used), level, function() fitted_residuals(fit, used))
    own <- if (!new && tryCatch(all_fitted, briskpca_error_no_scores = function(error) TRUE)) {
      totals <- distances$totals
      list(t2 = totals[, 1L], q = totals[, 2L], weights = known_weights(fit, data, table))
    } else {
      stored_distances(fit, used, unit)
    }
    bounds <- calibrated_limits(normal, own, fit, level, new)
    if (new) bounds <- held_out_limits(bounds, normal$new, base, length(used), level, threads)
    bounds$extreme <- value_limit(base, level, new) %||% bounds$extreme
    if (new) bounds <- widen_for_covariates(bounds, fit)
    settings$normal <- is.null(own)
    settings$caveat <- bounds$caveat
    settings$least_found <- least_found(model, bounds)
  }
  totals <- distances$totals
  outlier <- totals[, 1L] > bounds$t2 | totals[, 2L] > bounds$q
  if (!is.null(bounds$extreme)) outlier <- outlier | totals[, 3L] > bounds$extreme
  list(
    distances = distances, bounds = bounds, outlier = outlier, unit = unit,
    row_names = table$row_names, settings = settings
  )
}

outlier_components <- function(fit, k) {
  robust <- !is.null((fit$unrotated %||% fit)$limits)
  most <- if (robust) kept_count(fit$unrotated %||% fit) else sum(!is_null_component(fit))
  least <- if (has_axes(fit) && !robust) 1L else most
  seq_len(check_count(k %||% max(default_count(fit), least), "k", most, least))
}

# See measure_distances() in src/pca/distances.h.
distance_model <- function(fit, used, unit) {
  vectors <- fit$loadings[, used, drop = FALSE]
  pattern <- structure_matrix(fit)[, used, drop = FALSE] / unit
  whitening <- scale_columns(vectors, unit / if (has_axes(fit)) fit$sdev[used] else score_sd(fit))
  if (!has_axes(fit)) {
    inverse_root <- solve(chol(component_correlations(fit)))
    whitening <- whitening %*% inverse_root
    pattern <- pattern %*% inverse_root
    factors <- svd(whitening)
    vectors <- tcrossprod(factors$u, factors$v)
  }
  transform <- known_transform(fit)
  list(
    center = transform$center, scale = transform$scale * unit, whitening = whitening,
    pattern = pattern, directions = vectors, names = variable_names(fit),
    per_sd = per_column_sd(fit) * unit
  )
}

check_outlier_fit <- function(fit) {
  require_loadings(fit)
  require_scorer(fit)
  require_centered(fit, "An outlier limit")
  require_sample_size(fit, "An outlier limit")
  if (correlation_kind(fit) != "pearson") {
    abort_briskpca(
      "argument",
      c(
        "The limits need eigenvalues that are the variances of the scores, which a \\
       {correlation_kind(fit)} fit lacks.",
        i = "Look for outliers with {.code correlation = \"pearson\"}."
      )
    )
  }
}

# `scores` are those of `data` on the first component.
are_fitted_rows <- function(fit, scores, data, table) {
  agree <- function(a, b) max(abs(a - b), 0) <= same_data_tolerance * score_sd(fit)[1L]
  known <- !is.na(scores)
  if (!is.null(fit$x)) {
    own <- fit$x[!is.na(fit$x[, 1L]), 1L]
    given <- scores[known]
    return(length(given) == length(own) && (agree(given, own) || agree(sort(given), sort(own))))
  }
  if (fit$settings$source == "matrix") {
    return(FALSE)
  }
  weights <- known_weights(fit, data, table)[known]
  if (is.null(weights) && sum(known) == fit$n) {
    abort_briskpca("no_scores", c(
      "This fit holds no scores or weights, so it cannot tell whether these rows are its own.",
      i = "Set {.arg new} to {.code TRUE} or {.code FALSE}."
    ))
  }
  count <- if (identical(fit$settings$weight_type, "frequency")) sum(weights) else sum(weights != 0)
  isTRUE(all.equal(count, fit$n)) && agree(stats::weighted.mean(scores[known], weights), 0)
}

# The weights of the rows, if they are those of the fit; NULL if it cannot tell.
known_weights <- function(fit, data, table) {
  tryCatch(
    fitted_weights(fit, data, NULL, table) %||% rep(1, table$n),
    briskpca_error = function(error) NULL
  )
}

new_outliers <- function(judged) {
  distances <- judged$distances
  bounds <- judged$bounds
  variables <- colnames(distances$t2_share)
  t2 <- distances$totals[, 1L]
  q <- distances$totals[, 2L]
  result <- data.frame(
    t2 = t2,
    t2_limit = rep(bounds$t2, length(t2)),
    q = q * judged$unit^2,
    q_limit = rep(bounds$q * judged$unit^2, length(q)),
    outlier = judged$outlier,
    t2_variable = variables[max.col(distances$t2_share, "first")],
    q_variable = variables[max.col(distances$q_share, "first")]
  )
  if (!is.null(bounds$extreme)) {
    result$extreme <- distances$totals[, 3L]
    result$extreme_limit <- rep(bounds$extreme, length(q))
    result$extreme_variable <- variables[distances$totals[, 4L]]
  }
  if (!is.null(judged$row_names)) row.names(result) <- make.unique(paste(judged$row_names))
  result$t2_share <- distances$t2_share
  result$q_share <- distances$q_share
  structure(
    result,
    settings = judged$settings,
    format_version = format_version,
    class = c("briskpca_outliers", "data.frame")
  )
}

# NULL once selecting columns has dropped the settings.
outlier_heading <- function(outliers) {
  settings <- attr(outliers, "settings")
  if (is.null(settings)) {
    return(NULL)
  }
  check_format(attr(outliers, "format_version"))
  sprintf(
    "%s for %s rows, with %s",
    if (isTRUE(settings$normal)) {
      "Limits that assume normal data,"
    } else if (!is.null(settings$caveat)) {
      "Rough limits"
    } else {
      paste0(format(100 * settings$level), "% limits")
    },
    if (settings$new) "new" else "fitted",
    count_of(settings$k, "component")
  )
}

#' @export
print.briskpca_outliers <- function(x, digits = 3L, ...) {
  writeLines(as.character(outlier_heading(x)))
  shown <- as.data.frame(x)
  if ("outlier" %in% names(shown)) {
    shown[c("t2_share", "q_share")] <- NULL
  }
  print(shown, digits = digits, ...)
  settings <- attr(x, "settings")
  writeLines(strwrap(c(settings$caveat, blindness_note(settings$least_found))))
  invisible(x)
}
