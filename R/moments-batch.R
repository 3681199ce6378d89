# Reads one batch of rows into a summary.

# How each batch is read. It travels to Spark's workers, so it holds plain values only.
batch_reading <- function(weights, weight_type, missing, threads, reading) {
  c(reading, list(
    weights = weights,
    weight_type = check_choice(weight_type, "weight_type", c("sampling", "frequency")),
    missing = check_choice(missing, "missing", c("omit", "fail", "pairwise")),
    threads = threads,
    first_row = 1
  ))
}

batch_moments <- function(x, reading) {
  table <- batch_table(x, reading)
  check_matrix_order(table$p, "A summary")
  paired <- reading$missing == "pairwise"
  if (paired) {
    nominal <- table$encoder$variables[nominal_variables(table$encoder)]
    if (length(nominal) > 0L) {
      abort_briskpca("argument", c(
        "The categories of {.var {nominal}} must come from the same rows, and cannot be paired.",
        i = "Leave {cli::qty(length(nominal))}{?it/them} out, or use {.code missing = \"omit\"}."
      ))
    }
    check_limit(table$p, "pairwise", "Pairwise sums would pair {size} columns", "Select fewer.")
  }
  core <- run_on_batch(if (paired) cpp_pair_moments else cpp_moments, table, reading)
  screen_table(table, core$profile)
  gaps <- list(omitted = core$omitted, cells = stats::setNames(core$cells, table$names))
  weight_type <- if (!is.null(reading$weights)) reading$weight_type
  counts <- identical(weight_type, "frequency")
  size <- if (counts) core$sums$weight else core$sums$rows * core$efficiency
  moments <- new_moments(core$sums, gaps, as.double(table$n), weight_type, size, table$encoder)
  moments$pairs <- core$pairs
  moments$cells <- small_cells(table, reading, gaps, reading$threads, always = TRUE)
  moments
}

run_on_batch <- function(job, table, reading, ...) {
  options <- fit_options(table, weight_type = reading$weight_type, missing = reading$missing)
  run_core(job, table, options, ..., threads = reading$threads, messages = batch_messages)
}

batch_messages <- list(
  missing = c(
    "{subject} {cli::qty(count)}{?has/have} missing values, in {columns_phrase(rows, 'row')}.",
    i = "Set {.arg missing} to {.val omit}."
  ),
  changed_source = c(
    "The rows changed between the first and the second pass.",
    i = "Fit a table that stays the same, such as a stored copy of the query."
  )
)

# As as_table(), but a batch may have fewer than two rows, and none that count.
batch_table <- function(x, reading) {
  parts <- if (is.null(reading$formula)) {
    set_aside(as_rectangle(x), reading$weights, reading)
  } else {
    formula_batch(as_data_frame(x, "data"), reading)
  }
  table <- parts$table
  if (table$p == 0L) check_shape(table)
  if (reading$first_row > 1) table$source_rows <- reading$first_row:(reading$first_row + table$n)
  if (!is.null(parts$weights)) table$weights <- check_part_weights(parts$weights, table)
  table
}

# As set_aside(), for the terms of a formula.
formula_batch <- function(data, reading) {
  weights <- reading$weights
  if (rlang::is_string(weights)) {
    reading$supplementary <- weights
    weights <- find_weights(data, weights)
  }
  if (reading$missing == "pairwise") data <- with_absent_inputs(data, reading$formula)
  none <- rlang::quo(NULL)
  table <- formula_table(reading$formula, data, none, none, reading, identity)
  list(table = table, weights = weights)
}

# A site may lack a column altogether.
with_absent_inputs <- function(data, formula) {
  is_absent <- function(name) !is.atomic(get0(name, environment(formula), ifnotfound = list()))
  inputs <- free_variables(formula[[length(formula)]])
  absent <- Filter(is_absent, setdiff(inputs, c(".", names(data))))
  if (length(absent) > 0L) {
    inform_briskpca("absent_column", "{.var {absent}} {?is/are} absent, and taken as missing.")
    data[absent] <- list(rep(NA_real_, nrow(data)))
  }
  data
}
