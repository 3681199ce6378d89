# Scores a table inside its engine: the result is a lazy table.
predict_remote <- function(fit, newdata, factors, missing) {
  equations <- score_equations(fit, factors, missing)
  engine <- engine_of(newdata)
  prototype <- engine$prototype(newdata)
  equations <- match_equations(equations, fit, prototype)
  check_score_names(equations, names(prototype), inherits(newdata, "tbl_lazy"))
  engine$score(newdata, equations)
}

# A score has a term for each of the `columns`, which is read by its entry in `records`. `rows` are
# that term's rows of `center` and `slopes`: one, or one for each category.
score_equations <- function(fit, factors, missing) {
  require_loadings(fit)
  slopes <- score_coefficients(fit)
  computed <- records_with(fit$encoder$records, "term")
  if (length(computed) > 0L) {
    abort_briskpca("computed_term", c(
      "{columns_phrase(column_labels(fit$encoder$variables, computed), 'Term')} cannot be \\
       computed outside R.",
      i = "Add the values to the table as a column, and fit that."
    ))
  }
  check_engine_rule(fit, missing)
  transform <- known_transform(fit)
  encoder <- fit$encoder
  first <- term_columns(encoder)
  indicator <- is_indicator(encoder)
  columns <- variable_names(fit)
  columns[indicator] <- encoder$variables[column_variables(encoder)[indicator]]
  columns <- columns[first]
  check_unique_names(columns, columns)
  list(
    columns = columns, records = records_by_column(encoder)[first],
    rows = Map(seq, first, c(first[-1L] - 1L, encoder$width)),
    logical = logical(length(columns)), center = unname(transform$center),
    slopes = scale_columns(slopes / transform$scale, factors)
  )
}

check_engine_rule <- function(fit, missing) {
  # Probabilistic PCA imputes unasked. Where it met no missing value, nobody has relied on that.
  unasked <- is.null(missing) && fit$spec$model == "probabilistic" && sum(fit$gaps$cells) == 0L
  if (unasked && prediction_rule(fit, missing) == "impute") {
    inform_briskpca("not_imputed", "Outside R, an incomplete row scores NULL.")
  } else if (prediction_rule(fit, missing) != "omit") {
    abort_briskpca("argument", c(
      "Outside R, an incomplete row can only score NULL.",
      i = "Accept that with {.code missing = \"omit\"}, or score the rows in R."
    ))
  }
}

# Finds the columns in a table with this prototype, and checks their types.
match_equations <- function(equations, fit, prototype) {
  named <- if (!is.null(fit$encoder$columns)) equations$columns
  encoder <- new_encoder(named, width = length(equations$columns))
  used <- .subset(prototype, match_variables(encoder, prototype, "newdata"))
  own <- column_records(used)
  ranked <- lengths(field_of(equations$records, "levels")) > 0L
  for (j in which(!ranked)) {
    # An engine would read a duration's ticks, and cannot match codes by their labels.
    if (!is.null(own[[j]]$duration)) {
      abort_briskpca("not_numeric", c(
        "Column {column_labels(names(used), j)} is a duration, which an engine cannot score.",
        i = "Convert it to a number of {equations$records[[j]]$duration %||% 'the fitted units'}."
      ))
    }
    record <- equations$records[[j]]
    check_same_meaning(own[[j]], record[names(record) != "parts"], column_labels(names(used), j))
  }
  for (j in which(ranked)) {
    record <- equations$records[[j]]
    if (is_worded(used[[j]])) record$category_codes <- NULL
    if (is_nominal(record) && !is.null(own[[j]]$value_labels)) {
      record$category_codes <- own[[j]]$value_labels
    }
    equations$records[[j]] <- record
  }
  check_numeric(used[!ranked])
  equations$records <- Map(add_codes, equations$records, own)
  equations$columns <- names(used)
  equations$logical <- vapply(used, is.logical, NA)
  equations
}

# In SQL, a column that stays would hide a score whose name differs only in case.
check_score_names <- function(equations, names, ignore_case) {
  scores <- colnames(equations$slopes)
  hiding <- ignore_case & toupper(names) %in% toupper(scores) & !names %in% equations$columns
  taken <- which(names %in% scores | hiding)
  if (length(taken) > 0L) {
    abort_briskpca("duplicate_names", c(
      "{.arg newdata} already has {columns_phrase(column_labels(names, taken), 'column')}.",
      i = "Rename or remove {cli::qty(length(taken))}{?it/them}, to make room for the scores."
    ))
  }
}

# Each component's score in a dialect, whose `times(value, center, slope)` writes one term.
render_scores <- function(equations, columns, dialects, times, add) {
  nominal <- vapply(equations$records, is_nominal, NA)
  values <- Map(render_value, columns[!nominal], equations$records[!nominal], dialects[!nominal])
  single <- unlist(equations$rows[!nominal])
  lapply(asplit(equations$slopes, 2L), function(slopes) {
    terms <- vector("list", length(nominal))
    terms[!nominal] <- times(values, equations$center[single], as.vector(slopes[single]))
    terms[nominal] <- lapply(which(nominal), function(i) {
      own <- as.vector(slopes[equations$rows[[i]]])
      by_category <- own - sum(own * equations$center[equations$rows[[i]]])
      render_value(columns[[i]], equations$records[[i]], dialects[[i]], by_category)
    })
    balanced_sum(terms, add)
  })
}

# Engines limit the depth of an expression, so the terms are added in a balanced tree.
# `add` takes two vectors of terms.
balanced_sum <- function(terms, add) {
  while (length(terms) > 1L) {
    left <- seq.int(1L, length(terms) - 1L, by = 2L)
    terms <- c(add(terms[left], terms[left + 1L]), terms[-c(left, left + 1L)])
  }
  terms[[1L]]
}

replace_by_scores <- function(x, equations, scores) {
  dplyr::select(dplyr::mutate(x, !!!scores), !dplyr::all_of(equations$columns))
}
