# Reads a Parquet dataset one row group at a time. Arrow's scanner reads ahead
# of its consumer, by gigabytes, and R cannot set that margin.

# A function that gives the query's result for the next row group, and NULL after
# the last. NULL itself unless the files hold every column that the query needs.
row_group_reader <- function(query) {
  dataset <- query$.data
  if (!is_plain_scan(query) || !is_parquet(dataset)) {
    return(NULL)
  }
  filtered <- !isTRUE(query$filtered_rows)
  expressions <- c(query$selected_columns, if (filtered) list(query$filtered_rows))
  stored <- unique(unlist(lapply(expressions, function(e) e$field_names_in_expression())))
  files <- dataset$files
  if (length(stored) == 0L || !all(stored %in% setdiff(names(dataset), hive_keys(files)))) {
    return(NULL)
  }
  layouts <- parquet_layouts(files, dataset$filesystem, dataset$schema[stored])
  if (is.null(layouts)) {
    return(NULL)
  }
  evaluate <- query_evaluator(query, stored)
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
      input <<- dataset$filesystem$OpenInputFile(files[file])
      reader <<- arrow::ParquetFileReader$create(input)
    }
    if (group_of[done] == counts[file] - 1L) on.exit(input$close())
    evaluate(read_row_group(reader, group_of[done], layouts[[file]]$positions))
  }
}

# A function that applies the query to a table of the `stored` columns. Running
# the whole query through Arrow's engine takes ten times as long as these steps.
query_evaluator <- function(query, stored) {
  as_stored <- identical(
    vapply(query$selected_columns, function(column) column$field_name, ""),
    rlang::set_names(stored)
  )
  project <- function(table, columns) {
    dataset <- arrow::InMemoryDataset$create(table)
    # One batch gives columns in one piece, which R reads without a copy.
    arrow::Scanner$create(dataset, columns, batch_size = max(table$num_rows, 1L))$ToTable()
  }
  function(table) {
    if (!isTRUE(query$filtered_rows)) {
      keep <- project(table, list(keep = query$filtered_rows))$column(0L)
      table <- table$Filter(keep, keep_na = FALSE)
    }
    if (as_stored) table else project(table, query$selected_columns)
  }
}

# Arrow takes these columns from the names of folders, whatever the files hold.
hive_keys <- function(files) {
  folders <- unlist(strsplit(unique(dirname(files)), "/", fixed = TRUE))
  sub("=.*", "", folders[grepl("=", folders, fixed = TRUE)])
}

is_parquet <- function(dataset) {
  inherits(dataset, "FileSystemDataset") && dataset$format$type == "parquet"
}

# Where each file keeps the `wanted` fields, from 0; NULL unless all have them all,
# with the same types. Positions count leaves, so a nested field would shift them.
parquet_layouts <- function(files, filesystem, wanted) {
  checked <- positions <- NULL
  layouts <- lapply(files, function(path) {
    input <- filesystem$OpenInputFile(path)
    on.exit(input$close())
    reader <- arrow::ParquetFileReader$create(input)
    schema <- reader$GetSchema()
    if (is.null(checked) || !schema$Equals(checked)) {
      checked <<- schema
      positions <<- match(names(wanted), names(schema))
      flat <- reader$num_columns == length(schema)
      if (!flat || anyNA(positions) || !schema[positions]$Equals(wanted)) positions <<- NULL
    }
    if (!is.null(positions)) list(positions = positions - 1L, groups = reader$num_row_groups)
  })
  if (all(lengths(layouts) > 0L)) layouts
}

# A reader keeps the encoded bytes of its last request. So a large group is read a
# few columns at a time, and a request for no columns then frees the rest.
read_row_group <- function(reader, group, positions) {
  on.exit(reader$ReadRowGroup(group, integer()))
  width <- max(arrow_values %/% max(reader$num_rows / reader$num_row_groups, 1), 1)
  pieces <- lapply(split(positions, (seq_along(positions) - 1L) %/% width), function(columns) {
    reader$ReadRowGroup(group, columns)
  })
  if (length(pieces) == 1L) pieces[[1L]] else do.call(cbind, unname(pieces))
}
