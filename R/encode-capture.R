# Puts a term in a form that gives the same value for a row, whatever rows come
# with it, or finds that it has none.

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

# The columns of a mask that one term uses.
own_columns <- function(term, mask) {
  columns <- mget(all.vars(term), mask, ifnotfound = list(NULL))
  columns[lengths(columns) > 0L]
}

opaque_functions <- c("$", "@", "[", "[[", "::", "function")

# A call such as scale(x) or poly(x, 2), with the parameters that it found for its `value`.
with_parameters <- function(call, value) {
  # makepredictcall() would give scale() its arguments twice unless they are named.
  if (rlang::is_call(call, "scale", ns = "") && length(call) > 2L) call <- match.call(scale, call)
  stats::makepredictcall(value, call)
}

# Replaces each argument that is not a column, such as mean(x) or the breaks of
# cut(), by its value at the time of the fit.
freeze_constants <- function(term, mask, env) {
  if (rlang::is_call(term, opaque_functions)) {
    return(term)
  }
  for (i in seq_along(term)[-1L]) {
    if (!is.language(term[[i]]) || identical(term[[i]], rlang::missing_arg())) next
    value <- tryCatch(suppressWarnings(eval(term[[i]], mask, env)), error = function(error) NULL)
    if (is_constant(value, term[[i]], mask)) {
      term[[i]] <- value
    } else if (is.call(term[[i]])) {
      term[[i]] <- freeze_constants(with_parameters(term[[i]], value), mask, env)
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

# Whether the term, or a part of it, changes when few of the `n` rows are given. A part shows
# what a threshold around it would hide from all but a few rows.
is_pooled <- function(term, mask, n) {
  if (!is.call(term)) {
    return(FALSE)
  }
  parts <- if (!rlang::is_call(term, opaque_functions)) as.list(term)[-1L]
  changes_with_rows(term, mask, n) || any(vapply(parts, is_pooled, NA, mask, n))
}

changes_with_rows <- function(term, mask, n) {
  columns <- own_columns(term, mask)
  if (length(columns) == 0L || !all(free_variables(term) %in% names(columns))) {
    return(FALSE)
  }
  whole <- attempt_term(term, mask)
  # Text is passed over, since format() pads it to the widest row.
  if (!is.atomic(whole) || is.character(whole) || NROW(whole) != n) {
    return(FALSE)
  }
  among <- function(rows) {
    attempt_term(term, list2env(take_rows(columns, rows), parent = parent.env(mask)))
  }
  differs <- function(values, rows) !same_values(values, take_rows(list(whole), rows)[[1L]])
  spread <- unique(round(seq(n, 2, length.out = min(7L, n %/% 2L))))
  # One row, twice. A function that refuses it does no silent harm.
  highest <- rep(which.max(unclass(whole)[seq_len(n)]), 2L)
  alone <- if (length(highest) > 0L) among(highest)
  differs(among(spread), spread) || (!is.null(alone) && differs(alone, highest))
}
