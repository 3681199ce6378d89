#' Robust PCA
#'
#' Finds the components of the bulk of the rows, and says how far each row lies from
#' them. Use it when there may be enough outliers to pull ordinary components
#' towards themselves. It also works with more columns than rows.
#'
#' The method is ROBPCA. The least outlying rows, judged in 256 directions, give a
#' first subspace, which is then fitted again to all the rows that are close to it.
#' The axes within it are those of the reweighted minimum covariance determinant
#' estimate. Random choices come from a private generator, so fits repeat and R's
#' random numbers are left alone. The method works on a dense copy of the data; see
#' [pca_limits].
#'
#' If a share of about `coverage` or more give an item the same answer, the rest
#' can look like contamination. The item then gets little or no loading, and a
#' message says so.
#'
#' # Outliers
#'
#' A row's *score distance* is its Mahalanobis distance within the subspace, and
#' its *orthogonal distance* is its distance from the subspace. A row is an
#' outlier if either passes its limit, so the default `level` is meant to flag 5% of
#' clean normal rows. In simulations it flagged 1 to 6%, and the fewest in wide data.
#' The limits assume that the clean rows are normal, so more of skewed or discrete
#' ones are flagged.
#'
#' The limits allow for the sample size. A fit lies closer to its own rows than to new
#' ones, so in small or wide data the orthogonal limit comes from cross-validation.
#'
#' | `type` | Score distance | Orthogonal distance |
#' |---|---|---|
#' | Regular | Within the limit | Within the limit |
#' | Good leverage | Beyond | Within |
#' | Orthogonal outlier | Within | Beyond |
#' | Bad leverage | Beyond | Beyond |
#'
#' @inheritParams pca_kernel
#' @param x A numeric matrix, a data frame or a sparse `Matrix`, with one row
#'   per observation.
#' @param rank. `NULL` or a whole number up to 50: the number of components. The
#'   default takes the fewest, up to 10, that hold 80% of the variance of the
#'   least outlying rows.
#' @param coverage A number from 0.5 to 1: the share of rows assumed to be clean.
#' @param scale. A flag, or a numeric vector with one value per column. `TRUE`
#'   divides by the MAD. Where that is zero, as when most people give an item the
#'   same answer, it divides by 1.25 times the mean absolute deviation.
#' @param level A number from 0.5 to below 1: the probability that a clean normal
#'   row stays within each limit.
#' @param retx A flag: whether to return scores and distances. If `FALSE`, the
#'   fit holds nothing about single rows.
#' @return `pca_robust()` gives a list of class `briskpca_robust`, with the fields
#'   in [briskpca-fit], the two `limits`, and `distances`: a data frame with
#'   each row's `score` and `orthogonal` distance, `outlier` and `type`. The total
#'   variance is that of the components plus the residual variance of the rows
#'   close to the subspace. `predict(type = "distances")` gives such a data
#'   frame for new rows.
#' @seealso [pca_plot_outlier_map()]
#' @examples
#' fit <- pca_robust(USArrests, rank. = 2, scale. = TRUE)
#' fit
#' subset(fit$distances, outlier)
#' predict(fit, c(Murder = 2, Assault = 330, UrbanPop = 60, Rape = 10), type = "distances")
#' @export
pca_robust <- function(x, ...) UseMethod("pca_robust")

#' @rdname pca_robust
#' @export
pca_robust.default <- function(x, rank. = NULL, coverage = 0.75, scale. = FALSE, level = 0.975,
                               retx = TRUE, missing = "omit", supplementary = NULL,
                               threads = NULL, ...,
                               na_codes = NULL, levels = NULL, screen = TRUE) {
  if ("adjust" %in% ...names()) {
    abort_briskpca("unsupported", c(
      "Least squares would be bent by the outliers that a robust fit is meant to find.",
      i = "Use {.fn pca_fit} with {.arg adjust}, and then {.fn pca_outliers}."
    ))
  }
  check_no_dots(...)
  if (!is_number(coverage) || coverage < 0.5 || coverage > 1) {
    abort_argument("coverage", "a number from 0.5 to 1", coverage)
  }
  check_level(level)
  check_flag(retx, "retx")
  table <- unweighted_table(x, table_reading())
  options <- fit_options(
    table, TRUE, scale.,
    rank = check_count(rank. %||% 10L, "rank.", limits$robust_rank),
    cutoff = if (is.null(rank.)) 0.8,
    missing = check_choice(missing, "missing", c("omit", "fail"))
  )
  check_dense_size(
    table$n, table$p, "The copy that robust PCA makes",
    "Fit a sample of the rows, and score the rest with {.fn predict}."
  )
  core <- run_core(
    cpp_robust_fit, table, options, coverage,
    threads = threads, messages = robust_failures
  )
  report_missing(core, table, missing)
  uniform <- core$uniform_columns
  held_out <- core$held_out
  core$uniform_columns <- core$held_out <- options$cutoff <- NULL
  spec <- new_spec("robust", table)
  fit <- fitted_model(core, table, spec, options, threads = threads)
  report_fewer(fit, rank., "the least outlying rows span no more")
  report_idle_columns(fit, uniform)

  orthogonal <- orthogonal_distances(fit, table, threads)
  judged <- if (all(is.na(held_out))) orthogonal else held_out
  fit$details$orthogonal <- cpp_orthogonal_location(judged[!is.na(judged)])
  fit$limits <- robust_limits(fit, level)
  if (retx) fit$distances <- distance_table(fit, fit$x, orthogonal)
  fit
}

