# Writes the term of a formula for an engine. Every number there is a double, so no division is
# that of integers. A value outside a function's domain becomes NULL before the function sees it,
# since the engines would variously fail, or give NULL or NaN.

# Functions that are written in terms of others.
term_rewrites <- list(
  "(" = function(x) x,
  I = function(x) x,
  as.numeric = function(x) bquote(.(x) + 0),
  as.double = function(x) bquote(.(x) + 0),
  log = function(x, base) {
    if (missing(base)) {
      return(call("ln", x))
    }
    call("/", call("ln", x), if (is.numeric(base)) log(base) else call("ln", base))
  },
  log2 = function(x) bquote(ln(.(x)) / .(log(2))),
  log10 = function(x) bquote(ln(.(x)) / .(log(10))),
  log1p = function(x) bquote(ln(1 + .(x))),
  expm1 = function(x) bquote(exp(.(x)) - 1),
  ceiling = function(x) bquote(-floor(-.(x))),
  sign = function(x) bquote((.(x) > 0) - (.(x) < 0)),
  asinh = function(x) bquote(sign(.(x)) * ln(abs(.(x)) + sqrt(.(x) * .(x) + 1))),
  plogis = function(q) bquote(1 / (1 + exp(-.(q)))),
  qlogis = function(p) bquote(ln(.(p) / (1 - .(p)))),
  "%/%" = function(x, y) bquote(floor(.(x) / .(y))),
  "%%" = function(x, y) bquote(.(x) - .(y) * floor(.(x) / .(y))),
  pmin = function(x, y) bquote(ifelse(.(x) < .(y), .(x), .(y))),
  pmax = function(x, y) bquote(ifelse(.(x) > .(y), .(x), .(y))),
  if_else = function(condition, true, false) call("ifelse", condition, true, false),
  ifelse = function(test, yes, no) call("choose", test, yes, no),
  scale = function(x, center = FALSE, scale = FALSE) {
    bquote((.(x) - .(unname(center) + 0)) / .(if (isFALSE(scale)) 1 else unname(scale)))
  },
  "%in%" = function(x, table) {
    tests <- lapply(eval(table, baseenv()), function(value) call("==", x, value))
    bquote(!is.na(.(x)) & .(Reduce(function(a, b) call("|", a, b), tests)))
  }
)

# What the engines compute: its form in SQL, Arrow's name for it, and the types that it takes and
# gives, as n for a number and l for a logical value.
operation <- function(sql, arrow, takes, gives = "n") {
  list(sql = sql, arrow = arrow, takes = strsplit(takes, "")[[1L]], gives = gives)
}

term_operations <- list(
  "+" = operation("(%s + %s)", "add", "nn"),
  "-" = operation("(%s - %s)", "subtract", "nn"),
  "*" = operation("(%s * %s)", "multiply", "nn"),
  "/" = operation("(%s / %s)", "divide", "nn"),
  "^" = operation("POWER(%s, %s)", "power", "nn"),
  ln = operation("LN(%s)", "ln", "n"),
  exp = operation("EXP(%s)", "exp", "n"),
  sqrt = operation("SQRT(%s)", "sqrt", "n"),
  abs = operation("ABS(%s)", "abs", "n"),
  floor = operation("FLOOR(%s)", "floor", "n"),
  "<" = operation("(%s < %s)", "less", "nn", "l"),
  "<=" = operation("(%s <= %s)", "less_equal", "nn", "l"),
  ">" = operation("(%s > %s)", "greater", "nn", "l"),
  ">=" = operation("(%s >= %s)", "greater_equal", "nn", "l"),
  "==" = operation("(%s = %s)", "equal", "nn", "l"),
  "!=" = operation("(%s <> %s)", "not_equal", "nn", "l"),
  "&" = operation("(%s AND %s)", "and_kleene", "ll", "l"),
  "|" = operation("(%s OR %s)", "or_kleene", "ll", "l"),
  "!" = operation("(NOT %s)", "invert", "l", "l"),
  is.na = operation("(%s IS NULL)", "is_null", "n", "l"),
  coalesce = operation("COALESCE(%s, %s)", "coalesce", "nn"),
  choose = operation("CASE WHEN %1$s THEN %2$s WHEN NOT %1$s THEN %3$s END", "if_else", "lnn")
)

