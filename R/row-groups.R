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
  if (length(stored) == 0L || !all(stored %in% names(dataset))) {
    return(NULL)
  }
  sources <- vapply(query$selected_columns, function(column) column$field_name, "")
  as_stored <- !filtered && all(sources == names(sources))
  files <- dataset$files
  layouts <- lapply(files, parquet_layout, dataset$filesystem, dataset$schema[stored])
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
      input <<- dataset$filesystem$OpenInputFile(files[file])
      reader <<- arrow::ParquetFileReader$create(input)
    }
    if (group_of[done] == counts[file] - 1L) on.exit(input$close())
    query$.data <- read_row_group(reader, group_of[done], layouts[[file]]$positions)
    if (as_stored) query$.data else dplyr::compute(query)
  }
}

is_parquet <- function(dataset) {
  inherits(dataset, "FileSystemDataset") && dataset$format$type == "parquet"
}

# Where a file keeps the `wanted` fields, from 0; NULL unless it has them all, with
# the same types. Positions count leaves, so a nested field would shift them.
parquet_layout <- function(path, filesystem, wanted) {
  input <- filesystem$OpenInputFile(path)
  on.exit(input$close())
  reader <- arrow::ParquetFileReader$create(input)
  schema <- reader$GetSchema()
  positions <- match(names(wanted), names(schema))
  flat <- reader$num_columns == length(schema)
  if (flat && !anyNA(positions) && schema[positions]$Equals(wanted)) {
    list(positions = positions - 1L, groups = reader$num_row_groups)
  }
}

# A reader keeps the encoded bytes of its last request. So a large group is read a
# few columns at a time, and a request for no columns then frees the rest.
read_row_group <- function(reader, group, positions) {
  on.exit(reader$ReadRowGroup(group, integer()))
  width <- max((2 * arrow_values) %/% max(reader$num_rows / reader$num_row_groups, 1), 1)
  pieces <- lapply(split(positions, (seq_along(positions) - 1L) %/% width), function(columns) {
    reader$ReadRowGroup(group, columns)
  })
  if (length(pieces) == 1L) pieces[[1L]] else do.call(cbind, unname(pieces))
}
