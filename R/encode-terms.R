# Computes the terms of a formula, for the fitted rows and for new ones.

# The `columns` of the terms, their `records`, and the `inputs`, `terms` and `undefined` rows of
# computed ones.
# `declared` names the columns whose levels the call gave.
evaluate_terms <- function(terms, data, env, declared) {
  computed <- vapply(terms, is.call, NA)
  stored <- !computed & names(terms) %in% names(data)
  used <- intersect(c(names(terms)[stored], variables_in(terms[!stored])), names(data))
  check_unique_names(used, names(data))
  columns <- .subset(data %||% list(), match(names(terms), names(data)))
  names(columns) <- names(terms)
  # A variable from the workspace is a column like any other, which new rows must bring.
  for (j in which(!stored & !computed)) {
    columns[j] <- list(term_value(terms[[j]], emptyenv(), env))
  }
  records <- column_records(columns)
  undefined <- list()
  for (j in which(computed)) {
    inputs <- .subset(data %||% list(), intersect(all.vars(terms[[j]]), names(data)))
    guard_code_tests(terms[[j]], inputs, env)
    mask <- term_mask(inputs)
    call <- product_call(terms[[j]])
    if (!identical(call, terms[[j]])) check_factors(terms[[j]], mask, env)
    columns[j] <- list(term_value(call, mask, env))
    undefined[[names(terms)[j]]] <- undefined_rows(columns[[j]], as.list(mask))
    records[[j]] <- term_record(call, columns[[j]], inputs, mask, env, declared)
  }
  check_term_lengths(columns[!stored], if (!is.null(data)) .row_names_info(data, 2L), "data")
  list(
    columns = columns, records = records, undefined = undefined,
    inputs = .subset(data %||% list(), intersect(variables_in(terms[computed]), names(data))),
    terms = c(terms[computed], field_of(records[computed], "term"))
  )
}

# a:b is a product. The 1 keeps integers from overflowing.
product_call <- function(term) {
  factors <- product_factors(term)
  if (length(factors) == 1L) term else Reduce(function(a, b) call("*", a, b), factors, 1)
}

check_factors <- function(term, mask, env) {
  factors <- product_factors(term)
  values <- lapply(factors, term_value, mask, env)
  check_numeric(stats::setNames(values, term_names(factors)))
}

# What a term sees of a column: its class and value labels, and NA for its missing codes.
term_input <- function(column, record = column_record(attributes(column))) {
  if (isS4(column)) {
    # Of a period, most functions would see only the seconds.
    return(if (inherits(column, "Period")) lubridate::as.duration(column) else column)
  }
  values <- plain_values(column, record)
  if (is.null(record$value_labels) || is.factor(values)) {
    return(values)
  }
  # Without "vctrs_vctr", which refuses `!x` and much else, this is still a plain vector to base R.
  structure(values, labels = record$value_labels, class = c("haven_labelled", mode(values)))
}

term_mask <- function(columns) list2env(lapply(columns, term_input), parent = baseenv())

term_value <- function(term, mask, env) {
  columns <- as.list(mask, all.names = TRUE)
  is_absent <- function(name) {
    !name %in% names(columns) && (!exists(name, env) || is.function(get(name, env)))
  }
  if (is.name(term) && is_absent(as.character(term))) abort_absent(as.character(term), "data")
  value <- withCallingHandlers(eval(term, columns, env), error = function(error) {
    absent <- Filter(is_absent, free_variables(term))
    if (length(absent) > 0L) abort_absent(unique(absent), "data")
    explain_error(stop(error), term)
  })
  # The labels and codes of a column say nothing of what is computed from it.
  if (is.call(term)) {
    attr(value, "label") <- attr(value, "labels") <- NULL
    if (inherits(value, "haven_labelled")) value <- unclass(value)
  }
  value
}

# The rows in which a term gave NaN of known `inputs`, as log(-1) does. They would otherwise pass
# for missing values, and be imputed.
undefined_rows <- function(value, inputs) {
  if (!is.double(value) || !anyNA(value)) {
    return(integer())
  }
  in_any_column <- function(marks) if (is.matrix(marks)) rowSums(marks) > 0L else marks
  lacking <- Reduce(`|`, lapply(inputs, function(column) in_any_column(is.na(column))), FALSE)
  which(in_any_column(is.nan(unclass(value))) & !lacking)
}

# `undefined` has those rows by term. Only the `used` ones matter, or all if that is NULL.
refuse_undefined <- function(undefined, used = NULL) {
  if (!is.null(used)) undefined <- lapply(undefined, intersect, used)
  undefined <- Filter(length, undefined)
  if (length(undefined) > 0L) {
    abort_briskpca("domain", c(
      "{.code {names(undefined)[1]}} is not defined for the values in \\
       {columns_phrase(undefined[[1]], 'row')}.",
      i = "Correct those values, or set them to NA if they are unknown."
    ))
  }
}

# As all.vars(), without the `b` of a$b, the names in pkg::f, or a function given as FUN.
free_variables <- function(term) {
  if (is.name(term)) {
    return(setdiff(as.character(term), ""))
  }
  if (!is.call(term) || is_operator(term, c("::", ":::", "function"))) {
    return(character())
  }
  arguments <- as.list(term)[if (is_operator(term, c("$", "@"))) 2L else -1L]
  unlist(lapply(arguments[rlang::names2(arguments) != "FUN"], free_variables))
}

