#' Supplementary columns
#'
#' Columns named in `supplementary` take no part in the fit. Numeric ones and
#' dates are correlated with the components. Text, factors, logical values and
#' columns with value labels are groups: each gets its mean score, and can
#' colour [pca_plot_scores()]. Both use the fit's weights.
#'
#' A fit made with `retx = FALSE` holds nothing about groups: a group may be one
#' person, and the centres of the other groups would give theirs away. For the
#' same reason it has no correlations for a column with two values, or with fewer
#' than five rows that differ from its commonest value.
#'
#' @param fit A fit from [pca_fit()].
#' @return A list. `correlations` is a matrix with one row per numeric column.
#'   `centers` is a data frame with `variable`, `level`, `n` and one column per
#'   component; `n` counts as the fit's does. Either is `NULL` if there is no such column.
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

# A factor or a double vector, which may be of dates or times.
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
    return(as_groups(values))
  }
  if (inherits(values, c("Date", "POSIXct"))) {
    return(`attributes<-`(as.double(values), attributes_among(values, c("class", "tzone"))))
  }
  # A fit keeps the column, and data.table sorts one in place.
  rlang::duplicate(as.double(values))
}

# As factor(), without its passes over every value as text.
as_groups <- function(values) {
  if (!is.factor(values)) {
    # There are usually few groups, and a sample of the rows shows them all.
    sample <- seq.int(1, length(values), length.out = min(length(values), 1000L))
    levels <- sort(unique(values[sample]))
    codes <- match(values, levels)
    if (anyNA(codes) && !all(is.na(values[is.na(codes)]))) {
      return(factor(values))
    }
    attributes(codes) <- list(levels = as.character(levels), class = "factor")
    return(codes)
  }
  levels <- attr(values, "levels")
  used <- tabulate(values, length(levels)) > 0L & !is.na(levels)
  codes <- if (all(used)) as.integer(values) else match(seq_along(used), which(used))[values]
  attributes(codes) <- list(
    levels = levels[used], class = c(if (is.ordered(values)) "ordered", "factor")
  )
  codes
}

relate_supplementary <- function(columns, scores, options, retx, threads) {
  grouping <- vapply(columns, is.factor, NA)
  numbers <- columns[!grouping]
  if (!retx) {
    counted <- !is.na(scores[, 1L]) & (options$weights %||% 1) > 0
    numbers <- Filter(function(column) !marks_a_group(column[counted]), numbers)
  }
  list(
    columns = columns,
    relations = list(
      correlations = if (length(numbers) > 0L) {
        score_correlations(numbers, scores, options$weights, threads)
      },
      centers = if (retx && any(grouping)) {
        group_centers(columns[grouping], scores, options, threads)
      }
    )
  )
}

# The correlations of such a column amount to the centre of a group of rows.
marks_a_group <- function(values) {
  values <- values[!is.na(values)]
  counts <- tabulate(match(values, values))
  sum(counts > 0L) <= 2L || sum(counts) - max(counts) < 5L
}

score_correlations <- function(columns, scores, weights, threads) {
  for (name in names(columns)[vapply(columns, function(x) any(is.infinite(x)), NA)]) {
    row <- which(is.infinite(columns[[name]]))[1L]
    abort_failure(list(status = "infinite", columns = 1L, rows = row), list(names = name))
  }
  correlations <- run_core(cpp_correlations, scores, columns, weights, threads = threads)
  dimnames(correlations) <- list(names(columns), dimnames(scores)[[2L]])
  correlations
}

# One row for each level of each column.
group_centers <- function(columns, scores, options, threads) {
  weights <- options$weights
  size <- if (!is.null(weights) && options$weight_type == "frequency") "weight" else "n"
  do.call(rbind, unname(Map(columns, names(columns), f = function(groups, name) {
    found <- run_core(cpp_group_centers, scores, groups, weights, threads = threads)
    colnames(found$means) <- colnames(scores)
    about <- list(variable = rep(name, nlevels(groups)), level = levels(groups), n = found[[size]])
    list2DF(lapply(c(about, as.data.frame(found$means)), `[`, found$n > 0L))
  })))
}
