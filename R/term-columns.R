# What the expressions of a formula, a subset or weights see of a column. Its
# declared missing codes are always NA.

columns_among <- function(variables, data) {
  .subset(data %||% list(), unique.default(match(variables, attr(data, "names"), 0L)))
}

# The column with its class and labels, for functions that read those.
classed_values <- function(column) {
  if (isS4(column)) {
    # Of a period, most functions would see only the seconds.
    return(if (inherits(column, "Period")) lubridate::as.duration(column) else column)
  }
  values <- plain_values(column)
  # Without haven's methods, its class allows no arithmetic.
  if (inherits(column, "haven_labelled") && requireNamespace("haven", quietly = TRUE)) {
    labels <- attr(column, "labels", exact = TRUE)
    # Labelled integers would refuse fractions, and dplyr::recode() looks for "numeric".
    type <- if (is.character(values)) "character" else c("double", "numeric")
    storage.mode(values) <- type[1L]
    if (!is.null(labels)) storage.mode(labels) <- type[1L]
    attributes(values) <- list(labels = labels, class = c("haven_labelled", "vctrs_vctr", type))
  }
  values
}

# A function that gives the environment in which to evaluate a term. Bare
# arithmetic gets bare numbers.
term_masks <- function(columns, env) {
  as_mask <- function(read) list2env(lapply(columns, read), parent = env %||% baseenv())
  plain <- as_mask(plain_values)
  if (!any(vapply(columns, is.object, NA))) {
    return(function(term) plain)
  }
  delayedAssign("classed", as_mask(classed_values))
  function(term) if (is_elementwise(term, plain)) plain else classed
}

evaluate_in_data <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  if (!is.language(expression)) {
    return(expression)
  }
  indirect <- any(c(".data", "get") %in% all.names(expression))
  columns <- columns_among(if (indirect) names(data) else all.vars(expression), data)
  check_code_tests(list(expression), columns, names(columns), rlang::quo_get_env(quosure))
  explain_error(rlang::eval_tidy(quosure, lapply(columns, classed_values)), expression)
}

declared_codes <- function(column) attributes_among(column, c("na_values", "na_range"))

attributes_among <- function(column, names) {
  all <- attributes(column)
  all[names(all) %in% names]
}

# `x == 9` and `x %in% 9` can never find a code that has become NA.
check_code_tests <- function(expressions, columns, variables, env) {
  coded <- Filter(length, lapply(columns, declared_codes))
  visit <- function(part) {
    if (!is.call(part)) {
      return()
    }
    tests <- rlang::is_call(part, c("==", "%in%"), 2L) && is.name(part[[2L]])
    name <- if (tests) intersect(as.character(part[[2L]]), names(coded))
    if (length(name) > 0L && !any(all.vars(part[[3L]]) %in% variables)) {
      sought <- as.vector(explain_error(eval(part[[3L]], env), part))
      if (any(is.na(plain_values(`attributes<-`(sought, coded[[name]]))) & !is.na(sought))) {
        abort_briskpca("formula", c(
          "{.code {deparse1(part)}} looks for a code that {.var {name}} declares missing.",
          i = "Such codes are NA here. Use {.fn is.na}, or recode the column first."
        ))
      }
    }
    lapply(as.list(part)[-1L], visit)
  }
  if (length(coded) > 0L) lapply(expressions, visit)
}

# What a computed term must find again in the same column of new rows, or NULL.
column_coding <- function(column) {
  if (is.ordered(column)) {
    return(list(ranked = levels(column)))
  }
  if (is.factor(column)) {
    # The levels of an identifier would give away the rows.
    return(if (2L * nlevels(column) <= length(column)) list(levels = levels(column)))
  }
  if (inherits(column, "difftime")) {
    return(list(units = units(column)))
  }
  labels <- if (inherits(column, "haven_labelled")) {
    c(attributes_among(column, "labels"), class = "haven_labelled")
  }
  codes <- c(declared_codes(column), labels)
  if (length(codes) > 0L) list(codes = codes, text = is.character(column))
}

apply_coding <- function(column, coding, name) {
  if (!is.null(coding$ranked)) {
    ranks <- level_ranks(column, coding$ranked, column_labels(name, 1L))
    return(structure(ranks, levels = coding$ranked, class = c("ordered", "factor")))
  }
  if (!is.null(coding$levels)) {
    return(factor(column, union(coding$levels, as.character(column))))
  }
  if (!is.null(coding$units)) {
    return(as.difftime(as.double(column, units = coding$units), units = coding$units))
  }
  values <- plain_values(column)
  same_kind <- if (coding$text) is.character(values) else is.numeric(values)
  if (same_kind) `attributes<-`(values, coding$codes) else column
}
