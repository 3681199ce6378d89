# Reads and scores dbplyr tables; see engine_of().

database_prototype <- function(x) {
  as.data.frame(dplyr::collect(utils::head(dplyr::ungroup(x), 0L)), optional = TRUE)
}

database_parts <- function(remote, step, emit) {
  con <- dbplyr::remote_con(remote$x)
  query <- dplyr::select(dplyr::ungroup(remote$x), dplyr::all_of(remote$columns))
  read <- if (inherits(con, "duckdb_connection")) page_through_copy else fetch_in_batches
  consume <- batch_consumer(remote, step, emit)
  read(con, dbplyr::sql_render(query), remote$columns, batch_rows(remote), consume)
}

fetch_in_batches <- function(con, sql, columns, rows, consume) {
  result <- DBI::dbSendQuery(con, sql)
  on.exit(DBI::dbClearResult(result))
  repeat {
    batch <- withCallingHandlers(DBI::dbFetch(result, rows), warning = refuse_coercion)
    if (consume(stats::setNames(batch, columns)) == 0L) break
  }
}

# SQLite lets text into a numeric column, and its client then reads "n/a" as 0.
refuse_coercion <- function(warning) {
  if (grepl("mixed type", conditionMessage(warning), fixed = TRUE)) {
    abort_briskpca("not_numeric", c(
      "A column holds both numbers and text, or both very large integers and fractions.",
      i = "Correct the text, or set it to NULL. Convert mixed numbers with {.fn as.numeric}."
    ), parent = warning)
  }
}

# DuckDB's client fetches a whole result at once. Paging with OFFSET would run the
# query again for each page, perhaps in another order, so it runs once into a copy.
page_through_copy <- function(con, sql, columns, rows, consume) {
  copy <- scratch_name()
  aliases <- toString(paste0("v", seq_along(columns)))
  DBI::dbExecute(con, sprintf(
    "CREATE TEMPORARY TABLE %s AS SELECT row_number() OVER () AS place, * FROM (%s) AS q(%s)",
    copy, sql, aliases
  ))
  on.exit(DBI::dbExecute(con, paste("DROP TABLE", copy)))
  done <- 0
  repeat {
    batch <- DBI::dbGetQuery(con, sprintf(
      "SELECT %s FROM %s WHERE place > %.0f AND place <= %.0f", aliases, copy, done, done + rows
    ))
    if (consume(stats::setNames(batch, columns)) < rows) break
    done <- done + rows
  }
}

# Unlike sample(), tempfile() leaves the user's random numbers alone.
scratch_name <- function() basename(tempfile("briskpca_"))

database_scores <- function(x, equations) {
  scores <- lapply(score_sql(equations, dbplyr::remote_con(x), TRUE), dbplyr::sql)
  replace_by_scores(dplyr::ungroup(x), equations, scores)
}
