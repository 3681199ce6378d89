# Reads and scores Arrow data; see engine_of().

# How many values Arrow may hold for us at a time, if the files allow it: 64 MB.
arrow_values <- 2^23

arrow_prototype <- function(x) {
  if (!inherits(x, c("Dataset", "ArrowTabular", "RecordBatchReader", "arrow_dplyr_query"))) {
    abort_argument("x", "an Arrow dataset, table, record batch reader or query", x)
  }
  schema <- if (inherits(x, "arrow_dplyr_query")) arrow::infer_schema(x) else x$schema
  as.data.frame(arrow::Table$create(schema = schema), optional = TRUE)
}

# Whether reading `x` uses it up.
reads_stream <- function(x) {
  if (!inherits(x, "arrow_dplyr_query")) {
    return(inherits(x, "RecordBatchReader"))
  }
  reads_stream(x$.data) || reads_stream(x$join$right_data) || reads_stream(x$union_all$right_data)
}

arrow_parts <- function(remote, step, emit) {
  consume <- batch_consumer(remote, step, emit)
  next_batch <- batch_reader(remote)
  consume_next <- function() {
    batch <- next_batch()
    if (!is.null(batch)) consume(as.data.frame(batch, optional = TRUE))
  }
  # R cannot see the memory behind a batch, so it would collect them too late.
  held <- 0
  while (!is.null(rows <- consume_next())) {
    held <- held + as.double(rows) * length(remote$columns)
    if (held >= arrow_values) {
      # A full collection is slow, and only a large batch is worth one.
      gc(full = held >= 2 * arrow_values)
      held <- 0
    }
  }
}

# A function that gives the next batch of the chosen columns, or NULL at the end.
batch_reader <- function(remote) {
  # A query would read on a thread of its own, which a reader written in R refuses.
  if (inherits(remote$x, "RecordBatchReader")) {
    return(function() remote$x$read_next_batch()[remote$columns])
  }
  query <- dplyr::select(dplyr::ungroup(remote$x), dplyr::all_of(remote$columns))
  row_group_reader(query) %||% scanning_reader(query, batch_rows(remote))
}

# Whether the query only filters a dataset and computes columns. Arrow's scanner
# ignores every other step, so any that is not known to be harmless rules it out.
is_plain_scan <- function(query) {
  steps <- names(Filter(length, unclass(query)))
  inherits(query$.data, "Dataset") &&
    all(steps %in% c(".data", "selected_columns", "filtered_rows", "drop_empty_groups"))
}

scanning_reader <- function(query, rows) {
  reader <- if (is_plain_scan(query)) {
    # By default each Parquet file is read whole into a cache.
    streaming <- if (is_parquet(query$.data)) {
      arrow::FragmentScanOptions$create(
        "parquet",
        pre_buffer = FALSE, use_buffered_stream = TRUE, buffer_size = 2^16
      )
    }
    scanner <- arrow::Scanner$create(query, batch_size = rows, fragment_scan_options = streaming)
    scanner$ToRecordBatchReader()
  } else {
    arrow::as_record_batch_reader(query)
  }
  reader$read_next_batch
}

arrow_scores <- function(x, equations) {
  # Going through the query finds the expression behind a computed or renamed column.
  query <- dplyr::select(dplyr::ungroup(x), dplyr::everything())
  columns <- query$selected_columns[equations$columns]
  each <- function(operation) \(...) Map(\(a, b) arrow_call(operation, a, b), ...)
  dialects <- rep(list(arrow_dialect), length(columns))
  scores <- render_scores(
    equations, columns, dialects, each("subtract"), each("multiply"), each("add")
  )
  replace_by_scores(query, equations, c(scores, render_domain_report(equations, columns, dialects)))
}
