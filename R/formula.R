# Reads a one-sided formula into a table. model.matrix() is avoided because it
# copies every column, and a terms object because it keeps its environment.

# `subset` and `weights` are NULL or quosures, evaluated among the columns of `data`.
formula_table <- function(formula, data, subset, weights, supplementary) {
  if (length(formula) != 2L) {
    abort_briskpca("formula", c(
      "The formula must have no left-hand side.",
      i = "Write it as {.code ~ a + b + c}."
    ))
  }
  design <- NULL
  if (!is.data.frame(data)) {
    if (is_survey_design(data)) design <- unpack_design(data)
    data <- as_data_frame(design$data %||% data, "data")
  }
  extra <- if (!is.null(supplementary)) {
    lapply(find_columns(data, supplementary, "supplementary"), column_at, x = data)
  }
  weighting <- if (!is.null(weights) || !is.null(design)) read_weights(weights, data, design)
  terms <- formula_terms(formula, attr(data, "names"), c(names(extra), weighting$column))

  evaluated <- evaluate_terms(terms, data, environment(formula))
  columns <- evaluated$columns
  row_names <- attr(data, "row.names") %||% seq_len(NROW(columns[1L][[1L]]))
  n <- length(row_names)
  weights <- weighting$values

  rows <- if (!is.null(subset)) subset_rows(evaluate_in_data(subset, data), row_names)
  if (!is.null(rows)) {
    if (!is.null(weights) && length(weights) != n) check_weights(weights, list(n = n))
    columns <- take_rows(columns, rows)
    extra <- take_rows(extra, rows)
    weights <- take_rows(list(weights), rows)[[1L]]
    row_names <- row_names[rows]
  }
  table <- table_of_columns(columns, length(row_names), as.character(row_names))
  table$source_rows <- rows
  table$blueprint$terms <- evaluated$terms
  table$blueprint$pooled_terms <- evaluated$pooled
  add_companions(check_shape(table), weights, extra)
}

as_data_frame <- function(data, name) {
  if (is.null(data) || is.data.frame(data)) {
    return(data)
  }
  if (is_remote(data)) {
    abort_briskpca("argument", c(
      "A formula would pull this whole table into memory.",
      i = "Choose the columns with {.fn dplyr::select}, and pass the table as {.arg x}."
    ))
  }
  if (!is.matrix(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(name, "a data frame or a survey design", data)
  }
  if (is.environment(data)) data <- as.list(data)
  as.data.frame(data, optional = TRUE)
}

read_weights <- function(weights, data, design) {
  values <- if (!is.null(weights)) evaluate_in_data(weights, data)
  if (!is.null(design)) {
    if (!is.null(values)) {
      abort_briskpca("weights", c(
        "A survey design brings its own weights.",
        i = "Remove {.arg weights}."
      ))
    }
    return(list(values = design$weights))
  }
  if (rlang::is_string(values)) {
    return(list(values = column_at(data, find_columns(data, values, "weights")), column = values))
  }
  source <- rlang::quo_get_expr(weights)
  if (rlang::is_call(source, c("$", "[["))) source <- source[[3L]]
  list(values = values, column = if (is.name(source) || is.character(source)) as.character(source))
}

# A list of expressions, one per term, named as the columns of the result.
formula_terms <- function(formula, variables, aside) {
  dot <- if (is.null(aside)) variables else variables[!variables %in% aside]
  sum <- cpp_split_sum(formula[[2L]], NULL)
  # all.vars() on the whole formula takes time of the order of its length squared.
  mentioned <- c(names(sum$terms), variables_in(sum$terms[cpp_computed_terms(sum$terms)]))
  if (any(mentioned == ".")) {
    if (is.null(variables)) {
      abort_briskpca("formula", c(
        "A formula with {.code .} needs data.",
        i = "Supply {.arg data}."
      ))
    }
    check_unique_names(variables, variables)
    sum <- cpp_split_sum(formula[[2L]], dot)
  }
  terms <- expand_sum(sum, dot)
  # `~ . - idd` must not quietly leave `id` in the analysis.
  unknown <- mentioned[match(mentioned, c("", ".", variables), 0L) == 0L]
  if (length(unknown) > 0L && !is.null(variables)) {
    removed <- setdiff(unknown, variables_in(terms))
    if (length(removed) > 0L) abort_absent(removed, "data")
  }
  terms
}

variables_in <- function(terms) {
  if (length(terms) > 0L) all.vars(as.expression(terms), unique = FALSE)
}

# `sum` comes from cpp_split_sum(). terms() is left only the crossed terms: it needs
# time and memory of the order of the square of the number of variables.
expand_sum <- function(sum, dot) {
  terms <- sum$terms
  subtracted <- sum$subtracted
  compound <- cpp_computed_terms(terms)
  if (length(compound) > 0L) {
    parts <- lapply(terms[compound], expand_operand, dot)
    sizes <- replace(rep.int(1L, length(terms)), compound, lengths(parts))
    origin <- rep.int(seq_along(terms), sizes)
    terms <- terms[origin]
    subtracted <- subtracted[origin]
    parts <- do.call(c, unname(parts), quote = TRUE)
    places <- origin %in% compound
    terms[places] <- parts
    names(terms)[places] <- names(parts)
  }
  names <- names(terms)
  if (any(subtracted)) {
    # A term stays if it comes after the last subtraction of its name.
    from_end <- rev(which(subtracted))
    terms <- terms[seq_along(terms) > c(0L, from_end)[match(names, names[from_end], 0L) + 1L]]
    names <- names(terms)
  }
  terms[match(names, names) == seq_along(names)]
}

expand_operand <- function(expression, dot) {
  operator <- if (is.call(expression) && is.name(expression[[1L]])) as.character(expression[[1L]])
  if (is.numeric(expression) || (identical(operator, "-") && length(expression) == 2L)) {
    return(list())
  }
  if (any(operator == c("(", "+")) && length(expression) == 2L) {
    return(expand_sum(cpp_split_sum(expression[[2L]], dot), dot))
  }
  crossed <- any(operator == c(":", "*", "^", "/", "%in%"))
  terms <- if (crossed) crossed_terms(expression, dot) else list(expression)
  names(terms) <- term_names(terms)
  terms
}

crossed_terms <- function(expression, dot) {
  columns <- if ("." %in% all.vars(expression)) list2DF(rlang::rep_named(dot, list(0)))
  formula <- stats::as.formula(call("~", expression))
  crossed <- explain_error(stats::terms(formula, data = columns), expression)
  lapply(attr(crossed, "term.labels"), str2lang)
}

term_names <- function(terms) {
  vapply(terms, function(term) if (is.name(term)) as.character(term) else deparse1(term), "")
}

subset_rows <- function(subset, row_names) {
  if (is.null(subset)) {
    return(NULL)
  }
  n <- length(row_names)
  rows <- if (is.logical(subset) && length(subset) %in% c(1L, n)) {
    which(if (length(subset) == n) subset else rep_len(subset, n), useNames = FALSE)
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
