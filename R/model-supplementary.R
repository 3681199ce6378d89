#' Supplementary columns
#'
#' A column such as an outcome, a site or an age group can help to read the components
#' without helping to make them. Name such columns in the `supplementary` argument of the
#' fit, and `pca_supplementary()` shows how they relate to the scores.
#'
#' Numbers and dates are correlated with each component. Text, factors, logical values
#' and columns with value labels are taken as groups. Each group gets its mean score, and
#' can colour [pca_plot_scores()]. Both summaries use the fit's weights.
#'
#' A fit made with `retx = FALSE` holds nothing about groups: a group may be one
#' person, and the centres of the other groups would give theirs away. For the
#' same reason it has no correlations for a column with two values, or with fewer
#' than five rows that differ from its commonest value.
#'
#' @param fit A fit from any fitting function, or from [pca_rotate()].
#' @return A list. `correlations` is a matrix with one row per numeric column.
#'   `centers` is a data frame with `variable`, `level`, `n` and one column per
#'   component; `n` counts as the fit's does. Either is `NULL` if there is no such column.
#' @examples
#' fit <- pca_fit(iris, supplementary = c("Species", "Petal.Width"))
#' pca_supplementary(fit)
#' @export
pca_supplementary <- function(fit) {
  open_model(fit)$supplementary %||% abort_briskpca("no_supplementary", c(
    "This fit has no supplementary columns.",
    i = "Name them in {.code pca_fit(supplementary = )}."
  ))
}

# A factor or a double vector, which may be of dates or times, with the column's label.
as_supplementary <- function(column, name) {
  structure(supplementary_values(column, name), label = attr(column, "label", exact = TRUE))
}

column_label <- function(column, name) {
  label <- attr(column, "label", exact = TRUE)
  if (rlang::is_string(label) && nzchar(label)) label else name
}

supplementary_values <- function(column, name) {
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
  # factor() would turn every value of a factor into text first.
  if (!is.factor(values)) {
    return(factor(values))
  }
  used <- which(tabulate(values, nlevels(values)) > 0L & !is.na(levels(values)))
  codes <- match(seq_len(nlevels(values)), used)[values]
  class <- c(if (is.ordered(values)) "ordered", "factor")
  structure(codes, levels = levels(values)[used], class = class)
}

relate_supplementary <- function(fit, table, scores, retx, threads = NULL) {
  columns <- table$supplementary
  if (is.null(columns)) {
    return(NULL)
  }
  grouping <- vapply(columns, is.factor, NA)
  numbers <- columns[!grouping]
  if (!retx) {
    counted <- !is.na(scores[, 1L]) & (table$weights %||% 1) > 0
    numbers <- Filter(function(column) !marks_a_group(column[counted]), numbers)
  }
  size <- if (identical(fit$settings$weight_type, "frequency")) "weight" else "n"
  list(
    correlations = if (length(numbers) > 0L) {
      score_correlations(numbers, scores, table$weights, threads)
    },
    centers = if (retx && any(grouping)) {
      group_centers(columns[grouping], scores, table$weights, size, threads)
    }
  )
}

# The correlations of such a column amount to the centre of a group of rows.
marks_a_group <- function(values) {
  length(unique(values[!is.na(values)])) <= 2L || marks_few_rows(values)
}

# Whether under five rows differ from the commonest value.
marks_few_rows <- function(values) {
  values <- values[!is.na(values)]
  length(values) - max(tabulate(match(values, values))) < 5L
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
group_centers <- function(columns, scores, weights, size, threads) {
  do.call(rbind, unname(Map(columns, names(columns), f = function(groups, name) {
    found <- run_core(cpp_group_centers, scores, groups, weights, threads = threads)
    colnames(found$means) <- colnames(scores)
    about <- list(variable = rep(name, nlevels(groups)), level = levels(groups), n = found[[size]])
    list2DF(lapply(c(about, as.data.frame(found$means)), `[`, found$n > 0L))
  })))
}

# Without the rows, correlations follow from those of the `base` model as if no value were missing.
mapped_supplementary <- function(base, map) {
  used <- seq_len(nrow(map))
  covariance <- base$details$score_covariance[used, used, drop = FALSE]
  sds <- if (is.null(covariance)) score_sd(base)[used] else sqrt(diag(covariance))
  unit <- map * sds
  inner <- if (is.null(covariance)) unit else stats::cov2cor(covariance) %*% unit
  found <- base$supplementary
  if (!is.null(found$correlations)) {
    known <- found$correlations[, used, drop = FALSE]
    known[, is_null_component(base)[used]] <- 0
    found$correlations <- scale_columns(known %*% unit, 1 / sqrt(colSums(unit * inner)))
  }
  if (!is.null(found$centers)) {
    found$centers <- cbind(found$centers[1:3], as.matrix(found$centers[3L + used]) %*% map)
  }
  found
}
