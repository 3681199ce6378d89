# Evaluates the terms of a formula, and puts them in a form that gives the same
# values for a row whatever rows come with it.

# Returns the `columns`, the `terms` to store, and which of those are `pooled`:
# dependent on other rows in a way that cannot be stored, as rank(x) is.
evaluate_terms <- function(terms, data, env) {
  columns <- term_values(terms, data, env, "data")
  calls <- which(!vapply(terms, is.name, NA))
  pooled <- character()
  for (j in calls) {
    term <- stats::makepredictcall(columns[[j]], terms[[j]])
    terms[[j]] <- freeze_constants(term, term_mask(term, data), env)
    if (is_pooled(terms[j], columns[[j]], data, env)) pooled <- c(pooled, names(terms)[j])
  }
  list(columns = columns, terms = terms, pooled = pooled)
}

term_values <- function(terms, data, env, name) {
  symbols <- vapply(terms, is.name, NA)
  positions <- match(names(terms), names(data))
  positions[!symbols] <- NA
  columns <- stats::setNames(vector("list", length(terms)), names(terms))
  found <- !is.na(positions)
  columns[found] <- .subset(data, positions[found])

  needed <- unique(unlist(lapply(terms[!found], free_variables)))
  check_unique_names(c(needed, names(terms)[found]), names(data))
  outside <- setdiff(needed, names(data))
  # A new row must never be completed from a variable that happens to exist.
  if (name == "data") outside <- Filter(function(v) !is_value(v, env), outside)
  if (length(outside) > 0L) abort_absent(outside, name)
  columns[!found] <- lapply(terms[!found], term_value, data, env)

  sizes <- vapply(columns, NROW, 1)
  uneven <- which(sizes != (nrow(data) %||% sizes[1L]))
  if (length(uneven) > 0L) {
    abort_briskpca("formula", c(
      "{columns_phrase(column_labels(names(terms), uneven), 'Term')} must have one value per row.",
      i = "Use columns of {.arg {name}}, and functions that keep their length."
    ))
  }
  columns
}

is_value <- function(name, env) {
  exists(name, env) && !is.function(get(name, env))
}

# As all.vars(), without the `b` of a$b or the names in pkg::f.
free_variables <- function(term) {
  if (is.name(term)) {
    return(setdiff(as.character(term), ""))
  }
  if (!is.call(term) || rlang::is_call(term, c("::", ":::", "function"))) {
    return(character())
  }
  arguments <- if (rlang::is_call(term, c("$", "@"))) as.list(term)[2L] else as.list(term)[-1L]
  unlist(lapply(arguments, free_variables))
}

term_value <- function(term, data, env) {
  if (rlang::is_call(term, ":")) {
    # A product of integers could overflow.
    factors <- lapply(as.list(term)[-1L], function(part) plain_values(term_value(part, data, env)))
    check_numeric(stats::setNames(factors, term_names(as.list(term)[-1L])), hint = FALSE)
    return(1 * factors[[1L]] * factors[[2L]])
  }
  explain_error(eval(term, term_mask(term, data), env), term)
}

explain_error <- function(value, expression) {
  withCallingHandlers(value, error = function(error) {
    abort_briskpca("formula", "Cannot compute {.code {deparse1(expression)}}.", parent = error)
  })
}

# The columns that an expression uses, with declared missing codes as NA.
term_mask <- function(term, data) {
  lapply(.subset(data, intersect(all.vars(term), names(data))), plain_values)
}

evaluate_in_data <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  explain_error(rlang::eval_tidy(quosure, term_mask(expression, data)), expression)
}

# Replaces each argument that is not a column, such as mean(x) or the breaks of
# cut(), by its value at the time of the fit.
freeze_constants <- function(term, mask, env) {
  if (rlang::is_call(term, c("$", "@", "[", "[[", "::", "function"))) {
    return(term)
  }
  for (i in seq_along(term)[-1L]) {
    if (!is.language(term[[i]]) || identical(term[[i]], rlang::missing_arg())) next
    value <- tryCatch(suppressWarnings(eval(term[[i]], mask, env)), error = function(error) NULL)
    if (is_constant(value, term[[i]], mask)) {
      term[[i]] <- value
    } else if (is.call(term[[i]])) {
      term[[i]] <- freeze_constants(term[[i]], mask, env)
    }
  }
  term
}

# Only short values qualify, so that no column of data is ever stored.
is_constant <- function(value, expression, mask) {
  rows <- if (length(mask) > 0L) NROW(mask[[1L]]) else 2L
  summarises <- rlang::is_call(expression, c("quantile", "range")) ||
    !any(all.vars(expression) %in% names(mask))
  is.atomic(value) &&
    length(value) >= 1L &&
    length(value) <= if (summarises) min(rows - 1L, 20L) else 1L
}

is_pooled <- function(term, column, data, env) {
  if (is.null(data) || !all(free_variables(term[[1L]]) %in% names(data))) {
    return(FALSE)
  }
  rows <- unique(round(seq(nrow(data), 2, length.out = min(7L, nrow(data) %/% 2L))))
  few <- lapply(.subset(data, intersect(all.vars(term[[1L]]), names(data))), take_rows, rows)
  alone <- tryCatch(suppressWarnings(term_value(term[[1L]], few, env)), error = function(error) {
    NULL
  })
  !isTRUE(all.equal(as.vector(alone), as.vector(take_rows(column, rows))))
}