# Format 1 did not store the level, and took the score limit from chi-squared.
robust_level <- function(fit) {
  fit$spec$arguments$level %||% stats::pchisq(fit$limits[["score"]]^2, kept_count(fit))
}

# What the MAD and the reweighted MCD are worth, as shares of the rows. The first is its efficiency
# for normal data, and the second was checked by simulation.
mad_efficiency <- 0.37
mcd_efficiency <- 0.4

# The limits of a row that had no part in the fit: a new row, or one that the fit set aside.
robust_limits <- function(fit, level) {
  k <- kept_count(fit)
  m <- max(mcd_efficiency * fit$n, k + 2)
  location <- fit$details$orthogonal %||% refuse_old_format("the limits at other levels")
  c(
    score = sqrt(k * (m^2 - 1) / (m * (m - k)) * stats::qf(level, k, m - k)),
    orthogonal = orthogonal_limit(location, fit$n, level)
  )
}

# Orthogonal distances to the power 2/3 are close to normal, with the centre and spread in
# `location`. If most of the `n` rows lie in the subspace, any row outside it is an outlier.
orthogonal_limit <- function(location, n, level) {
  root <- location[1L] + stats::qt(level, mad_efficiency * n) * location[2L]
  if (location[1L] > 0) root^1.5 else 0
}

#' @rdname pca_robust
#' @export
pca_robust.formula <- function(formula, data = NULL, subset = NULL, ...,
                               supplementary = NULL, na_codes = NULL, levels = NULL,
                               screen = TRUE) {
  table <- unweighted_formula_table(formula, data, rlang::enquo(subset), table_reading())
  pca_robust.default(table, ...)
}

# An item on which the bulk agrees drops out, and makes outliers of all who differ.
report_idle_columns <- function(fit, uniform) {
  idle <- sort(union(which(rowSums(fit$loadings != 0) == 0L), uniform))
  if (length(idle) > 0L) {
    subject <- columns_phrase(column_labels(rownames(fit$loadings), idle))
    inform_briskpca("idle_columns", c(
      "{subject} {cli::qty(length(idle))}{?is/are} constant in the bulk of the rows,
      so any other value can count as outlying.",
      i = "If those values are ordinary, raise {.arg coverage}."
    ))
  }
}

orthogonal_distances <- function(fit, table, threads) {
  # In units of the first SD, squares neither overflow nor vanish.
  unit <- fit$sdev[[1L]]
  transform <- fit_transform(fit)
  transform$scale <- transform$scale * unit
  unit * run_core(cpp_orthogonal_distances, table, transform, fit$loadings, threads = threads)
}

outlier_types <- c("Regular", "Good leverage", "Orthogonal outlier", "Bad leverage")

distance_table <- function(fit, scores, orthogonal) {
  score <- unname(sqrt(rowSums(scale_columns(scores, 1 / fit$sdev)^2)))
  code <- 1L + (score > fit$limits[["score"]]) + 2L * (orthogonal > fit$limits[["orthogonal"]])
  names <- rownames(scores)
  data.frame(
    score = score, orthogonal = orthogonal, outlier = code > 1L,
    type = structure(code, levels = outlier_types, class = "factor"),
    row.names = if (!anyDuplicated(names) && !anyNA(names)) names
  )
}

describe_robust <- function(fit) {
  counts <- table(fit$distances$type)[-1L]
  list(
    title = "Robust PCA (ROBPCA)",
    facts = paste(count_of(fit$cover, "row"), "assumed clean"),
    notes = if (sum(counts) > 0L) {
      kinds <- sprintf("%s (%s)", tolower(names(counts)), format_count(c(counts)))[counts > 0L]
      sprintf("%s flagged: %s.", count_of(sum(counts), "row"), enumerate(kinds))
    }
  )
}

robust_failures <- list(
  too_few_for_robust = c(
    "Robust PCA needs at least four complete rows.",
    i = "Use {.fn pca_fit}."
  ),
  identical_rows = c(
    "Most rows are identical, so the bulk of the data has no components.",
    i = "Raise {.arg coverage}, or remove the repeated rows."
  ),
  too_far = c(
    "{subject} {cli::qty(count)}{?has/have} values over 1e100 robust SDs from the median.",
    i = "Set them to NA."
  ),
  unresolved_robust = c(
    "The smallest component is lost in rounding.",
    i = "Lower {.arg rank.}, or use {.code scale. = TRUE}."
  )
)
