# Evaluates the terms of a formula, and puts them in a form that gives the same
# values for a row whatever rows come with it.

# Returns the `columns`, the `terms` to store, and which of those are `pooled`:
# dependent on other rows in a way that cannot be stored, as rank(x) is.
evaluate_terms <- function(terms, data, env) {
  columns <- term_values(terms, data, env, "data")
  calls <- cpp_computed_terms(terms)
  pooled <- character()
  if (length(calls) > 0L) mask <- column_mask(variables_in(terms[calls]), data, env)
  for (j in calls) {
    if (is_elementwise(terms[[j]], mask)) next
    term <- stats::makepredictcall(columns[[j]], terms[[j]])
    terms[[j]] <- freeze_constants(term, own_columns(term, mask), env)
    if (is_pooled(terms[[j]], columns[[j]], mask)) pooled <- c(pooled, names(terms)[j])
  }
  list(columns = columns, terms = terms, pooled = pooled)
}

term_values <- function(terms, data, env, name) {
  variables <- attr(data, "names")
  positions <- match(names(terms), variables)
  positions[cpp_computed_terms(terms)] <- NA
  found <- !is.na(positions)
  check_unique_names(names(terms)[found], variables)
  columns <- .subset(data %||% list(), positions)
  names(columns) <- names(terms)
  if (!all(found)) columns[!found] <- compute_terms(terms[!found], data, env, name)
  columns
}

compute_terms <- function(terms, data, env, name) {
  variables <- attr(data, "names")
  needed <- variables_in(terms)
  mask <- column_mask(needed, data, env)
  if (!all(needed %in% variables)) {
    needed <- unlist(lapply(terms, free_variables))
    outside <- setdiff(needed, variables)
    # A new row must never be completed from a variable that happens to exist.
    if (name == "data") outside <- Filter(function(v) !is_value(v, env), outside)
    if (length(outside) > 0L) abort_absent(outside, name)
  }
  check_unique_names(needed, variables)
  columns <- lapply(terms, term_value, mask)

  sizes <- vapply(columns, NROW, 1)
  uneven <- which(sizes != if (is.null(data)) sizes[1L] else .row_names_info(data, 2L))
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

term_value <- function(term, mask) {
  parts <- product_factors(term)
  if (length(parts) == 1L) {
    return(explain_error(eval(term, mask), term))
  }
  factors <- lapply(parts, function(part) plain_values(term_value(part, mask)))
  check_numeric(stats::setNames(factors, term_names(parts)), hint = FALSE)
  # A product of integers could overflow.
  Reduce(`*`, factors, 1)
}

explain_error <- function(value, expression) {
  withCallingHandlers(value, error = function(error) {
    abort_briskpca("formula", "Cannot compute {.code {deparse1(expression)}}.", parent = error)
  })
}

# The columns among `variables`, with declared missing codes as NA.
plain_columns <- function(variables, data) {
  lapply(.subset(data, unique.default(match(variables, attr(data, "names"), 0L))), plain_values)
}

# The same as an environment in which to evaluate terms.
column_mask <- function(variables, data, env) {
  list2env(plain_columns(variables, data), parent = env %||% baseenv())
}

# The columns of a mask that one term uses.
own_columns <- function(term, mask) {
  columns <- mget(all.vars(term), mask, ifnotfound = list(NULL))
  columns[lengths(columns) > 0L]
}

evaluate_in_data <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  if (!is.language(expression)) {
    return(expression)
  }
  explain_error(rlang::eval_tidy(quosure, plain_columns(all.vars(expression), data)), expression)
}

elementwise_functions <- c(
  "(", "+", "-", "*", "/", "^", "<", "<=", "==", "!=", ">=", ">",
  "I", "abs", "exp", "log", "log10", "log1p", "log2", "sqrt"
)

# Whether a term only applies base R's arithmetic to columns and numbers. Such a
# term has nothing to freeze, and cannot be pooled.
is_elementwise <- function(term, mask) {
  if (!is.call(term)) {
    return(is.atomic(term) || (nzchar(term) && !is.null(mask[[as.character(term)]])))
  }
  name <- if (is.name(term[[1L]])) as.character(term[[1L]]) else ""
  any(name == elementwise_functions) &&
    identical(get0(name, mask, "function"), baseenv()[[name]]) &&
    all(vapply(as.list(term)[-1L], is_elementwise, NA, mask))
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

is_pooled <- function(term, column, mask) {
  columns <- own_columns(term, mask)
  if (length(columns) == 0L || !all(free_variables(term) %in% names(columns))) {
    return(FALSE)
  }
  n <- NROW(column)
  rows <- unique(round(seq(n, 2, length.out = min(7L, n %/% 2L))))
  few <- list2env(take_rows(columns, rows), parent = parent.env(mask))
  alone <- tryCatch(suppressWarnings(term_value(term, few)), error = function(error) NULL)
  !isTRUE(all.equal(as.vector(alone), as.vector(take_rows(list(column), rows)[[1L]])))
}
