# A finding is something in a table that would spoil its analysis:
#
# column    The names of the columns, if it lies in some.
# problem   What was seen, as one sentence for each column or for all.
# rows      How many rows each sentence concerns.
# remedy    Arguments that settle it, as a named list; or code that gives the mended table, in
#           which `data` stands for the table; or a sentence, where no code can.
# cause     The class of the error.
finding <- function(column, problem, rows, remedy, cause = "screen") {
  list(list(column = column, problem = problem, rows = rows, remedy = remedy, cause = cause))
}

# In characters. R cuts a longer message short, and the remedy with it.
longest_remedy <- 4000L

# Refuses the table, with one remedy for all that was found.
refuse_findings <- function(findings, reading) {
  if (length(findings) == 0L) {
    return(invisible())
  }
  problems <- unlist(field_of(findings, "problem"))
  if (length(problems) > 6L) {
    problems <- c(problems[1:5], sprintf("There are %d more like these.", length(problems) - 5L))
  }
  remedies <- field_of(findings, "remedy")
  mended <- Filter(is.call, remedies)
  # The other findings may go away with the rows that are wrong.
  code <- if (length(mended) > 0L) {
    c(data = remedy_text(mended[[1L]], reading))
  } else {
    c(arguments = remedy_text(merge_remedies(Filter(is.list, remedies), reading), reading))
  }
  cause <- findings[[1L]]$cause
  code <- code[nzchar(code)]
  advice <- c(
    if (any(nchar(code) > longest_remedy)) {
      "The remedy is long. `cat(rlang::last_error()$remedy)` prints the arguments to add."
    } else {
      sprintf(if (length(mended) > 0L) "Use `%s` as the data." else "Add `%s`.", code)
    },
    unique(unlist(Filter(is.character, remedies))),
    if (cause == "screen") "To use the table as it is, set `screen = FALSE`."
  )
  abort_text(cause, problems, advice, remedy = code, columns = unlist(field_of(findings, "column")))
}

# One list of arguments, which also keeps what the call had in them already.
merge_remedies <- function(remedies, reading) {
  arguments <- unlist(unname(remedies), recursive = FALSE)
  reading$supplementary <- c(reading$supplementary, reading$aside)
  lapply(rlang::set_names(unique(c(character(), names(arguments)))), function(name) {
    parts <- Filter(length, c(reading[name], arguments[names(arguments) == name]))
    listed <- vapply(parts, is.list, NA)
    if (!any(listed) && name != "levels") {
      return(unique(unlist(parts, use.names = FALSE)))
    }
    if (length(parts) == 1L) {
      return(parts[[1L]])
    }
    # A vector that was for all columns is written out for those that it was applied to.
    parts[!listed] <- lapply(parts[!listed], function(values) {
      rlang::rep_named(reading$applied[[name]] %||% character(), list(values))
    })
    parts <- unlist(unname(parts), recursive = FALSE)
    by_column <- split(parts, factor(names(parts), unique(names(parts))))
    lapply(by_column, \(x) if (name == "levels") x[[length(x)]] else unique(unlist(unname(x))))
  })
}

remedy_text <- function(remedy, reading) {
  write <- function(x) paste(trimws(deparse(x, 500L, control = "niceNames")), collapse = " ")
  if (is.call(remedy)) {
    write(do.call(substitute, list(remedy, list(data = data_name()))))
  } else if (is.list(remedy)) {
    paste(names(remedy), "="[length(remedy) > 0L], vapply(remedy, write, ""), collapse = ", ")
  } else {
    remedy
  }
}

# What the user called the table.
data_name <- function() {
  frame <- user_frame()
  arguments <- as.list(sys.call(frame))[-1L]
  named <- arguments[intersect(c("newdata", "data", "x"), names(arguments))]
  unnamed <- arguments[rlang::names2(arguments) == ""]
  tables <- Filter(function(argument) {
    value <- if (is.name(argument)) get0(as.character(argument), sys.frame(sys.parents()[frame]))
    length(dim(value)) == 2L
  }, c(named, unnamed))
  if (length(tables) > 0L) tables[[1L]] else quote(data)
}
