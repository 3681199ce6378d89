#' Cut a component into quintiles
#'
#' Divides the rows of a fit into groups of equal weight along one component, as for
#' the quintiles of a wealth index. The breaks are stored, so that a later survey
#' can be placed on the same scale.
#'
#' Rows with the same score stay in one group, so the groups are only as equal as
#' ties allow. Each break lies midway between the scores on either side of it.
#'
#' @param fit A fit with scores, from any fitting function or from [pca_rotate()].
#' @param groups A whole number from 2 to 1,000.
#' @param component A whole number or a string: the component to cut.
#' @param weights `NULL` for the weights of the fit, or a numeric vector with one
#'   weight per row. For quintiles of people, multiply each household's weight by
#'   its size.
#' @param object The result of `pca_quantiles()`.
#' @param newdata Rows in any in-memory form that [predict.briskpca()] takes.
#' @param ... For `predict()`, arguments of [predict.briskpca()] such as `missing`.
#' @return A list of class `briskpca_quantiles`, with the `breaks` between the groups,
#'   each row's `group` as an integer from 1 for the lowest scores, and each group's
#'   `share` of the weight. `predict()` gives the groups of new rows.
#' @examples
#' quintiles <- pca_quantiles(pca_fit(USArrests, scale. = TRUE))
#' quintiles
#' predict(quintiles, USArrests[1:3, ])
#' @export
pca_quantiles <- function(fit, groups = 5, component = 1, weights = NULL) {
  fit <- open_model(fit)
  groups <- check_count(groups, "groups", 1000L, 2L)
  component <- check_components(component, fit, count = 1L)
  scores <- fit_scores(fit)[, component]
  if (!is.null(weights)) weights <- check_weights(weights, list(n = length(scores)))
  weights <- weights %||% fit$rows$weights %||% rep(1, length(scores))
  rows <- order(replace(scores, weights == 0, NA), na.last = NA)
  if (length(rows) == 0L) refuse_unscored()
  sorted <- unname(scores[rows])

  # Equal rows may differ in the last bits of their scores.
  ends <- c(which(diff(sorted) > 1e-9 * score_sd(fit)[component]), length(sorted))
  reached <- cummax(cumsum(weights[rows])[ends] / sum(weights[rows]))
  last <- ends[findInterval(seq_len(groups - 1L) / groups - 1e-12, reached) + 1L]
  breaks <- (sorted[last] + c(sorted, Inf)[last + 1L]) / 2
  group <- stats::setNames(findInterval(scores, breaks) + 1L, names(scores))
  share <- c(tapply(weights[rows], factor(group[rows], seq_len(groups)), sum, default = 0))
  if (any(share == 0)) {
    warn_briskpca("tied_quantiles", c(
      "So many scores are tied that {sum(share == 0)} of the {groups} groups {?is/are} empty.",
      i = "Use fewer groups, or more variables."
    ))
  }
  structure(
    list(
      breaks = breaks, group = group, share = unname(share) / sum(share),
      component = component_names(fit)[component],
      fit = sealed(replace(fit, c("x", "rows"), list(NULL))), format_version = format_version
    ),
    class = "briskpca_quantiles"
  )
}

#' @rdname pca_quantiles
#' @export
predict.briskpca_quantiles <- function(object, newdata = NULL, ...) {
  quantiles <- open_saved(object, "object", "briskpca_quantiles")
  if (is.null(newdata)) {
    return(quantiles$group)
  }
  if (is_remote(newdata)) abort_argument("newdata", "rows in memory", newdata)
  scores <- predict(quantiles$fit, newdata, ...)[, quantiles$component, drop = FALSE]
  stats::setNames(findInterval(scores, quantiles$breaks) + 1L, rownames(scores))
}

#' @export
print.briskpca_quantiles <- function(x, digits = 4L, ...) {
  quantiles <- open_saved(x, "x", "briskpca_quantiles")
  writeLines(c(paste(count_of(length(x$share), "group"), "along", quantiles$component), ""))
  table <- data.frame(
    group = seq_along(x$share), from = c(-Inf, x$breaks), to = c(x$breaks, Inf),
    rows = tabulate(x$group, length(x$share)), weight = format_percent(x$share)
  )
  print(table, digits = digits, row.names = FALSE)
  invisible(x)
}
