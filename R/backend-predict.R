# Scores a table inside its engine: the result is a lazy table.
predict_remote <- function(fit, newdata, factors, missing) {
  equations <- score_equations(fit, factors, missing)
  engine <- engine_of(newdata)
  prototype <- engine$prototype(newdata)
  equations <- match_equations(equations, fit, prototype)
  check_score_names(equations, names(prototype), inherits(newdata, "tbl_lazy"))
  engine$score(newdata, equations)
}

# A score is a sum of terms. Each has its `rows` of `center` and `slopes`: one, or one for each
# category. It `reads` some of the `columns`, each by its entry in `records`, and has an entry in
# `calls` if it is computed from them. Covariates are `kept` beside the scores.
score_equations <- function(fit, factors, missing) {
  require_scorer(fit)
  form <- linear_form(fit)
  check_engine_rule(fit, missing)
  encoder <- form$encoder
  first <- term_columns(encoder)
  records <- records_by_column(encoder)[first]
  names <- filled_names(encoder$columns, encoder$width)[first]
  nominal <- is_indicator(encoder)[first]
  names[nominal] <- encoder$variables[column_variables(encoder)[first][nominal]]
  check_unique_names(names, names)

  inputs <- lapply(seq_along(names), function(i) stats::setNames(records[i], names[i]))
  calls <- vector("list", length(names))
  computed <- records_with(records, "term")
  translated <- lapply(records[computed], engine_variable)
  check_translated(encoder$variables[column_variables(encoder)[first][computed]], translated)
  inputs[computed] <- field_of(translated, "inputs")
  calls[computed] <- field_of(translated, "call")
  terms <- rep(seq_along(inputs), lengths(inputs))
  inputs <- do.call(c, inputs)
  list(
    columns = names(inputs), records = unname(inputs), logical = logical(length(terms)),
    kept = first[terms] > fit$encoder$width, reads = split(seq_along(terms), terms),
    names = names, calls = calls, rows = Map(seq, first, c(first[-1L] - 1L, encoder$width)),
    center = form$center, slopes = scale_columns(form$slopes, factors)
  )
}

# The `inputs` of a computed variable and its `call`; NULL if an engine cannot compute it.
engine_variable <- function(record) {
  term <- record$term
  if (!is.null(record$levels)) {
    # The levels of factor(x) are looked up in the column itself.
    plain <- rlang::is_call(term, c("as.character", "factor", "ordered")) && is.name(term[[2L]]) &&
      all(rlang::names2(term)[-(1:2)] == "levels")
    own <- record[!names(record) %in% c("term", "inputs")]
    return(if (plain) list(inputs = stats::setNames(list(own), as.character(term[[2L]]))))
  }
  inputs <- record$inputs
  call <- if (is.language(term) && is.null(record$parts)) engine_term(by_ranks(term, inputs))
  # A column is read in one way, as text or as a number.
  if (!is.null(call) && !any(text_inputs(call) %in% all.vars(without_text(call)))) {
    inputs[text_inputs(call)] <- list(list(compared = TRUE))
    list(inputs = inputs, call = call)
  }
}

check_translated <- function(names, translated) {
  refused <- unique(names[lengths(translated) == 0L])
  if (length(refused) > 0L) {
    abort_briskpca("computed_term", c(
      "{columns_phrase(column_labels(refused, seq_along(refused)), 'Term')} cannot be computed \\
       outside R.",
      i = "Add the values to the table as a column, and fit that. {.code ?pca_sql} lists the \\
       functions that an engine can compute."
    ))
  }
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
  wanted <- unique(equations$columns)
  named <- !is.null(fit$encoder$columns) || is_adjusted(fit)
  encoder <- new_encoder(if (named) wanted, width = length(wanted))
  positions <- match_variables(encoder, prototype, "newdata")
  used <- .subset(prototype, positions[match(equations$columns, wanted)])
  own <- column_records(used)
  ranked <- lengths(field_of(equations$records, "levels")) > 0L |
    lengths(field_of(equations$records, "compared")) > 0L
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
  scores <- c(colnames(equations$slopes), if (has_domains(equations)) "out_of_domain")
  hiding <- ignore_case & toupper(names) %in% toupper(scores) & !names %in% equations$columns
  taken <- which(names %in% scores | hiding)
  if (length(taken) > 0L) {
    abort_briskpca("duplicate_names", c(
      "{.arg newdata} already has {columns_phrase(column_labels(names, taken), 'column')}.",
      i = "Rename or remove {cli::qty(length(taken))}{?it/them}, to make room for the scores."
    ))
  }
}

has_domains <- function(equations) length(unlist(lapply(equations$calls, domain_tests))) > 0L

# A function that writes a lowered `call` on the columns that term `i` reads.
term_writer <- function(equations, columns, dialects) {
  function(i, call = equations$calls[[i]], type = "n") {
    own <- equations$reads[[i]]
    inputs <- Map(render_value, columns[own], equations$records[own], dialects[own])
    if (is.null(call)) {
      return(inputs[[1L]])
    }
    render_term(call, stats::setNames(inputs, equations$columns[own]), dialects[[own[1L]]], type)
  }
}

# Each component's score in a dialect, whose three operations each take vectors of terms.
render_scores <- function(equations, columns, dialects, subtract, multiply, add) {
  leading <- vapply(equations$reads, `[`, 1L, 1L)
  nominal <- vapply(equations$records[leading], is_nominal, NA)
  values <- lapply(which(!nominal), term_writer(equations, columns, dialects))
  single <- unlist(equations$rows[!nominal])
  centred <- subtract(values, equations$center[single])
  lapply(asplit(equations$slopes, 2L), function(slopes) {
    terms <- vector("list", length(nominal))
    terms[!nominal] <- multiply(centred, as.vector(slopes[single]))
    terms[nominal] <- lapply(which(nominal), function(i) {
      own <- as.vector(slopes[equations$rows[[i]]])
      by_category <- own - sum(own * equations$center[equations$rows[[i]]])
      j <- leading[i]
      render_value(columns[[j]], equations$records[[j]], dialects[[j]], by_category)
    })
    balanced_sum(terms, add)
  })
}

# The column `out_of_domain`, in a list, if any term has a domain. It names the first term that has
# no value in a row for that reason.
render_domain_report <- function(equations, columns, dialects) {
  write <- term_writer(equations, columns, dialects)
  dialect <- dialects[[1L]]
  limited <- which(lengths(lapply(equations$calls, domain_tests)) > 0L)
  reports <- lapply(limited, function(i) {
    term <- equations$calls[[i]]
    # A missing input leaves the tests unknown, and is no fault.
    passed <- Reduce(function(a, b) call("&", a, b), unique(domain_tests(term)))
    failed <- write(i, call("&", call("!", passed), call("is.na", term)), "l")
    names <- lapply(c(equations$names[i], NA), dialect$constant)
    dialect$apply("choose", c(list(failed), names))
  })
  first_of <- function(a, b) Map(function(...) dialect$apply("coalesce", list(...)), a, b)
  if (length(reports) > 0L) list(out_of_domain = balanced_sum(reports, first_of))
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
  replaced <- setdiff(equations$columns, equations$columns[equations$kept])
  dplyr::select(dplyr::mutate(x, !!!scores), !dplyr::all_of(replaced))
}
