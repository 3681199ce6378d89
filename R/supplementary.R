#' Supplementary columns
#'
#' Columns named in `supplementary` take no part in the fit. Numeric ones and
#' dates are correlated with the components. Text, factors, logical values and
#' columns with value labels are groups: each gets its mean score, and can
#' colour [pca_plot_scores()]. Both use the fit's weights.
#'
#' A fit made with `retx = FALSE` leaves out groups of fewer than five rows,
#' whose centres would give away their scores.
#'
#' @param fit A fit from [pca_fit()].
#' @return A list. `correlations` is a matrix with one row per numeric column.
#'   `centers` is a data frame with `variable`, `level`, `n` and one column per
#'   component. Either is `NULL` if there is no such column.
#' @examples
#' fit <- pca_fit(iris, supplementary = c("Species", "Petal.Width"))
#' pca_supplementary(fit)
#' @export
pca_supplementary <- function(fit) {
  open_fit(fit)$supplementary %||% abort_briskpca("no_supplementary", c(
    "This fit has no supplementary columns.",
    i = "Name them in {.code pca_fit(supplementary = )}."
  ))
}

smallest_shared_group <- 5L

# A factor or a double vector.
as_supplementary <- function(column, name) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  if (!is.atomic(column) || !is.null(dim(column)) || is.complex(column)) {
    abort_briskpca("column_type", c(
      "Supplementary column {.var {name}} must hold one value per row.",
      i = "Split it into plain columns, or remove it."
    ))
  }
  values <- plain_values(column)
  codes <- attr(column, "labels", exact = TRUE)
  # A measurement may have labels for a few special codes only.
  if (!is.null(codes) && all(values %in% c(codes, NA))) {
    return(droplevels(factor(values, codes[!is.na(codes)], names(codes)[!is.na(codes)])))
  }
  if (is.factor(values) || is.character(values) || is.logical(values)) {
    return(factor(values))
  }
  as.double(values)
}

relate_supplementary <- function(columns, scores, weights, retx) {
  weights <- weights %||% rep(1, nrow(scores))
  weights[is.na(scores[, 1L])] <- 0
  grouping <- vapply(columns, is.factor, NA)
  relate <- function(columns, job) {
    do.call(rbind, Map(job, columns, names(columns), MoreArgs = list(scores, weights)))
  }
  centers <- relate(columns[grouping], group_centers)
  if (!is.null(centers)) {
    centers <- centers[retx | centers$n >= smallest_shared_group, ]
    rownames(centers) <- NULL
  }
  list(
    columns = columns,
    relations = list(
      correlations = relate(columns[!grouping], score_correlations),
      centers = centers
    )
  )
}

score_correlations <- function(column, name, scores, weights) {
  if (any(is.infinite(column))) {
    failure <- list(status = "infinite", columns = 1L, rows = which(is.infinite(column))[1L])
    abort_failure(failure, list(names = name))
  }
  weights[is.na(column)] <- 0
  stats::setNames(run_core(cpp_correlations, scores, column, weights), colnames(scores))
}

group_centers <- function(column, name, scores, weights) {
  weights[is.na(column)] <- 0
  n <- tabulate(column[weights > 0], nlevels(column))
  means <- run_core(cpp_group_means, scores, as.integer(column), nlevels(column), weights)
  colnames(means) <- colnames(scores)
  data.frame(variable = rep(name, length(n)), level = levels(column), n = n, means)[n > 0L, ]
}
