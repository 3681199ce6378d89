# Scores a table inside its engine: the result is a lazy table.
predict_remote <- function(fit, newdata, factors, missing) {
  if (prediction_rule(fit, missing) != "omit") {
    abort_briskpca("argument", c(
      "Inside an engine, an incomplete row can only score NULL.",
      i = "Set {.code missing = \"omit\"}, or bring the rows into R with {.fn dplyr::collect}."
    ))
  }
  engine <- engine_of(newdata)
  prototype <- engine$prototype(newdata)
  equations <- match_equations(score_equations(fit, factors), fit, prototype)
  check_score_names(equations, names(prototype), inherits(newdata, "tbl_lazy"))
  engine$score(newdata, equations)
}

# Score j is the sum over i of (value of columns[i] - center[i]) * slopes[i, j],
# where a column becomes a value by its entry in `rules`.
score_equations <- function(fit, factors) {
  blueprint <- fit$blueprint
  computed <- names(blueprint$terms)[cpp_computed_terms(blueprint$terms)]
  if (length(computed) > 0L) {
    abort_briskpca("computed_term", c(
      "{columns_phrase(column_labels(computed, seq_along(computed)), 'Term')} cannot be \\
       computed outside R.",
      i = "Add the values to the table as a column, and fit that."
    ))
  }
  transform <- known_transform(fit)
  columns <- variable_names(fit)
  check_unique_names(columns, columns)
  rules <- vector("list", length(columns))
  if (!is.null(blueprint$rules)) rules <- blueprint$rules[match(columns, blueprint$variables)]
  list(
    columns = columns, rules = rules, logical = logical(length(columns)),
    center = unname(transform$center),
    slopes = scale_columns(fit$rotation / transform$scale, factors)
  )
}

# Finds the columns in a table with this prototype, and checks their types.
match_equations <- function(equations, fit, prototype) {
  blueprint <- list(names = fit$blueprint$names)
  positions <- match_columns(blueprint, prototype, "newdata") %||% seq_along(prototype)
  if (length(positions) != length(equations$columns)) {
    abort_briskpca("column_count", c(
      "{.arg newdata} has {length(positions)} column{?s}, but the fit has \\
       {length(equations$columns)}.",
      i = "Columns without names are matched by position."
    ))
  }
  used <- .subset(prototype, positions)
  as_levels <- vapply(equations$rules, function(rule) !is.null(rule$levels), NA)
  # A factor's codes, or a duration's ticks, are not the numbers that were fitted.
  for (j in which(vapply(used, inherits, NA, "difftime"))) {
    abort_briskpca("not_numeric", c(
      "Column {column_labels(names(used), j)} is a duration, which an engine cannot score.",
      i = "Convert it to a number of {equations$rules[[j]]$units %||% 'the fitted units'}."
    ))
  }
  check_numeric(used[!as_levels], hint = FALSE)
  declared <- cpp_describe_columns(used, 0L, NULL)$codes
  if (!is.null(declared)) equations$rules <- Map(add_codes, equations$rules, declared)
  equations$columns <- names(used)
  equations$logical <- vapply(used, is.logical, NA)
  equations
}

# In SQL, a column that stays would hide a score whose name differs only in case.
check_score_names <- function(equations, names, ignore_case) {
  scores <- colnames(equations$slopes)
  hiding <- ignore_case & toupper(names) %in% scores & !names %in% equations$columns
  taken <- which(names %in% scores | hiding)
  if (length(taken) > 0L) {
    abort_briskpca("duplicate_names", c(
      "{.arg newdata} already has {columns_phrase(column_labels(names, taken), 'column')}.",
      i = "Rename or remove {cli::qty(length(taken))}{?it/them}, to make room for the scores."
    ))
  }
}

# Engines limit the depth of an expression, so the terms are added in a balanced tree.
balanced_sum <- function(terms, add) {
  while (length(terms) > 1L) {
    left <- seq.int(1L, length(terms) - 1L, by = 2L)
    terms <- c(Map(add, terms[left], terms[left + 1L]), terms[-c(left, left + 1L)])
  }
  terms[[1L]]
}

replace_by_scores <- function(x, equations, scores) {
  dplyr::select(dplyr::mutate(x, !!!scores), !dplyr::all_of(equations$columns))
}
