# Rewrites a term so that it needs nothing but the columns of one row. Variables of the workspace
# and summaries such as mean(x) become constants, and a user's function is replaced by its body.
# What is left must consist of the functions listed here.

# Each of their arguments has one value per row, or one for all rows.
elementwise_functions <- list(
  base = c(
    "(", "+", "-", "*", "/", "^", "%%", "%/%", "<", "<=", "==", "!=", ">=", ">", "!", "&", "|", "~",
    "xor", "I", "abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "gamma",
    "lgamma", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh",
    "acosh", "atanh", "floor", "ceiling", "trunc", "round", "signif", "pmin", "pmax", "ifelse",
    "replace", "is.na", "is.nan", "is.finite", "as.numeric", "as.double", "as.integer",
    "as.logical", "as.character", "as.vector", "unclass", "nchar", "tolower", "toupper", "trimws",
    "substr", "grepl", "startsWith", "endsWith", "paste", "paste0", "as.Date", "difftime", "cbind",
    "rowSums", "rowMeans"
  ),
  stats = c("plogis", "qlogis", "pnorm", "qnorm", "poly"),
  data.table = c("fcase", "fcoalesce", "fifelse"),
  dplyr = c("between", "case_when", "coalesce", "if_else", "na_if"),
  haven = c("as_factor", "zap_labels", "zap_missing"),
  lubridate = c("year", "month", "day", "hour", "minute", "wday", "yday", "time_length")
)

# Their first argument has one value per row, and the others are parameters of any length.
parametric_functions <- list(
  base = c("%in%", "is.element", "match", "findInterval", "cut", "factor", "ordered", "scale", "["),
  splines = c("bs", "ns")
)

# A longer constant is likely to be a column of data, which a fit must not hold.
most_constant_values <- 100L

# The rewritten term, or NULL if there is none. `mask` holds the `n` rows of the data, and gains
# any variable of that length from the workspace. `value` is what the term gave.
capture_term <- function(term, mask, env, n, value = NULL) {
  scope <- list(mask = mask, n = n, env = env, locals = NULL)
  tryCatch(
    suppressWarnings({
      captured <- capture(term, scope, value)
      unchanged <- is.null(value) || identical(captured, term) ||
        isTRUE(all.equal(as.vector(eval(captured, mask)), as.vector(value)))
      if (uses_rows(captured) && unchanged) captured
    }),
    error = function(error) NULL
  )
}

uses_rows <- function(captured) is.language(captured) && length(all.vars(captured)) > 0L

map_arguments <- function(call, f) {
  for (i in if (is.call(call)) seq_along(call)[-1L]) {
    if (!rlang::is_missing(call[[i]])) call[i] <- list(f(call[[i]]))
  }
  call
}

constants_in <- function(part) {
  if (is.call(part)) {
    return(unlist(lapply(as.list(part)[-1L], constants_in), recursive = FALSE))
  }
  if (!is.name(part)) list(part)
}

# Gives a constant, or an expression in which every name is a column. It fails if there is neither.
capture <- function(part, scope, value = NULL) {
  if (is.name(part)) {
    return(capture_name(as.character(part), scope))
  }
  # Values that are written out stay as they are, however many.
  if (!is.call(part) || (!uses_rows(part) && all(all.names(part) %in% c("c", ":", "-", "seq")))) {
    return(part)
  }
  if (!is.null(scope$locals) && is_operator(part, c("{", "<-", "=", "if", "return"))) {
    return(capture_statement(part, scope))
  }
  if (is_operator(part, c("::", ":::", "function", "$", "@"))) {
    stopifnot(!any(free_variables(part) %in% c(names(scope$mask), names(scope$locals))))
    return(eval(part, scope$env))
  }
  head <- part[[1L]]
  if (is.name(head)) head <- get(as.character(head), scope$env, mode = "function")
  f <- eval(head, scope$env)
  call <- map_arguments(part, function(argument) capture(argument, scope))
  known <- known_function(rlang::call_name(part), f)
  if (!is.null(known) && uses_rows(call)) {
    call[[1L]] <- known$head
    return(capture_known(call, known, scope, value))
  }
  capture_other(f, call, scope, value)
}

capture_name <- function(name, scope) {
  if (!is.null(scope$locals)) {
    return(get(name, if (name %in% names(scope$locals)) scope$locals else scope$env))
  }
  if (!name %in% names(scope$mask)) {
    value <- get(name, scope$env)
    if (!is.atomic(value) || NROW(value) != scope$n) {
      return(value)
    }
    scope$mask[[name]] <- value
  }
  as.name(name)
}

