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
  a <- add_categories(a, b$encoder)
  b <- add_categories(b, a$encoder)
  order <- matching_order(a, b)
  encoder <- merge_encoders(a, b, order %||% seq_len(a$encoder$width))
  if (!is.null(order)) b <- select_moments(b, order, b$encoder)
  if (!identical(a$weight_type, b$weight_type)) {
    abort_briskpca("mismatch", c(
      "One summary has {a$weight_type %||% 'no'} weights, but another has \\
       {b$weight_type %||% 'no'} weights.",
      i = "Give every batch the same {.arg weight_type}, with weights of 1 where it has none."
    ))
  }
  sums <- run_core(cpp_merge_moments, moments_table(a), a$sums, b$sums)
  # The squared weights of a summary add up to its weight squared over its effective size.
  shares <- c(a$sums$weight, b$sums$weight) / sums$weight
  size <- 1 / sum((shares^2 / c(a$effective_n, b$effective_n))[which(shares > 0)])
  new_moments(sums, add_parts(a$gaps, b$gaps), a$seen + b$seen, a$weight_type, size, encoder)
}

# The position in `b` of each column of `a`, or NULL if they are in the same order.
matching_order <- function(a, b) {
  first <- a$encoder$columns
  second <- b$encoder$columns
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

# The summary with its columns in this `order`, where NA is a column of zeros.
select_moments <- function(moments, order, encoder) {
  zeroed <- function(x) replace(x, is.na(x), 0)
  by_column <- c("mean", "remainder", "spread")
  moments$sums[by_column] <- lapply(moments$sums[by_column], function(x) zeroed(x[order]))
  moments$sums$correlation <- zeroed(moments$sums$correlation[order, order, drop = FALSE])
  moments$gaps$cells <- stats::setNames(moments$gaps$cells[order], encoder$columns)
  moments$encoder <- encoder
  moments
}

# The summary with the categories that the `other` encoder has too, in that one's order and spelling
# if it has them all. None of its rows is in a new one.
add_categories <- function(moments, other) {
  encoder <- moments$encoder
  records <- encoder$records
  variables <- column_variables(encoder)
  positions <- split(seq_along(variables), variables)
  for (j in nominal_variables(encoder)) {
    theirs <- other$records[match(encoder$variables[j], other$variables)][[1L]]
    if (!is_nominal(theirs)) next
    own <- records[[j]]$levels
    all <- if (anyNA(match_words(own, theirs$levels))) c(own, theirs$levels) else theirs$levels
    records[[j]]$levels <- records[[j]]$parts <- all[!duplicated(tidy_words(all))]
    positions[[j]] <- positions[[j]][match_words(records[[j]]$levels, own)]
  }
  if (identical(records, encoder$records)) {
    return(moments)
  }
  missing <- moments$gaps$cells[match(seq_along(records), variables)]
  moments <- select_moments(moments, unlist(positions), new_encoder(encoder$variables, records))
  moments$gaps$cells[] <- missing[column_variables(moments$encoder)]
  moments
}

# `order` has the position in `b` of each column of `a`.
merge_encoders <- function(a, b, order) {
  encoder <- a$encoder
  if (identical(encoder, b$encoder)) {
    return(encoder)
  }
  variables <- column_variables(encoder)
  first <- records_by_column(encoder)
  second <- records_by_column(b$encoder)[order]
  # A table without rows need not know the levels of its factors.
  if (a$seen == 0) first <- second
  if (b$seen == 0) second <- first
  for (j in seq_along(first)) {
    sides <- merge_difference(first[[j]], second[[j]])
    if (!is.null(sides)) {
      abort_briskpca("mismatch", c(
        "Column {column_labels(encoder$columns, j)} has {sides[1]} in one summary, but \\
         {sides[2]} in another.",
        i = "Give it the same coding, unit and label in every batch, and summarise again."
      ))
    }
  }
  records <- Map(merge_records, first, second)[match(seq_len(max(variables)), variables)]
  # One summary may have as a matrix what the other has as its columns.
  records <- Map(records, encoder$records %||% list(NULL), f = function(record, own) {
    c(record[names(record) != "parts"], own[names(own) == "parts"])
  })
  new_encoder(encoder$variables, records, encoder$width)
}
