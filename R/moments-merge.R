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
  written <- as.list(substitute(list(...)))[-1L]
  names <- vapply(written, function(x) if (is.name(x)) as.character(x) else "", "")
  names <- ifelse(nzchar(rlang::names2(given)), rlang::names2(given), names)
  names <- paste0(ifelse(nzchar(names), "", "summary "), column_labels(names, seq_along(names)))
  for (i in present) {
    part <- open_moments(given[[i]], paste0("..", i))
    part$min_cell <- NULL
    total$add(structure(part, class = "briskpca_moments", parts = names[i]))
  }
  structure(total$value(), parts = NULL)
}

# What a message calls the first or second `side` of a merge.
part_name <- function(moments, side) {
  parts <- attr(moments, "parts")
  if (is.null(parts)) c("one summary", "another")[side] else enumerate(parts, 4L)
}

abort_mismatch <- function(a, b, subject, sides, remedy) {
  abort_briskpca("mismatch", c(
    "{subject} {sides[1]} in {part_name(a, 1L)}, but {sides[2]} in {part_name(b, 2L)}.",
    i = remedy
  ))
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
  paired <- !is.null(a$pairs) || !is.null(b$pairs)
  if (paired) {
    a <- add_absent_columns(as_pairwise(a), b)
    b <- add_absent_columns(as_pairwise(b), a)
  }
  order <- matching_order(a, b)
  encoder <- merge_encoders(a, b, order %||% seq_len(a$encoder$width))
  if (!is.null(order)) b <- select_moments(b, order, b$encoder)
  if (!identical(a$weight_type, b$weight_type)) {
    abort_mismatch(
      a, b, "There are", paste(c(a$weight_type %||% "no", b$weight_type %||% "no"), "weights"),
      "Give every batch the same {.arg weight_type}, with weights of 1 where it has none."
    )
  }
  sums <- if (paired) {
    add_parts(a$sums, b$sums)
  } else {
    run_core(cpp_merge_moments, moments_table(a), a$sums, b$sums)
  }
  # The squared weights of a summary add up to its weight squared over its effective size.
  shares <- c(a$sums$weight, b$sums$weight) / sums$weight
  size <- 1 / sum((shares^2 / c(a$effective_n, b$effective_n))[which(shares > 0)])
  gaps <- add_parts(a$gaps, b$gaps)
  both <- new_moments(sums, gaps, a$seen + b$seen, a$weight_type, size, encoder)
  both$pairs <- if (paired) merge_pairs(a$pairs, b$pairs)
  both$cells <- merge_cells(a, b)
  structure(both, parts = c(attr(a, "parts"), attr(b, "parts")))
}

# The position in `b` of each column of `a`, or NULL if they are in the same order.
matching_order <- function(a, b) {
  first <- a$encoder$columns
  second <- b$encoder$columns
  sizes <- c(length(a$gaps$cells), length(b$gaps$cells))
  if (identical(first, second) && sizes[1L] == sizes[2L]) {
    return(NULL)
  }
  if (is.null(first) || is.null(second)) {
    kinds <- paste(sizes, ifelse(c(is.null(first), is.null(second)), "unnamed", "named"))
    remedy <- "Give the columns of every batch the same names."
    abort_mismatch(a, b, "There are", paste(kinds, "columns"), remedy)
  }
  check_unique_names(first, first)
  check_unique_names(second, second)
  only <- list(setdiff(first, second), setdiff(second, first))
  side <- match(TRUE, lengths(only) > 0L)
  if (!is.na(side)) {
    odd <- only[[side]]
    subject <- columns_phrase(column_labels(odd, seq_along(odd)))
    abort_mismatch(
      a, b, paste(subject, if (length(odd) > 1L) "are" else "is"),
      c("present", "absent")[c(side, 3L - side)],
      "Names must match in case and spacing too. If a site lacks a column, summarise with \\
       {.code missing = \"pairwise\"}."
    )
  }
  match(first, second)
}

# The summary with its columns in this `order`, where NA is a column of zeros.
select_moments <- function(moments, order, encoder) {
  zeroed <- function(x) replace(x, is.na(x), 0)
  chosen <- function(x) zeroed(if (is.matrix(x)) x[order, order, drop = FALSE] else x[order])
  if (is.null(moments$pairs)) {
    moments$sums[column_sums] <- lapply(moments$sums[column_sums], chosen)
  } else {
    moments$pairs <- lapply(moments$pairs, chosen)
  }
  if (!is.null(moments$cells$exceptions)) {
    names <- filled_names(encoder$columns, encoder$width)
    moments$cells$exceptions <- stats::setNames(as.integer(chosen(moments$cells$exceptions)), names)
  }
  moments$gaps$cells <- stats::setNames(moments$gaps$cells[order], encoder$columns)
  moments$encoder <- encoder
  moments
}

# The summary with the categories that the `other` encoder has too, in that one's order and spelling
# if it has them all. None of its rows is in a new one.
add_categories <- function(moments, other) {
  encoder <- moments$encoder
  if (!has_categories(moments)) {
    return(moments)
  }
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
  if (identical(encoder, b$encoder) && !anyNA(field_of(encoder$records, "term"))) {
    return(encoder)
  }
  variables <- column_variables(encoder)
  first <- records_by_column(encoder)
  second <- records_by_column(b$encoder)[order]
  # A column without values need not know its levels.
  unseen <- function(moments) moments$gaps$cells == moments$seen
  first[unseen(a)] <- second[unseen(a)]
  second[unseen(b)[order]] <- first[unseen(b)[order]]
  for (j in seq_along(first)) {
    sides <- merge_difference(first[[j]], second[[j]])
    if (!is.null(sides)) {
      abort_mismatch(
        a, b, paste("Column", column_labels(encoder$columns, j), "has"), sides,
        "Give it the same coding, unit, label and constants in every batch, and summarise again."
      )
    }
  }
  records <- Map(merge_records, first, second)[match(seq_len(max(variables)), variables)]
  # One summary may have as a matrix what the other has as its columns.
  records <- Map(records, encoder$records %||% list(NULL), f = function(record, own) {
    c(record[names(record) != "parts"], own[names(own) == "parts"])
  })
  new_encoder(encoder$variables, records, encoder$width)
}