# A term as a call of those operations alone; NULL if it needs another.
engine_term <- function(term) {
  lower <- function(part) {
    if (!is.call(part)) {
      stopifnot(length(part) == 1L, is.name(part) || !isTRUE(is.infinite(part)))
      return(part)
    }
    name <- rlang::call_name(part)
    arguments <- as.list(part)[-1L]
    if (!uses_rows(part)) {
      return(lower(eval(part, baseenv())))
    }
    if (name %in% c("+", "-") && length(arguments) == 1L) arguments <- c(0, arguments)
    if (name %in% names(term_rewrites)) {
      return(lower(do.call(term_rewrites[[name]], arguments, quote = TRUE)))
    }
    stopifnot(length(arguments) == length(term_operations[[name]]$takes))
    lowered <- as.call(c(as.name(name), unname(lapply(arguments, lower))))
    stopifnot(!any(vapply(lowered, is.character, NA)) || compares_text(lowered))
    lowered
  }
  tryCatch(lower(term), error = function(error) NULL)
}

compares_text <- function(call) {
  is.call(call) && is_operator(call, c("==", "!=")) &&
    setequal(vapply(call[-1L], typeof, ""), c("symbol", "character"))
}

# The columns that a lowered term compares with text.
text_inputs <- function(call) {
  if (compares_text(call)) {
    return(all.vars(call))
  }
  if (is.call(call)) unlist(lapply(as.list(call)[-1L], text_inputs))
}

# The term without the parts that can take a column as text.
without_text <- function(call) {
  tests_column <- rlang::is_call(call, "is.na") && is.name(call[[2L]])
  if (tests_column || compares_text(call)) NA else map_arguments(call, without_text)
}

# An engine reads a factor as the ranks of its levels. R compares it with the levels themselves, so
# those become ranks too.
by_ranks <- function(part, inputs) {
  if (!is.call(part)) {
    return(part)
  }
  if (length(part) == 3L && is_operator(part, c("==", "!=", "<", "<=", ">", ">=", "%in%"))) {
    for (side in 2:3) {
      levels <- if (is.name(part[[side]])) inputs[[as.character(part[[side]])]]$levels
      other <- part[[5L - side]]
      if (!is.null(levels) && !uses_rows(other)) {
        part[[5L - side]] <- match(as.character(eval(other, baseenv())), levels, 0L)
        return(part)
      }
    }
  }
  map_arguments(part, function(argument) by_ranks(argument, inputs))
}

# The position of the argument that an operation restricts, and the test that it must pass.
term_domain <- function(call) {
  name <- as.character(call[[1L]])
  x <- call[[2L]]
  switch(name,
    ln = list(2L, call(">", x, 0)),
    sqrt = list(2L, call(">=", x, 0)),
    "/" = if (!is.numeric(call[[3L]])) list(3L, call("!=", call[[3L]], 0)),
    "^" = {
      power <- call[[3L]]
      whole <- call("&", call("==", power, call("floor", power)), call("!=", x, 0))
      zero <- call("&", call("==", x, 0), call(">=", power, 0))
      if (!isTRUE(is.numeric(power) && power >= 0 && power == round(power))) {
        list(2L, call("|", call(">", x, 0), call("|", whole, zero)))
      }
    }
  )
}

# The tests of all the domains in a lowered term.
domain_tests <- function(call) {
  if (is.call(call)) c(term_domain(call)[2L], unlist(lapply(as.list(call)[-1L], domain_tests)))
}

# A lowered term in a dialect. `inputs` are its columns in that dialect, and `type` is wanted.
render_term <- function(part, inputs, dialect, type = "n") {
  if (!is.call(part)) {
    value <- if (is.name(part)) inputs[[as.character(part)]] else dialect$constant(part)
    return(if (type == "l") dialect$apply("!=", list(value, dialect$constant(0))) else value)
  }
  name <- as.character(part[[1L]])
  arguments <- Map(render_term, as.list(part)[-1L], list(inputs), list(dialect),
    type = term_operations[[name]]$takes
  )
  domain <- term_domain(part)
  if (!is.null(domain)) {
    at <- domain[[1L]] - 1L
    test <- render_term(domain[[2L]], inputs, dialect, "l")
    arguments[[at]] <- dialect$apply("choose", list(test, arguments[[at]], dialect$constant(NA)))
  }
  value <- dialect$apply(name, arguments)
  if (term_operations[[name]]$gives == type) {
    value
  } else if (type == "n") {
    dialect$apply("choose", list(value, dialect$constant(1), dialect$constant(0)))
  } else {
    dialect$apply("!=", list(value, dialect$constant(0)))
  }
}
