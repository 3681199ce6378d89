#' Tables in Arrow, a database or Spark
#'
#' [pca_fit()][pca_fit.briskpca_moments], [pca_moments()] and
#' [predict()][predict.briskpca] take tables that do not fit in R's memory.
#' Choose rows with dplyr first, and columns with a formula, `select()` or
#' `supplementary`. A formula's terms must not depend on other rows.
#' NULL is a missing value. Row numbers in
#' messages count rows in the order read.
#'
#' | Table | How it is read | Needs |
#' |---|---|---|
#' | Arrow dataset, table, reader or dplyr query | One record batch at a time | arrow, dplyr |
#' | dbplyr table in SQLite or PostgreSQL | One query, fetched in batches | DBI, dbplyr, dplyr |
#' | dbplyr table in DuckDB | In batches from a temporary table | the same, and duckdb |
#' | sparklyr table | Inside Spark; only summaries reach the driver | sparklyr, arrow |
#'
#' # Memory
#'
#' Parquet files are read one row group at a time, so memory follows the size of
#' a row group. CSV files, and queries that use a partition column, a join or a
#' sort, go through Arrow's own scanner, which reads ahead and can take gigabytes.
#'
#' DuckDB's R client holds a whole result in memory. The chosen columns are
#' therefore copied to a temporary table, which DuckDB moves to disk beyond its
#' `memory_limit`. It is dropped afterwards.
#'
#' The option `briskpca.batch_values` sets how many values a batch from a
#' database, Spark or Arrow's scanner holds. The default is 2^21, or 16 MB.
#'
#' # Spark
#'
#' Each worker needs R with briskpca and arrow installed. Libraries of the
#' driver are searched too where the worker can see them, as in local mode.
#' Spark runs the tasks in parallel, so each uses one thread unless `threads`
#' says otherwise. The progress bar counts finished tasks, and an interrupt
#' cancels the rest. Row numbers in messages count from the start of a batch.
#' sparklyr itself cannot open a table with a backtick or an unpaired quote in a name.
#'
#' @name pca_engines
#' @examplesIf rlang::is_installed(c("dbplyr", "dplyr", "RSQLite"))
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(con, "iris", iris)
#' flowers <- dplyr::tbl(con, "iris")
#' fit <- pca_fit(flowers, scale. = TRUE, rank. = 2, supplementary = "Species")
#' predict(fit, flowers)
#' DBI::dbDisconnect(con)
NULL

is_remote <- function(x) inherits(x, c("tbl_lazy", "ArrowObject", "arrow_dplyr_query"))

# What differs between engines:
#
# prototype(x)                   The columns, as a data frame without rows.
# each_part(remote, step, emit)  Calls emit(step(batch, reading), rows) for each batch.
# score(x, equations)            Adds the scores lazily; see backend-predict.R.
engine_of <- function(x) {
  if (inherits(x, "tbl_spark")) {
    rlang::check_installed(c("arrow", "DBI", "dplyr", "sparklyr"), "to read a Spark table.")
    list(prototype = spark_prototype, each_part = spark_parts, score = database_scores)
  } else if (inherits(x, "tbl_lazy")) {
    rlang::check_installed(c("DBI", "dbplyr", "dplyr"), "to read a database table.")
    list(prototype = database_prototype, each_part = database_parts, score = database_scores)
  } else {
    rlang::check_installed(c("arrow", "dplyr"), "to read Arrow data.")
    list(prototype = arrow_prototype, each_part = arrow_parts, score = arrow_scores)
  }
}

# Checks the columns and the arguments without reading a row.
open_remote <- function(x, reading) {
  if (!is.null(reading$weights) && !rlang::is_string(reading$weights)) {
    abort_argument(
      "weights", "the name of a column when the rows are not in memory", reading$weights
    )
  }
  engine <- engine_of(x)
  prototype <- engine$prototype(x)
  empty <- batch_moments(prototype, reading)
  columns <- setdiff(names(prototype), setdiff(reading$supplementary, reading$weights))
  if (!is.null(reading$formula) && !"." %in% all.vars(reading$formula)) {
    columns <- intersect(columns, c(all.vars(reading$formula), reading$weights))
  }
  check_unique_names(columns, names(prototype))
  if (!is.null(reading$mixed)) {
    reading$mixed$nominal <- empty$encoder$variables[nominal_variables(empty$encoder)]
  }
  # A batch may have no answer in a column, and so no type, but must be read like the others.
  if (!is.null(reading$levels) && !is.list(reading$levels)) {
    worded <- names(Filter(is_worded, prototype[columns]))
    reading$levels <- rlang::rep_named(worded, list(reading$levels))
  }
  for (name in c("na_codes", "levels")) {
    given <- reading[[name]]
    if (is.list(given)) reading[[name]] <- given[intersect(names(given), columns)]
  }
  reading$aside <- reading$supplementary
  reading["supplementary"] <- list(NULL)
  list(
    x = x, engine = engine, columns = columns, reading = reading, empty = empty,
    rereadable = !reads_stream(x)
  )
}

remote_moments <- function(remote) {
  reduce_batches(remote, batch_moments, merge_moments, "Reading the data") %||% remote$empty
}

# Combines step(batch, reading) over all batches; NULL if there are none.
reduce_batches <- function(remote, step, combine, stage) {
  total <- pairwise_total(combine)
  frame <- environment()
  bar <- cli::cli_progress_bar(
    stage,
    format = "{cli::pb_spin} {cli::pb_name}{format_count(cli::pb_current)} rows"
  )
  remote$engine$each_part(remote, step, function(part, rows) {
    total$add(part)
    cli::cli_progress_update(inc = rows, id = bar, .envir = frame)
  })
  total$value()
}

# For engines whose batches come to R: a function that takes them one by one.
batch_consumer <- function(remote, step, emit) {
  reading <- remote$reading
  function(batch) {
    rows <- nrow(batch)
    if (rows > 0L) emit(step(batch, reading), rows)
    reading$first_row <<- reading$first_row + rows
    rows
  }
}

batch_rows <- function(remote) {
  values <- check_count(getOption("briskpca.batch_values", 2^21), "briskpca.batch_values")
  max(values %/% length(remote$columns), 1L)
}
