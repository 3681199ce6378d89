# Expands the right-hand side of a formula into its terms.

# A list of expressions, one per term, named as the columns of the result. A dot
# stands for the `variables` that are not set `aside`.
formula_terms <- function(formula, variables, aside) {
  dot <- NULL
  sum <- cpp_split_sum(formula[[2L]], NULL)
  # all.vars() on the whole formula takes time of the order of its length squared.
  mentioned <- c(names(sum$terms), variables_in(sum$terms[cpp_computed_terms(sum$terms)]))
  if (any(mentioned == ".")) {
    if (is.null(variables)) {
      abort_briskpca("formula", c(
        "A formula with {.code .} needs data.",
        i = "Supply {.arg data}."
      ))
    }
    check_unique_names(variables, variables)
    dot <- variables[match(variables, aside, 0L) == 0L]
    sum <- cpp_split_sum(formula[[2L]], dot)
  }
  terms <- expand_sum(sum, dot)
  # `~ . - idd` must not quietly leave `id` in the analysis.
  unknown <- mentioned[match(mentioned, c("", ".", variables), 0L) == 0L]
  if (length(unknown) > 0L && !is.null(variables)) {
    removed <- setdiff(unknown, variables_in(terms))
    if (length(removed) > 0L) abort_absent(removed, "data")
  }
  terms
}

variables_in <- function(terms) {
  if (length(terms) > 0L) all.vars(as.expression(terms), unique = FALSE)
}

# `sum` comes from cpp_split_sum(). terms() is left only the crossed terms: it needs
# time and memory of the order of the square of the number of variables.
expand_sum <- function(sum, dot) {
  terms <- sum$terms
  subtracted <- sum$subtracted
  compound <- cpp_computed_terms(terms)
  if (length(compound) > 0L) {
    parts <- lapply(terms[compound], expand_operand, dot)
    sizes <- replace(rep.int(1L, length(terms)), compound, lengths(parts))
    origin <- rep.int(seq_along(terms), sizes)
    terms <- terms[origin]
    subtracted <- subtracted[origin]
    parts <- do.call(c, unname(parts), quote = TRUE)
    places <- origin %in% compound
    terms[places] <- parts
    names(terms)[places] <- names(parts)
  }
  keys <- if (length(compound) > 0L) term_keys(terms) else names(terms)
  if (any(subtracted)) {
    # A term stays if it comes after its last subtraction.
    from_end <- rev(which(subtracted))
    kept <- seq_along(terms) > c(0L, from_end)[match(keys, keys[from_end], 0L) + 1L]
    terms <- terms[kept]
    keys <- keys[kept]
  }
  terms[match(keys, keys) == seq_along(keys)]
}

# The names of the terms, made the same for a:b and b:a.
term_keys <- function(terms) {
  keys <- names(terms)
  for (j in cpp_computed_terms(terms)) {
    parts <- product_factors(terms[[j]])
    if (length(parts) > 1L) keys[j] <- paste(sort(term_names(parts)), collapse = ":")
  }
  keys
}

product_factors <- function(term) {
  if (!is.call(term) || !identical(term[[1L]], quote(`:`))) {
    return(list(term))
  }
  c(product_factors(term[[2L]]), product_factors(term[[3L]]))
}

expand_operand <- function(expression, dot) {
  operator <- if (is.call(expression) && is.name(expression[[1L]])) as.character(expression[[1L]])
  if (is.numeric(expression) || (identical(operator, "-") && length(expression) == 2L)) {
    return(list())
  }
  if (any(operator == c("(", "+")) && length(expression) == 2L) {
    return(expand_sum(cpp_split_sum(expression[[2L]], dot), dot))
  }
  crossed <- any(operator == c(":", "*", "^", "/", "%in%"))
  terms <- if (crossed) crossed_terms(expression, dot) else list(expression)
  names(terms) <- term_names(terms)
  terms
}

crossed_terms <- function(expression, dot) {
  columns <- if ("." %in% all.vars(expression)) list2DF(rlang::rep_named(dot, list(0)))
  formula <- stats::as.formula(call("~", expression))
  crossed <- explain_error(stats::terms(formula, data = columns), expression)
  # The labels of the terms lose their parentheses.
  variables <- as.list(attr(crossed, "variables"))[-1L]
  lapply(seq_along(attr(crossed, "order")), function(j) {
    Reduce(function(a, b) call(":", a, b), variables[attr(crossed, "factors")[, j] > 0L])
  })
}

term_names <- function(terms) {
  vapply(terms, function(term) if (is.name(term)) as.character(term) else deparse1(term), "")
}
