# Reads a one-sided formula into a table. model.matrix() is avoided because it
# copies every column, and a terms object because it keeps its environment.

# `subset` and `weights` are quosures, evaluated among the columns of `data`.
formula_table <- function(formula, data, subset, weights, supplementary) {
  if (length(formula) != 2L) {
    abort_briskpca("formula", c(
      "The formula must have no left-hand side.",
      i = "Write it as {.code ~ a + b + c}."
    ))
  }
  if (is_remote(data)) {
    abort_briskpca("argument", c(
      "A formula would pull this whole table into memory.",
      i = "Choose the columns with {.fn dplyr::select}, and pass the table as {.arg x}."
    ))
  }
  design <- if (is_survey_design(data)) unpack_design(data)
  data <- as_data_frame(design$data %||% data, "data")
  aside <- find_columns(data, supplementary, "supplementary")
  weighting <- read_weights(weights, data, design)
  terms <- formula_terms(formula, data, c(names(aside), weighting$column))

  evaluated <- evaluate_terms(terms, data, environment(formula))
  columns <- evaluated$columns
  n <- if (length(columns) > 0L) NROW(columns[[1L]]) else NROW(data)
  row_names <- as.character(attr(data, "row.names") %||% seq_len(n))
  weights <- weighting$values
  extra <- lapply(aside, column_at, x = data)

  rows <- subset_rows(evaluate_in_data(subset, data), row_names)
  if (!is.null(rows)) {
    if (!is.null(weights) && length(weights) != n) check_weights(weights, list(n = n))
    columns <- lapply(columns, take_rows, rows)
    extra <- lapply(extra, take_rows, rows)
    weights <- take_rows(weights, rows)
    row_names <- row_names[rows]
  }
  table <- table_of_columns(columns, length(row_names), row_names)
  table$source_rows <- rows
  table$blueprint$terms <- evaluated$terms
  table$blueprint$pooled_terms <- evaluated$pooled
  add_companions(check_shape(table), weights, extra)
}

as_data_frame <- function(data, name) {
  if (is.null(data) || is.data.frame(data)) {
    return(data)
  }
  if (!is.matrix(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(name, "a data frame or a survey design", data)
  }
  if (is.environment(data)) data <- as.list(data)
  as.data.frame(data, optional = TRUE)
}

read_weights <- function(weights, data, design) {
  values <- evaluate_in_data(weights, data)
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
formula_terms <- function(formula, data, aside) {
  variables <- names(data)
  if ("." %in% all.vars(formula)) {
    if (is.null(data)) {
      abort_briskpca(
        "formula",
        c("A formula with {.code .} needs data.", i = "Supply {.arg data}.")
      )
    }
    check_unique_names(variables, variables)
  }
  terms <- expand_terms(formula[[2L]], setdiff(variables, aside))
  # `~ . - idd` must not quietly leave `id` in the analysis.
  removed <- setdiff(all.vars(formula), c(".", variables, unlist(lapply(terms, all.vars))))
  if (length(removed) > 0L && !is.null(data)) abort_absent(removed, "data")
  terms[!duplicated(names(terms))]
}

# Sums and differences are expanded here, by a loop: terms() needs time and
# memory of the order of the square of the number of variables.
expand_terms <- function(expression, dot) {
  steps <- list()
  while (rlang::is_call(expression, c("+", "-"), n = 2L)) {
    steps[[length(steps) + 1L]] <- as.list(expression)[-2L]
    expression <- expression[[2L]]
  }
  terms <- expand_operand(expression, dot)
  for (step in rev(steps)) {
    operand <- expand_operand(step[[2L]], dot)
    if (identical(step[[1L]], quote(`+`))) {
      terms[length(terms) + seq_along(operand)] <- operand
    } else {
      terms <- terms[!term_names(terms) %in% term_names(operand)]
    }
  }
  stats::setNames(terms, term_names(terms))
}

expand_operand <- function(expression, dot) {
  if (identical(expression, quote(.))) {
    return(lapply(dot, as.name))
  }
  if (is.numeric(expression) || rlang::is_call(expression, "-", n = 1L)) {
    return(list())
  }
  if (rlang::is_call(expression, c("(", "+"), n = 1L)) {
    return(unname(expand_terms(expression[[2L]], dot)))
  }
  if (!rlang::is_call(expression, c(":", "*", "^", "/", "%in%"))) {
    return(list(expression))
  }
  columns <- list2DF(stats::setNames(rep(list(0), length(dot)), dot))
  crossed <- stats::terms(stats::as.formula(call("~", expression)), data = columns)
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

# Unlike `[`, this keeps labels and declared missing codes whatever is loaded.
take_rows <- function(column, rows) {
  if (length(dim(column)) == 2L) {
    return(column[rows, , drop = FALSE])
  }
  if (!is.atomic(column) || is.null(column)) {
    return(column[rows])
  }
  taken <- .subset(column, rows)
  kept <- setdiff(names(attributes(column)), c("names", "dim", "dimnames", "tsp"))
  attributes(taken) <- attributes(column)[kept]
  taken
}
