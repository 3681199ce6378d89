# Evaluates `subset` and `weights` among the columns, where declared missing codes are NA.

evaluate_in_data <- function(quosure, data, subset = FALSE) {
  expression <- rlang::quo_get_expr(quosure)
  if (!is.language(expression)) {
    return(expression)
  }
  indirect <- any(c(".data", "get") %in% all.names(expression))
  used <- if (indirect) names(data) else intersect(all.vars(expression), names(data))
  columns <- .subset(data %||% list(), used)
  mask <- lapply(columns, term_input)
  env <- rlang::quo_get_env(quosure)
  guarded <- guard_code_tests(expression, columns, env, subset)
  explain_error(rlang::eval_tidy(guarded, mask, env), expression)
}

subset_rows <- function(quosure, data, row_names) {
  subset <- evaluate_in_data(quosure, data, subset = TRUE)
  if (is.null(subset)) {
    return(NULL)
  }
  n <- length(row_names)
  rows <- if (is.logical(subset) && length(subset) %in% c(1L, n)) {
    which(rep_len(subset, n))
  } else if (is.numeric(subset)) {
    seq_len(n)[subset]
  } else if (is.character(subset)) {
    match(subset, row_names)
  }
  if (is.null(rows) || anyNA(rows)) {
    abort_argument("subset", "one logical value per row, or rows that exist", subset)
  }
  rows
}

# A test for a declared code can never find it, since the code has become NA. In a subset, `x != 9`
# still drops those rows, and this makes `!x %in% 9` do the same. Any other such test is refused.
guard_code_tests <- function(expression, columns, env, subset = FALSE) {
  records <- stats::setNames(column_records(columns), names(columns))
  coded <- Filter(function(record) !is.null(c(record$codes, record$ranges)), records)
  if (length(coded) == 0L) {
    return(expression)
  }
  guard <- function(part, negated) {
    if (!is.call(part) || rlang::is_quosure(part)) {
      return(part)
    }
    test <- sought_codes(part, coded, names(columns), env)
    if (is.null(test)) {
      negated <- xor(negated, is_operator(part, "!"))
      return(map_arguments(part, function(argument) guard(argument, negated)))
    }
    if (test$only && !(subset && negated && test$logical)) {
      abort_briskpca("formula", c(
        "{.code {deparse1(part)}} looks for a code that {.var {test$name}} declares missing.",
        i = "Such codes are NA here. Use {.fn is.na}, or recode the column first."
      ))
    }
    found <- as.vector(unclass(columns[[test$name]])) %in% test$codes
    if (subset && test$logical) call("replace", part, found, NA) else part
  }
  # Such a test may stand inside a function of the user's.
  spelled <- capture_term(expression, term_mask(columns), env, NROW(columns[[1L]]))
  guard(spelled %||% expression, FALSE)
}

# The declared `codes` that a call looks for in the column `name`, and whether it seeks `only` them.
sought_codes <- function(call, coded, variables, env) {
  if (length(call) < 3L || !is_operator(call, c("==", "%in%", "is.element", "match"))) {
    return(NULL)
  }
  sides <- as.list(call)[2:3]
  if (is_operator(call, "==") && !any(all.vars(sides[[1L]]) %in% variables)) sides <- rev(sides)
  name <- intersect(all.vars(sides[[1L]]), names(coded))
  bare <- is.name(sides[[1L]]) || rlang::is_call(sides[[1L]], c("as.numeric", "as.integer"), 1L)
  if (length(name) != 1L || !bare || any(all.vars(sides[[2L]]) %in% variables)) {
    return(NULL)
  }
  sought <- tryCatch(rlang::eval_tidy(sides[[2L]], list(), env), error = function(error) NULL)
  declared <- if (is.atomic(sought)) is_declared(sought, coded[[name]])
  if (any(declared)) {
    logical <- !is_operator(call, "match")
    list(name = name, codes = sought[declared], only = all(declared), logical = logical)
  }
}
