# Reads and scores Arrow data; see engine_of().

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
  query <- dplyr::select(dplyr::ungroup(remote$x), dplyr::all_of(remote$columns))
  next_batch <- row_group_reader(query) %||% scanning_reader(query, batch_rows(remote))
  consume_next <- function() {
    batch <- next_batch()
    if (!is.null(batch)) consume(as.data.frame(batch, optional = TRUE))
  }
  # R cannot see the memory behind a batch, so it would collect them too late.
  values_between_collections <- 2^23
  held <- 0
  while (!is.null(rows <- consume_next())) {
    held <- held + as.double(rows) * length(remote$columns)
    if (held >= values_between_collections) {
      gc(full = held >= 4 * values_between_collections)
      held <- 0
    }
  }
}

# Whether the query only filters a dataset and computes columns. Arrow's scanner
# ignores every other step, so any that is not known to be harmless rules it out.
is_plain_scan <- function(query) {
  steps <- names(query)[lengths(unclass(query)) > 0L]
  inherits(query$.data, "Dataset") &&
    all(steps %in% c(".data", "selected_columns", "filtered_rows", "drop_empty_groups"))
}

# The scanner reads ahead of its consumer, by a margin that R cannot set. Row
# groups are read on demand. NULL if the files do not hold the columns as they are.
row_group_reader <- function(query) {
  dataset <- query$.data
  if (!is_plain_scan(query) || !isTRUE(query$filtered_rows) || !is_parquet(dataset)) {
    return(NULL)
  }
  stored <- vapply(query$selected_columns, function(column) column$field_name, "")
  if (!all(stored == names(stored))) {
    return(NULL)
  }
  files <- dataset$files
  filesystem <- dataset$filesystem
  with_file <- function(path, action) {
    input <- filesystem$OpenInputFile(path)
    on.exit(input$close())
    action(arrow::ParquetFileReader$create(input))
  }
  wanted <- dataset$schema[stored]
  layouts <- lapply(files, with_file, function(reader) parquet_layout(reader, wanted))
  if (any(lengths(layouts) == 0L)) {
    return(NULL)
  }
  counts <- vapply(layouts, function(layout) layout$groups, 1L)
  file_of <- rep(seq_along(files), counts)
  group_of <- sequence(counts, from = 0L)
  done <- 0L
  input <- reader <- NULL
  function() {
    if (done == length(file_of)) {
      return(NULL)
    }
    done <<- done + 1L
    file <- file_of[done]
    if (group_of[done] == 0L) {
      input <<- filesystem$OpenInputFile(files[file])
      reader <<- arrow::ParquetFileReader$create(input)
    }
    if (group_of[done] == counts[file] - 1L) on.exit(input$close())
    reader$ReadRowGroup(group_of[done], layouts[[file]]$positions)
  }
}

is_parquet <- function(dataset) {
  inherits(dataset, "FileSystemDataset") && dataset$format$type == "parquet"
}

# Where a file keeps the `wanted` fields, from 0; NULL unless it has them all, with
# the same types. Positions count leaves, so a nested field would shift them.
parquet_layout <- function(reader, wanted) {
  schema <- reader$GetSchema()
  positions <- match(names(wanted), names(schema))
  flat <- reader$num_columns == length(schema)
  if (flat && !anyNA(positions) && schema[positions]$Equals(wanted)) {
    list(positions = positions - 1L, groups = reader$num_row_groups)
  }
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
    # The scanner holds dozens of batches at a time.
    rows <- max(rows %/% 8L, 1L)
    arrow::Scanner$create(query, batch_size = rows, fragment_scan_options = streaming)$ToRecordBatchReader()
  } else {
    arrow::as_record_batch_reader(query)
  }
  reader$read_next_batch
}

arrow_scores <- function(x, equations) {
  apply <- arrow::Expression$create
  # Going through the query finds the expression behind a computed or renamed column.
  query <- dplyr::select(dplyr::ungroup(x), dplyr::everything())
  centered <- Map(
    function(column, rule, center) apply("subtract", arrow_value(column, rule), center),
    query$selected_columns[equations$columns], equations$rules, equations$center
  )
  scores <- lapply(asplit(equations$slopes, 2L), function(slopes) {
    terms <- Map(function(value, slope) apply("multiply", value, slope), centered, as.vector(slopes))
    balanced_sum(terms, function(a, b) apply("add", a, b))
  })
  replace_by_scores(query, equations, scores)
}

arrow_value <- function(column, rule) {
  apply <- arrow::Expression$create
  if (!is.null(rule$levels)) {
    levels <- list(value_set = arrow::Array$create(rule$levels), skip_nulls = TRUE)
    return(apply("add", apply("index_in", column$cast(arrow::utf8()), options = levels), 1))
  }
  # An unsafe cast rounds an integer beyond 2^53, as R does.
  value <- column$cast(arrow::float64(), safe = FALSE)
  codes <- rule$missing_codes
  for (j in seq_len(length(codes) / 2L)) {
    value <- apply("if_else", value >= codes[1L, j] & value <= codes[2L, j], NA_real_, value)
  }
  value
}
