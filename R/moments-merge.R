#' @rdname pca_moments
#' @export
pca_merge <- function(...) {
  given <- list(...)
  present <- which(!vapply(given, is.null, NA))
  if (length(present) == 0L) {
    abort_briskpca("argument", c(
      "There is nothing to merge.",
      i = "Supply one or more summaries from {.fn pca_moments}."
    ))
  }
  total <- pairwise_total(merge_moments)
  for (i in present) total$add(open_moments(given[[i]], paste0("..", i)))
  total$value()
}

# Combines parts in order, in a balanced tree: rounding errors then grow with the
# logarithm of their number. `pending[[k]]` holds 2^(k - 1) parts, or is NULL.
pairwise_total <- function(combine) {
  pending <- list()
  list(
    add = function(part) {
      level <- 1L
      while (level <= length(pending) && !is.null(pending[[level]])) {
        part <- combine(pending[[level]], part)
        pending[level] <<- list(NULL)
        level <- level + 1L
      }
      pending[[level]] <<- part
    },
    value = function() Reduce(combine, rev(pending[lengths(pending) > 0L]))
  )
}

merge_moments <- function(a, b) {
  b <- reorder_moments(b, matching_order(a, b))
  blueprint <- merge_blueprints(a, b)
  if (!identical(a$weight_type, b$weight_type)) {
    abort_briskpca("mismatch", c(
      "One summary has {a$weight_type %||% 'no'} weights, but another has \\
       {b$weight_type %||% 'no'} weights.",
      i = "Give every batch the same {.arg weight_type}, with weights of 1 where it has none."
    ))
  }
  sums <- run_core(cpp_merge_moments, moments_table(a), a$sums, b$sums)
  new_moments(sums, add_parts(a$gaps, b$gaps), a$seen + b$seen, a$weight_type, blueprint)
}

# The position in `b` of each column of `a`, or NULL if they are in the same order.
matching_order <- function(a, b) {
  first <- a$blueprint$names
  second <- b$blueprint$names
  sizes <- c(length(a$sums$mean), length(b$sums$mean))
  if (identical(first, second) && sizes[1L] == sizes[2L]) {
    return(NULL)
  }
  if (is.null(first) || is.null(second)) {
    kinds <- paste(sizes, ifelse(c(is.null(first), is.null(second)), "unnamed", "named"))
    abort_briskpca("mismatch", c(
      "One summary has {kinds[1]} columns, but another has {kinds[2]} columns.",
      i = "Give the columns of every batch the same names."
    ))
  }
  check_unique_names(first, first)
  check_unique_names(second, second)
  odd <- c(setdiff(first, second), setdiff(second, first))
  if (length(odd) > 0L) {
    abort_briskpca("mismatch", c(
      "{columns_phrase(column_labels(odd, seq_along(odd)))} {cli::qty(length(odd))}{?is/are} in \\
       some summaries but not in others.",
      i = "Summarise the same columns everywhere. Names must match in case and spacing too."
    ))
  }
  match(first, second)
}

reorder_moments <- function(moments, order) {
  if (is.null(order)) {
    return(moments)
  }
  by_column <- c("mean", "remainder", "spread")
  moments$sums[by_column] <- lapply(moments$sums[by_column], `[`, order)
  moments$sums$correlation <- moments$sums$correlation[order, order, drop = FALSE]
  moments$gaps$cells <- moments$gaps$cells[order]
  moments
}

# The rank 2, or the duration 2, must mean the same in both. Declared missing codes may
# differ: each batch has applied its own, and new rows get those of all.
merge_blueprints <- function(a, b) {
  blueprint <- a$blueprint
  alike <- identical(blueprint$rules, b$blueprint$rules) &&
    (is.null(blueprint$rules) || identical(blueprint$variables, b$blueprint$variables))
  if (alike) {
    return(blueprint)
  }
  variables <- blueprint$variables %||% blueprint$names
  rules_of <- function(moments) {
    known <- moments$blueprint
    lapply(match(variables, known$variables), function(j) known$rules[j][[1L]])
  }
  first <- rules_of(a)
  second <- rules_of(b)
  # A table without rows need not know the levels of its factors.
  if (a$seen == 0) first <- second
  if (b$seen == 0) second <- first
  same <- function(x, y) identical(x$levels, y$levels) && identical(x$units, y$units)
  odd <- which(!mapply(same, first, second))
  if (length(odd) > 0L) {
    abort_briskpca("mismatch", c(
      "The summaries code {columns_phrase(column_labels(variables, odd), 'column')} differently.",
      i = "Give an ordered factor the same levels, and a duration the same units, in every batch."
    ))
  }
  blueprint$variables <- variables
  blueprint$rules <- Map(add_codes, first, lapply(second, `[[`, "missing_codes"))
  blueprint
}
