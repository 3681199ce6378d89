# Expands the right-hand side of a formula into its terms. terms() is left only the crossed ones:
# it needs time and memory of the order of the square of the number of variables.

# A list of expressions, one per term, named as the variables that they give. `dot()` returns the
# variables that a dot stands for.
formula_terms <- function(written, variables, dot) {
  check_spelling(written, variables)
  mentioned <- NULL
  terms <- expand_sum(written, dot, function(names) mentioned <<- names)
  # `~ . - idd` must not quietly leave `id` in the analysis.
  unknown <- setdiff(mentioned, variables)
  if (length(unknown) > 0L && !is.null(variables)) abort_absent(unknown, "data")
  terms
}

variables_in <- function(terms) all.vars(as.expression(unname(terms)), unique = FALSE)

# The `operands` of a sum, and which are `subtracted`. A sum of p terms nests p calls deep, so it is
# walked by a loop, from its end.
summands_of <- function(sum) {
  operands <- list()
  subtracted <- logical()
  while (length(sum) == 3L && is.name(sign <- sum[[1L]]) && (sign == "+" || sign == "-")) {
    operands[[length(operands) + 1L]] <- sum[[3L]]
    subtracted[length(operands)] <- sign == "-"
    sum <- sum[[2L]]
  }
  list(operands = rev(c(operands, sum)), subtracted = rev(c(subtracted, FALSE)))
}

# `on_removal` is told of subtracted variables that were never in the sum.
expand_sum <- function(written, dot, on_removal = identity) {
  parts <- written$operands
  plain <- vapply(parts, is.name, NA)
  names <- replace(character(length(parts)), plain, vapply(parts[plain], as.character, ""))
  compound <- !plain | names == "."
  names(parts) <- replace(names, compound, "")
  parts[compound] <- lapply(parts[compound], expand_operand, dot)
  subtracted <- rep(written$subtracted, lengths(parts))
  terms <- as.list(unlist(parts, recursive = FALSE))
  keys <- term_keys(terms)
  if (any(subtracted)) {
    on_removal(setdiff(variables_in(terms[subtracted]), variables_in(terms[!subtracted])))
    # A term stays if it comes after its last subtraction.
    from_end <- rev(which(subtracted))
    kept <- seq_along(terms) > c(0L, from_end)[match(keys, keys[from_end], 0L) + 1L]
    terms <- terms[kept]
    keys <- keys[kept]
  }
  terms[!duplicated(keys)]
}

is_operator <- function(call, names) is.name(call[[1L]]) && any(as.character(call[[1L]]) == names)

expand_operand <- function(operand, dot) {
  if (identical(operand, quote(.))) {
    return(lapply(rlang::set_names(dot()), as.name))
  }
  if (is.numeric(operand) || rlang::is_call(operand, "-", 1L)) {
    return(list())
  }
  if (is.call(operand) && length(operand) == 2L && is_operator(operand, c("(", "+"))) {
    return(expand_sum(summands_of(operand[[2L]]), dot))
  }
  crossed <- is.call(operand) && is_operator(operand, c(":", "*", "^", "/", "%in%"))
  terms <- if (crossed) crossed_terms(operand, dot) else list(operand)
  stats::setNames(terms, term_names(terms))
}

# The names of the terms, made the same for a:b and b:a.
term_keys <- function(terms) {
  keys <- names(terms)
  for (j in which(vapply(terms, is.call, NA))) {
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

crossed_terms <- function(expression, dot) {
  columns <- if ("." %in% all.vars(expression)) list2DF(rlang::rep_named(dot(), list(0)))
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
