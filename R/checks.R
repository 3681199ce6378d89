# Each check returns its argument in the form that the rest of the code expects.

abort_argument <- function(name, expected, value) {
  shown <- if (is.atomic(value) && length(value) == 1L && !is.object(value)) {
    deparse(unname(value))
  } else {
    sprintf("an object of class <%s> and length %d", class(value)[1L], length(value))
  }
  abort_briskpca("argument", "{.arg {name}} must be {expected}, not {shown}.")
}

is_number <- function(x) is.numeric(x) && length(x) == 1L && !is.na(x)

check_flag <- function(x, name) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) {
    abort_argument(name, "TRUE or FALSE", x)
  }
  x
}

check_count <- function(x, name, most = Inf, least = 1L) {
  if (!is_number(x) || x < least || x != trunc(x) || x > most) {
    top <- if (most < 1e4) most else format_count(most)
    range <- if (is.finite(most)) paste("from", least, "to", top) else paste("of at least", least)
    abort_argument(name, paste("a whole number", range), x)
  }
  as.integer(min(x, .Machine$integer.max))
}

check_positive <- function(x, name) {
  if (!is_number(x) || x <= 0 || x == Inf) abort_argument(name, "a positive number", x)
  as.double(x)
}

check_level <- function(x) {
  if (!is_number(x) || x < 0.5 || x >= 1) abort_argument("level", "a number from 0.5 to below 1", x)
  as.double(x)
}

check_share <- function(x, name) {
  if (!is_number(x) || x <= 0 || x > 1) {
    abort_argument(name, "a share above 0 and at most 1 (0.8 for 80%)", x)
  }
  as.double(x)
}

check_choice <- function(x, name, choices) {
  if (!is.character(x) || length(x) != 1L || !any(x == choices, na.rm = TRUE)) {
    listed <- enumerate(dQuote(choices, FALSE), most = Inf, last = "or")
    abort_argument(name, paste("one of", listed), x)
  }
  x
}

# For a function whose `...` exists only because its generic has one.
check_no_dots <- function(...) {
  if (...length() == 0L) {
    return(invisible())
  }
  given <- ...names() %||% character(...length())
  labels <- ifelse(nzchar(given), paste0("`", given, "`"), "without a name")
  known <- setdiff(names(formals(sys.function(sys.parent()))), c("...", ".mixed", ".formula"))
  abort_briskpca("argument", c(
    "Unknown {columns_phrase(labels, 'argument')}.",
    i = "The arguments are {enumerate(paste0('`', known, '`'), Inf)}."
  ))
}
