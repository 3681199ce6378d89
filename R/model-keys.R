# Keys say which items make up each scale. They are a matrix with one row per item and one column
# per scale: 1 for an item of the scale, -1 for a reversed one, and otherwise 0.

# A component on which no item loads most gives no scale.
keys_from_loadings <- function(loadings) {
  keys <- ifelse(loadings < 0, -1, 1) * (col(loadings) == max.col(abs(loadings), "first"))
  keys[, colSums(keys != 0) > 0L, drop = FALSE]
}

read_keys <- function(keys, variables) {
  is_items <- function(items) is.character(items) && length(items) > 0L && !anyNA(items)
  named <- is.list(keys) && length(keys) > 0L && rlang::is_dictionaryish(keys)
  if (!named || !all(vapply(keys, is_items, NA))) {
    abort_argument("keys", "a list of item names, with a name of its own for each scale", keys)
  }
  columns <- lapply(keys, function(items) {
    found <- signed_variables(items, variables)
    repeated <- found$names[anyDuplicated(found$names)]
    if (length(repeated) > 0L) {
      abort_briskpca("argument", c(
        "{.var {repeated}} stands twice in one scale of {.arg keys}.",
        i = "List each item of a scale once."
      ))
    }
    replace(numeric(length(variables)), match(found$names, variables), found$signs)
  })
  do.call(cbind, columns)
}

# What scores new rows: the `encoder` and `keys`, the `offsets` that turn each encoded column into
# answers, and the lowest and highest answers of each scale as `ranges`.
keyed_scoring <- function(fit, rows, keys, range) {
  records <- records_by_column(fit$encoder)
  offsets <- vapply(records, function(record) level_offset(record$levels), 1)
  used <- replace(numeric(rows$table$n), rows$used, 1)
  bounds <- run_core(cpp_ranges, rows$table, overlay(rows$options, list(weights = used)))
  counts <- lengths(field_of(records, "levels"))
  bounds[counts > 0L, ] <- cbind(1, counts)[counts > 0L, ]
  ranges <- apply(keys != 0, 2L, function(own) base::range(bounds[own, ] + offsets[own]))
  if (!is.null(range)) ranges[] <- check_range(range, base::range(ranges))
  list(
    encoder = fit$encoder, keys = keys, offsets = offsets, ranges = ranges,
    min_observed = fit$spec$arguments$min_observed %||% 0.5
  )
}

level_offset <- function(levels) {
  first <- strtoi(levels[1L], 10L)
  consecutive <- isTRUE(!is.na(first)) && all(levels == first + seq_along(levels) - 1L)
  if (consecutive) first - 1 else 0
}

check_range <- function(range, observed) {
  if (!is.numeric(range) || length(range) != 2L || !all(is.finite(range))) {
    abort_argument("range", "NULL, or the lowest and highest possible answers", range)
  }
  if (range[1L] > observed[1L] || range[2L] < observed[2L]) {
    abort_briskpca("argument", c(
      "The answers run from {observed[1]} to {observed[2]}, beyond {.arg range}.",
      i = "Widen it, or treat the other values as missing."
    ))
  }
  range
}

keyed_means <- function(scoring, table, min_observed) {
  values <- unname(dense_values(table))
  means <- lapply(seq_len(ncol(scoring$keys)), function(s) {
    own <- which(scoring$keys[, s] != 0)
    key <- scoring$keys[own, s]
    shifts <- key * scoring$offsets[own] + (key < 0) * sum(scoring$ranges[, s])
    keyed <- t(values[, own, drop = FALSE]) * key + shifts
    answered <- colMeans(!is.na(keyed))
    replace(colMeans(keyed, na.rm = TRUE), answered < min_observed | answered == 0, NA)
  })
  names <- list(table$row_names, colnames(scoring$keys))
  matrix(unlist(means), table$n, length(means), dimnames = names)
}

#' @rdname pca_scales
#' @param object The result of `pca_scales()`.
#' @param newdata `NULL` for the fitted rows, or new rows in memory, as for
#'   [predict.briskpca()].
#' @param min_observed `NULL` or a number from 0 to 1. A person who answered a smaller
#'   share of a scale's items gets NA for it. The default is the fit's, or 0.5.
#' @param ... Must be empty.
#' @export
predict.briskpca_scales <- function(object, newdata = NULL, min_observed = NULL, ...) {
  check_no_dots(...)
  scoring <- open_saved(object, "object", "briskpca_scales")$scoring
  if (is.null(newdata)) {
    if (!is.null(min_observed)) {
      abort_argument("min_observed", "NULL when there is no `newdata`", min_observed)
    }
    return(fit_scores(object))
  }
  least <- check_threshold(min_observed %||% scoring$min_observed, "min_observed")
  keyed_means(scoring, encode_rows(scoring$encoder, newdata), least)
}
