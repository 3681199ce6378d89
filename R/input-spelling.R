# Refuses formulas that mean something in other software or packages, and something else here.
check_spelling <- function(written, variables) {
  operands <- written$operands
  calls <- which(vapply(operands, is.call, NA))
  if (length(calls) == 0L && !any(written$subtracted)) {
    return(invisible())
  }
  for (j in calls) check_special_term(operands[[j]], operands[-j])
  ranges <- range_ends(written, variables, calls)
  if (length(ranges) > 0L) {
    for (range in ranges) {
      span <- variables[match(range$from, variables):match(range$to, variables)]
      operands[range$at] <- list(NULL)
      operands[[range$at[1L]]] <- lapply(span, as.name)
    }
    code <- paste("~", deparse1(sum_of(unlist(operands)), backtick = TRUE))
    problem <- sprintf("`%s` is not a range of columns.", ranges[[1L]]$text)
    advice <- c(sprintf("Write `%s`.", code), "For a product or a difference, use `I()`.")
    abort_text("formula", problem, advice, remedy = c(formula = code))
  }
}

sum_of <- function(terms) Reduce(function(a, b) call("+", a, b), terms)

special_terms <- c(
  cluster = "cluster", weights = "weights", strata = "supplementary", offset = "supplementary"
)

check_special_term <- function(term, others) {
  refuse <- function(problem, kept, argument, columns) {
    remedy <- c(
      formula = paste("~", deparse1(kept)), arguments = paste(argument, "=", deparse1(columns))
    )
    advice <- sprintf("Write `%s` with `%s`.", remedy[1L], remedy[2L])
    abort_text("formula", problem, advice, remedy = remedy)
  }
  if (is_operator(term, "|") && length(others) == 0L) {
    refuse("A formula has no part after `|`.", term[[2L]], "supplementary", all.vars(term[[3L]]))
  }
  argument <- special_terms[rlang::call_name(term) %||% ""]
  if (!is.na(argument) && length(term) == 2L && is.name(term[[2L]])) {
    problem <- sprintf("`%s` would be analysed as a variable.", deparse1(term))
    refuse(problem, sum_of(others), argument, all.vars(term))
  }
}

# Each `a:z` or `a - z` that is meant as a range: where it is `at`, its ends, and its `text`.
range_ends <- function(written, variables, calls) {
  operands <- written$operands
  position <- function(name) if (is.name(name)) match(as.character(name), variables) else NA
  added <- variables_in(operands[!written$subtracted])
  products <- Filter(x = calls, function(j) {
    term <- operands[[j]]
    ends <- if (rlang::is_call(term, ":", 2L)) vapply(as.list(term)[-1L], position, 1)
    alone <- !written$subtracted[j] && !any(c(".", all.vars(term)) %in% variables_in(operands[-j]))
    stems <- unique(sub("[0-9]+$", "", variables[ends]))
    isTRUE(diff(ends) > 1) && alone && (length(stems) == 1L || length(operands) == 1L)
  })
  removals <- Filter(x = which(written$subtracted), function(j) {
    ends <- vapply(operands[j - 1:0], position, 1)
    absent <- !any(c(".", variables[ends[2L]]) %in% added)
    isTRUE(diff(ends) > 0) && !written$subtracted[j - 1L] && absent
  })
  c(
    lapply(products, function(j) {
      ends <- all.vars(operands[[j]])
      list(at = j, from = ends[1L], to = ends[2L], text = paste(ends, collapse = ":"))
    }),
    lapply(removals, function(j) {
      ends <- variables_in(operands[j - 1:0])
      list(at = j - 1:0, from = ends[1L], to = ends[2L], text = paste(ends, collapse = " - "))
    })
  )
}