# A function is known by what it is, not by its name.
known_function <- function(name, f) {
  lists <- c(elementwise_functions, parametric_functions)
  for (i in which(vapply(lists, function(names) any(names == name), NA))) {
    package <- names(lists)[i]
    if (isNamespaceLoaded(package) && identical(f, getExportedValue(package, name))) {
      head <- if (package == "base") as.name(name) else call("::", as.name(package), as.name(name))
      return(list(name = name, head = head, elementwise = i <= length(elementwise_functions)))
    }
  }
}

capture_known <- function(call, known, scope, value) {
  arguments <- Filter(Negate(rlang::is_missing), as.list(call)[-1L])
  by_row <- vapply(arguments, uses_rows, NA)
  constants <- arguments[!by_row]
  sizes <- vapply(constants, \(x) if (rlang::is_call(x, "~")) 1 else length(eval(x, baseenv())), 1)
  stopifnot(all(vapply(constants, is_small_constant, NA, scope$n)))
  if (known$elementwise && is.primitive(eval(known$head, baseenv()))) {
    stopifnot(sizes == 1)
    return(call)
  }
  value <- value %||% eval(call, scope$mask)
  if (NROW(value) != scope$n) {
    return(summary_constant(value, known$name))
  }
  stopifnot(if (known$elementwise) sizes <= 1 else by_row[1L] || known$name == "[")
  stopifnot(known$elementwise || sum(by_row) == 1L)
  with_parameters(call, known$name, value, scope$mask)
}

is_small_constant <- function(value, n) {
  short <- length(value) == 1L || length(value) <= min(n - 1L, most_constant_values)
  is.language(value) || is.null(value) || (is.atomic(value) && !is.factor(value) && short)
}

# The call with what it took from all the rows written into it.
with_parameters <- function(call, name, value, mask) {
  index <- function() if (!rlang::is_missing(call[[3L]])) eval(call[[3L]], mask)
  switch(name,
    cut = stopifnot(length(eval(match.call(cut.default, call)$breaks, mask)) > 1L),
    factor = ,
    ordered = stopifnot(!is.null(match.call(factor, call)$levels)),
    replace = stopifnot(uses_rows(call[[3L]]), is.logical(index()), !uses_rows(call[[4L]])),
    # Either a table that is looked up by row, or the columns of a matrix.
    "[" = stopifnot(if (uses_rows(call[[2L]])) is.null(index()) else !is.logical(index())),
    as_factor = return(call("factor", call, levels = levels(value))),
    scale = return(stats::makepredictcall(value, match.call(scale, call))),
    poly = ,
    bs = ,
    ns = return(stats::makepredictcall(value, call))
  )
  call
}

capture_other <- function(f, call, scope, value) {
  name <- rlang::call_name(call) %||% ""
  if (name == "~") {
    return(call)
  }
  value <- value %||% eval(`[[<-`(call, 1L, f), scope$mask)
  if (!uses_rows(call)) {
    return(value)
  }
  if (NROW(value) != scope$n) summary_constant(value, name) else capture_body(f, call, scope)
}

# One number, such as a mean, or quantiles. Anything longer may list the data.
summary_constant <- function(value, name) {
  stopifnot(length(value) <= 1L || name %in% c("quantile", "range"))
  if (is.factor(value)) as.character(value) else unname(plain_values(value))
}

capture_body <- function(f, call, scope) {
  stopifnot(typeof(f) == "closure")
  scope$env <- environment(f)
  scope$locals <- list2env(as.list(match.call(f, call))[-1L], parent = emptyenv())
  defaults <- Filter(Negate(rlang::is_missing), as.list(formals(f)))
  for (name in setdiff(names(defaults), names(scope$locals))) {
    assign(name, capture(defaults[[name]], scope), scope$locals)
  }
  callCC(function(exit) capture(body(f), c(scope[names(scope) != "exit"], exit = exit)))
}

capture_statement <- function(part, scope) {
  parts <- as.list(part)[-1L]
  inner <- function(i) if (i <= length(parts)) capture(parts[[i]], scope)
  switch(as.character(part[[1L]]),
    "{" = Reduce(function(last, i) inner(i), seq_along(parts), NULL),
    "if" = inner(if (eval(inner(1L), scope$mask)) 2L else 3L),
    "return" = scope$exit(inner(1L)),
    capture_assignment(parts[[1L]], parts[[2L]], scope)
  )
}

capture_assignment <- function(target, value, scope) {
  if (rlang::is_call(target, "[", 2L)) {
    value <- call("replace", target[[2L]], target[[3L]], value)
    target <- target[[2L]]
  }
  assign(rlang::as_string(target), capture(value, scope), scope$locals)
}