explain_error <- function(value, expression) {
  withCallingHandlers(value, error = function(error) {
    abort_briskpca("formula", "Cannot compute {.code {deparse1(expression)}}.", parent = error)
  })
}

check_term_lengths <- function(columns, n, name) {
  sizes <- vapply(columns, NROW, 1)
  uneven <- which(sizes != (n %||% sizes[1L]))
  if (length(uneven) > 0L) {
    terms <- column_labels(names(columns), uneven)
    abort_briskpca("formula", c(
      "{columns_phrase(terms, 'Term')} must have one value per row.",
      i = "Use columns of {.arg {name}}, and functions that keep their length."
    ))
  }
}

term_record <- function(call, value, inputs, mask, env, declared) {
  record <- column_record(attributes_among(value, c("class", "levels", "units", "dim", "dimnames")))
  # New rows get the fitted levels by their labels.
  if (rlang::is_call(call, c("factor", "as.factor", "ordered"), 1L, c("", "base"))) {
    call <- call("as.character", call[[2L]])
  }
  record$term <- capture_term(call, mask, env, NROW(value), value) %||% NA
  if (!is.language(record$term)) {
    return(record)
  }
  names <- all.vars(record$term)
  # The mask has gained any variables that came from the workspace.
  columns <- lapply(names, function(name) inputs[[name]] %||% mask[[name]])
  record$inputs <- stats::setNames(column_records(columns), names)
  # Levels and labels may name people, so they are kept only as far as the term depends on them.
  for (name in setdiff(names, all.vars(without_comparisons(record$term)))) {
    input <- record$inputs[[name]]
    labels <- input$value_labels[input$value_labels %in% unlist(constants_in(record$term))]
    input$value_labels <- NULL
    if (!name %in% declared) input[c("levels", "ordered")] <- NULL
    if (length(labels) > 0L) input$value_labels <- labels
    record$inputs[name] <- list(input)
  }
  record
}

without_comparisons <- function(call) {
  compares <- is.call(call) && is_operator(call, c("==", "!=", "%in%", "is.na"))
  map_arguments(call, \(part) if (compares && is.name(part)) NA else without_comparisons(part))
}

# The variables of a formula for new rows. A term that cannot be computed is taken from a column of
# its name, as pca_complete() gives it.
compute_variables <- function(encoder, data, name) {
  given <- names(data)
  inputs <- lapply(field_of(encoder$records, "inputs"), names)
  scorable <- vapply(field_of(encoder$records, "term"), is.language, NA)
  stored <- encoder$variables %in% given & !(scorable & vapply(inputs, \(x) all(x %in% given), NA))
  check_scorable(encoder, !stored)
  needed <- unique(c(encoder$variables[stored | !scorable], unlist(inputs[!stored])))
  if (!all(needed %in% given)) abort_absent(setdiff(needed, given), name)
  check_unique_names(needed, given)
  columns <- stats::setNames(.subset(data, match(encoder$variables, given)), encoder$variables)
  records <- encoder$records[!stored]
  inputs <- lapply(records, read_inputs, data)
  columns[!stored] <- Map(compute_term, records, inputs)
  check_term_lengths(columns, .row_names_info(data, 2L), name)
  refuse_undefined(Map(undefined_rows, columns[!stored], inputs))
  structure(columns, inputs = input_table(unlist(inputs, FALSE), field_of(records, "term")))
}

check_scorable <- function(encoder, wanted = TRUE) {
  refused <- which(wanted & vapply(field_of(encoder$records, "term"), identical, NA, NA))
  if (length(refused) > 0L) {
    abort_briskpca("pooled_term", c(
      "{columns_phrase(column_labels(encoder$variables, refused), 'Term')} cannot be computed \\
       for new rows.",
      x = "A row's value may depend on the other rows, or on something that the fit does not hold.",
      i = "Add the values to the data as a column, and fit that."
    ))
  }
}

# What a term sees of new rows.
read_inputs <- function(record, data) {
  Map(record$inputs, names(record$inputs), f = function(fitted, name) {
    column <- .subset2(data, name)
    own <- column_records(list(column))[[1L]]
    if (!is.null(fitted$levels) || !is.factor(column) || !is.null(fitted$value_labels)) {
      column <- conform_column(column, own, fitted, name, 1L)
    }
    fitted$value_labels <- fitted$value_labels %||% own$value_labels
    term_input(column, add_codes(fitted, own))
  })
}

compute_term <- function(record, inputs) {
  # Functions such as poly() and `[` treat a single row differently, so it is given twice.
  alone <- NROW(inputs[[1L]]) == 1L
  if (alone) inputs <- lapply(inputs, take_rows, c(1L, 1L))
  value <- term_value(record$term, list2env(inputs), term_functions(record))
  if (alone && NROW(value) == 2L) take_rows(value, 1L) else value
}

# For the screen: the numbers that some `terms` read, and those that are `mentioned` in them.
input_table <- function(inputs, terms) {
  inputs <- Filter(function(x) is.numeric(x) && !isS4(x), inputs[!duplicated(names(inputs))])
  if (length(inputs) > 0L) {
    table <- encode_columns(inputs, NROW(inputs[[1L]]), NULL)
    constants <- Filter(is.numeric, unlist(lapply(terms, constants_in), recursive = FALSE))
    table$mentioned <- unlist(lapply(constants, function(x) c(unclass(x), -unclass(x))))
    table
  }
}
