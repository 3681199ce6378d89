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

check_special_term <- function(term, others) {
  if (is_operator(term, "|") && length(others) == 0L) {
    kept <- paste("~", deparse1(term[[2L]]))
    extra <- sprintf("supplementary = %s", deparse1(all.vars(term[[3L]])))
    advice <- sprintf("To keep those columns beside the components, write `%s` with `%s`.", kept, extra)
    abort_text("formula", "A formula has no part after `|`.", advice, remedy = c(formula = kept, arguments = extra))
  }
  name <- rlang::call_name(term) %||% ""
  argument <- c(cluster = "cluster", weights = "weights", strata = "supplementary", offset = "supplementary")[name]
  if (!is.na(argument) && length(term) == 2L && is.name(term[[2L]])) {
    kept <- paste("~", deparse1(sum_of(others)))
    extra <- sprintf("%s = %s", argument, quoted(term[[2L]]))
    problem <- sprintf("`%s` would be analysed as a variable.", deparse1(term))
    advice <- sprintf("Write `%s` with `%s`.", kept, extra)
    abort_text("formula", problem, advice, remedy = c(formula = kept, arguments = extra))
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
    isTRUE(diff(ends) > 0) && !written$subtracted[j - 1L] && !any(c(".", variables[ends[2L]]) %in% added)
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
