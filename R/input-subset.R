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
  # Without "vctrs_vctr", which refuses `!x` and much else, this is still a plain vector to base R.
  if (inherits(column, "haven_labelled")) {
    attr(values, "labels") <- attr(column, "labels", exact = TRUE)
    class(values) <- c("haven_labelled", mode(values))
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
      sought <- tryCatch(rlang::eval_tidy(part[[3L]], list(), env), error = function(error) NULL)
      if (are_declared(sought, coded[[name]])) {
        abort_briskpca("formula", c(
          "{.code {deparse1(part)}} looks for a code that {.var {name}} declares missing.",
          i = "Such codes are NA here. Use {.fn is.na}, or recode the column first."
        ))
      }
    }
    if (!rlang::is_quosure(part)) lapply(as.list(part)[-1L], visit)
  }
  if (length(coded) > 0L) lapply(expressions, visit)
}

are_declared <- function(values, codes) {
  is.atomic(values) && length(values) > 0L && !anyNA(values) &&
    all(is.na(plain_values(`attributes<-`(values, codes))))
}
