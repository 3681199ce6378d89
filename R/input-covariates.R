# Reads `adjust` and `level`, and gives a table the `covariates` and `clusters` of its rows.

# The part of a reading that comes from those two arguments.
adjustment_reading <- function(adjust, level, cluster) {
  if (!is.null(adjust) && !rlang::is_formula(adjust, lhs = FALSE)) {
    abort_argument("adjust", "NULL or a one-sided formula, such as `~ age + sex`", adjust)
  }
  if ("." %in% all.vars(adjust)) {
    abort_briskpca("formula", c(
      "{.arg adjust} cannot have a dot, which would leave nothing to analyse.",
      i = "Name each covariate."
    ))
  }
  check_choice(level, "level", c("total", "within", "between"))
  if (level != "total" && is.null(cluster)) {
    abort_briskpca("argument", c(
      "{.code level = \"{level}\"} needs to know which rows belong together.",
      i = "Name that column as {.arg cluster}."
    ))
  }
  list(adjust = adjust, level = level)
}

# `data` has all the columns, and `rows` are those of its rows that the table has, or NULL for all.
add_row_groups <- function(table, data, rows = NULL) {
  reading <- table$reading
  if (!is.null(reading$cluster)) table$clusters <- cluster_numbers(data, reading$cluster, rows)
  if (is.null(reading$adjust)) {
    return(table)
  }
  height <- if (is.null(rows)) table$n else NROW(data)
  table$covariates <- read_covariates(data, reading, rows, height)
  # The screen looks for codes of no answer in them, as in the inputs of a formula.
  numbers <- table$covariates$blocks
  numbers <- numbers[setdiff(seq_along(numbers), nominal_variables(table$covariates$encoder))]
  numbers <- numbers[names(numbers) %in% column_names(data)]
  mentioned <- table$inputs$mentioned
  table$inputs <- input_table(c(table$inputs$blocks, numbers), NULL)
  if (!is.null(table$inputs)) table$inputs$mentioned <- mentioned
  table
}

cluster_numbers <- function(data, name, rows = NULL) {
  column <- column_at(data, find_cluster(data, name))
  group_numbers(if (is.null(rows)) column else take_rows(column, rows))
}

read_covariates <- function(data, reading, rows, height) {
  env <- environment(reading$adjust) %||% baseenv()
  present <- which(column_names(data) %in% all.vars(reading$adjust))
  columns <- lapply(stats::setNames(present, column_names(data)[present]), column_at, x = data)
  data <- structure(columns, row.names = .set_row_names(height), class = "data.frame")
  # Codes and levels that were given for all the items are not meant for an age or a site.
  own <- lapply(reading[c("na_codes", "levels")], function(given) {
    if (is.list(given) && any(names(given) %in% names(data))) given[names(given) %in% names(data)]
  })
  data <- declare_columns(data, own, integer())
  terms <- formula_terms(summands_of(reading$adjust[[2L]]), names(data), NULL)
  random <- Filter(function(term) rlang::is_call(term, c("|", "||")), terms)
  if (length(terms) == 0L || length(random) > 0L) {
    abort_briskpca("formula", c(
      "{.arg adjust} needs at least one covariate, and takes no random effects.",
      i = "Name the covariates, as in {.code ~ age + site}. For repeated visits, use \\
       {.arg cluster} and {.arg level}."
    ))
  }
  variables <- evaluate_terms(split_interactions(terms, data, env), data, env, names(own$levels))
  refuse_undefined(variables$undefined, rows)
  columns <- variables$columns
  if (!is.null(rows)) columns <- lapply(columns, take_rows, rows)
  nominal <- vapply(columns, is_categorical, NA)
  columns[nominal] <- lapply(columns[nominal], as_categories)
  check_covariate_categories(columns[nominal])
  records <- with_category_records(variables$records, columns)
  table <- encode_columns(columns, NROW(columns[[1L]]), NULL, own = records)
  table$source_rows <- rows
  table
}

# As in lm(), and also numbers that all have a value label, as the sites in an SPSS file do.
is_categorical <- function(column) {
  labels <- column_record(attributes(column))$value_labels
  is_seen_as_words(column) || (!is.null(labels) && all(plain_values(column) %in% c(labels, NA)))
}

# A product with a categorical covariate becomes one product for each of its categories.
split_interactions <- function(terms, data, env) {
  terms <- unlist(lapply(unname(terms), function(term) {
    factors <- product_factors(term)
    choices <- lapply(factors, function(factor) {
      value <- if (length(factors) > 1L) term_value(factor, term_mask(data), env)
      if (is.null(value) || !is_categorical(value)) {
        return(list(factor))
      }
      categories <- sort(unique(if (is.factor(value)) as.character(value) else plain_values(value)))
      lapply(categories, function(category) bquote((.(factor) == .(category))))
    })
    cross <- function(a, b) unlist(lapply(a, \(x) lapply(b, \(y) call(":", x, y))), FALSE)
    Reduce(cross, choices)
  }), recursive = FALSE)
  stats::setNames(terms, term_names(terms))
}

check_covariate_categories <- function(columns) {
  counts <- vapply(columns, nlevels, 1L)
  many <- which(counts > limits$categories)
  if (length(many) > 0L) {
    abort_briskpca("too_large", c(
      "The covariate {.var {names(many)[1]}} has {format_count(counts[many[1]])} categories; the \\
       limit is {limit_text('categories')}.",
      i = "To remove the mean of each, use {.arg cluster} and {.code level = \"within\"}."
    ))
  }
}
