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
    if (is_survey_design(data)) design <- c(unpack_design(data), list(object = data))
    data <- as_data_frame(design$data %||% data, "data")
  }
  extra <- if (!is.null(supplementary)) {
    lapply(find_columns(data, supplementary, "supplementary"), column_at, x = data)
  }
  values <- if (!is.null(weights) || !is.null(design)) read_weights(weights, data, design)
  # Only a dot makes use of the last argument.
  terms <- formula_terms(
    formula, attr(data, "names"), c(names(extra), weight_columns(weights, values, data, design))
  )

  evaluated <- evaluate_terms(terms, data, environment(formula))
  columns <- evaluated$columns
  row_names <- attr(data, "row.names") %||% seq_len(NROW(columns[1L][[1L]]))
  n <- length(row_names)
  weights <- values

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
  table$blueprint$codings <- evaluated$codings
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
  if (is.environment(data)) data <- Filter(Negate(is.function), as.list(data))
  if (!is.matrix(data)) {
    # as.data.frame() would recycle a short column. Only a single value may be repeated.
    heights <- vapply(data, NROW, 1)
    check_heights(data[heights != 1], max(heights, 0))
  }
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
    return(design$weights)
  }
  if (rlang::is_string(values)) column_at(data, find_columns(data, values, "weights")) else values
}

# The columns from which the weights come: the one that `quosure` names, and any that is a multiple
# of the `values` or of their inverse.
weight_columns <- function(quosure, values, data, design) {
  named <- if (!is.null(quosure) && rlang::quo_is_symbol(quosure)) rlang::as_name(quosure)
  # Calibration changes a design's weights, but not the probabilities of its stages.
  stages <- .subset2(design$object, "allprob")
  multiples <- NULL
  for (weights in if (is.list(stages)) stages else list(plain_values(values))) {
    if (is.numeric(weights)) multiples <- c(multiples, cpp_multiples(data, as.double(weights)))
  }
  replicates <- dimnames(.subset2(design$object, "repweights"))[[2L]]
  c(named, attr(data, "names")[multiples], replicates)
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
