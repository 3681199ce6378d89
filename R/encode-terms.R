# Evaluates the terms of a formula.

# Returns the `columns`, the `terms` to store, the `codings` of the columns that they compute from,
# and which are `pooled`: dependent on other rows in a way that cannot be stored, as rank(x) is.
evaluate_terms <- function(terms, data, env) {
  calls <- cpp_computed_terms(terms)
  if (length(calls) == 0L) {
    return(list(columns = term_values(terms, data, env, "data"), terms = terms))
  }
  sources <- columns_among(variables_in(terms[calls]), data)
  described <- sources[lengths(lapply(sources, attributes)) > 0L]
  check_code_tests(terms[calls], described, names(sources), env)
  columns <- term_values(terms, data, env, "data")
  mask_for <- term_masks(sources, env)
  pooled <- NULL
  for (j in calls) {
    mask <- mask_for(terms[[j]])
    if (is_elementwise(terms[[j]], mask)) next
    term <- with_parameters(terms[[j]], columns[[j]])
    terms[[j]] <- freeze_constants(term, own_columns(term, mask), env)
    if (is_pooled(terms[[j]], mask, NROW(columns[[j]]))) pooled <- c(pooled, names(terms)[j])
  }
  codings <- if (is.null(pooled)) term_codings(terms[calls], columns[calls], described, mask_for)
  list(columns = columns, terms = terms, codings = codings, pooled = pooled)
}

term_values <- function(terms, data, env, name, codings = NULL) {
  variables <- attr(data, "names")
  positions <- match(names(terms), variables)
  positions[cpp_computed_terms(terms)] <- NA
  found <- !is.na(positions)
  check_unique_names(names(terms)[found], variables)
  columns <- .subset(data %||% list(), positions)
  names(columns) <- names(terms)
  if (!all(found)) columns[!found] <- compute_terms(terms[!found], data, env, name, codings)
  columns
}

compute_terms <- function(terms, data, env, name, codings) {
  variables <- attr(data, "names")
  needed <- variables_in(terms)
  sources <- columns_among(needed, data)
  if (!all(needed %in% variables)) {
    needed <- unlist(lapply(terms, free_variables))
    outside <- setdiff(needed, variables)
    # A new row must never be completed from a variable that happens to exist.
    if (name == "data") outside <- Filter(function(v) !is_value(v, env), outside)
    if (length(outside) > 0L) abort_absent(outside, name)
  }
  check_unique_names(needed, variables)
  coded <- intersect(names(codings), names(sources))
  sources[coded] <- Map(apply_coding, sources[coded], codings[coded], coded)
  mask_for <- term_masks(sources, env)
  columns <- lapply(terms, function(term) term_value(term, mask_for(term)))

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

# NULL if the term fails.
attempt_term <- function(term, mask) {
  tryCatch(suppressWarnings(term_value(term, mask)), error = function(error) NULL)
}

same_values <- function(a, b) isTRUE(all.equal(as.vector(a), as.vector(b)))

explain_error <- function(value, expression) {
  withCallingHandlers(value, error = function(error) {
    abort_briskpca("formula", "Cannot compute {.code {deparse1(expression)}}.", parent = error)
  })
}
