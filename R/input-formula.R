#' Formulas
#'
#' A one-sided formula chooses the variables of a fit, and may transform them.
#' The transformation is stored, and is applied to new rows.
#'
#' # The dot
#'
#' A `.` stands for every column, other than those that are `supplementary`, that
#' hold the weights, the `cluster` or a covariate of `adjust`, or that a survey design
#' names as its clusters, strata or population sizes.
#' A message lists the columns of weights and of a design. A
#' column from which weights are only computed, as in `weights = 1 / beds`, is analysed.
#'
#' A formula has no ranges: `q1:q6` is a product and `q1 - q6` a removal. Where
#' either is plainly meant as a range, the error spells the range out.
#'
#' # Terms for new rows
#'
#' Any term that gives one value per row can be fitted. To score new rows it must
#' be built from these:
#'
#' * Columns of the data.
#' * Constants of up to 100 values. Variables of your workspace, and summaries such
#'   as `mean(x)` or `quantile(x)`, are stored with the value that they had in the fit.
#' * Functions that are known to treat each row alone: arithmetic, comparisons, the
#'   usual mathematical functions, `ifelse()`, `pmin()`, `cut()` with given breaks,
#'   `scale()`, `poly()`, `ns()`, `bs()`, a table looked up by `[`, and the like.
#' * Functions of your own whose bodies are built in the same way.
#'
#' Scoring never looks in your workspace. It refuses any other term, such as
#' `rank(x)` or `ave(x, id)`, by name. [pca_formula()] shows each term as stored.
#'
#' A term that is not defined for a value, as `log(x)` is not for a negative one, is an
#' error that names the row. Such a value is never taken as missing.
#'
#' # Missing codes
#'
#' In terms and in `subset`, codes that a column declares missing are NA. A subset
#' such as `x != 9` or `!x %in% 9` drops those rows. Any other search for such a
#' code is an error, since it could never succeed; use `is.na(x)`.
#'
#' @name pca_formulas
#' @examples
#' fit <- pca_fit(~ log(Murder) + I(Assault - mean(Assault)) + Rape, USArrests, rank. = 1)
#' pca_formula(fit)
NULL

# Reads a one-sided formula into a table. model.matrix() is avoided because it
# copies every column, and a terms object because it keeps its environment.

# `subset` and `weights` are quosures, evaluated among the columns of `data`.
formula_table <- function(formula, data, subset, weights, reading, check = check_shape) {
  if (length(formula) != 2L) {
    abort_briskpca("formula", c(
      "The formula must have no left-hand side.",
      i = "Write it as {.code ~ a + b + c}."
    ))
  }
  design <- if (is_survey_design(data)) data
  data <- as_data_frame(if (is.null(design)) data else unpack_design(design)$data, "data")
  written <- summands_of(formula[[2L]])
  reading$named <- c(character(), variables_in(written$operands[!written$subtracted]))
  check_table_form(data, reading)
  extra <- find_columns(data, reading$supplementary, "supplementary")
  weighting <- read_weights(weights, data, design)
  aside <- c(names(extra), names(find_cluster(data, reading$cluster)), all.vars(reading$adjust))
  given <- data
  delayedAssign("dot", dot_variables(data, aside, weighting, design))
  terms <- formula_terms(written, names(data), function() dot)
  if (!is.null(data) && length(c(reading$na_codes, reading$levels)) > 0L) {
    used <- which(names(data) %in% variables_in(terms))
    filtering <- which(names(data) %in% all.vars(rlang::quo_squash(subset)))
    data <- declare_columns(data, reading, used, c(extra, filtering))
    reading$applied <- applied_declarations(.subset(data, used), reading)
  }
  extra <- lapply(extra, column_at, x = data)

  env <- environment(formula) %||% baseenv()
  variables <- evaluate_terms(terms, data, env, reading$applied$levels)
  columns <- declare_categories(variables$columns, reading)
  records <- with_category_records(variables$records, columns)
  check_text_columns(columns, reading)
  row_names <- attr(data, "row.names") %||% seq_len(NROW(columns[1L][[1L]]))
  values <- weighting$values
  rows <- subset_rows(subset, data, row_names)
  refuse_undefined(variables$undefined, rows)
  if (!is.null(rows)) {
    if (!is.null(values) && length(values) != length(row_names)) {
      check_weights(values, list(n = length(row_names)))
    }
    columns <- lapply(columns, take_rows, rows)
    extra <- lapply(extra, take_rows, rows)
    values <- take_rows(values, rows)
    row_names <- row_names[rows]
  }
  row_names <- as.character(row_names)
  table <- encode_columns(columns, length(row_names), row_names, own = records)
  table[c("source_rows", "reading")] <- list(rows, reading)
  inputs <- if (is.null(rows)) variables$inputs else lapply(variables$inputs, take_rows, rows)
  table$inputs <- input_table(inputs, variables$terms)
  table$origin <- list(
    formula = TRUE, weights = weighting$source, design = if (!is.null(design)) design_note(design),
    subset = if (!is.null(rows)) written_expression(subset) %||% NA, cluster = reading$cluster
  )
  add_companions(add_row_groups(check(table), given, rows), values, extra)
}

# The records of terms, once some of their `columns` have been made nominal.
with_category_records <- function(records, columns) {
  for (j in which(vapply(columns, inherits, NA, "briskpca_nominal"))) {
    term <- records[[j]][intersect(c("term", "inputs"), names(records[[j]]))]
    records[[j]] <- c(column_records(columns[j])[[1L]], term)
  }
  records
}

dot_variables <- function(data, supplementary, weighting, design) {
  if (is.null(data)) {
    abort_briskpca("formula", c("A formula with {.code .} needs data.", i = "Supply {.arg data}."))
  }
  check_unique_names(names(data), names(data))
  aside <- if (is.null(design)) weighting$columns else design_columns(design, data)
  aside <- setdiff(aside, match(supplementary, names(data)))
  report_left_out(names(data), aside, if (is.null(design)) "weights" else "survey design")
  setdiff(names(data), c(supplementary, names(data)[aside]))
}

# The `values` of the weights, the `columns` that hold them, and their `source` in other data: the
# name of a column, an expression in the columns, or NULL if they came from elsewhere.
read_weights <- function(weights, data, design) {
  values <- evaluate_in_data(weights, data)
  if (!is.null(design)) {
    if (!is.null(values)) {
      abort_briskpca("weights", c(
        "A survey design brings its own weights.",
        i = "Remove {.arg weights}."
      ))
    }
    return(list(values = unpack_design(design)$weights))
  }
  written <- written_expression(weights)
  if (is.name(written) && as.character(written) %in% names(data)) values <- as.character(written)
  if (rlang::is_string(values)) {
    column <- find_columns(data, values, "weights")
    return(list(values = column_at(data, column), columns = column, source = values))
  }
  columns <- columns_equal_to(data, list(values))
  own <- length(all.vars(written)) > 0L && all(all.vars(written) %in% names(data))
  source <- if (own) written else if (length(columns) > 0L) names(data)[columns[1L]]
  list(values = values, columns = columns, source = source)
}

# What the user wrote, without its environment; NULL if it has values in it, and so perhaps data.
written_expression <- function(quosure) {
  expression <- rlang::quo_squash(quosure)
  if (is.language(expression) && all(lengths(constants_in(expression)) <= 1L)) {
    rlang::zap_srcref(expression)
  }
}

unweighted_formula_table <- function(formula, data, subset, reading) {
  refuse_imputations(data)
  formula_table(formula, data, subset, rlang::quo(NULL), reading)
}
