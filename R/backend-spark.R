# Summarises a sparklyr table inside Spark; see engine_of().

spark_prototype <- function(x) {
  schema <- sparklyr::sdf_schema(x)
  columns <- lapply(schema, function(column) {
    if (column$type == "BooleanType") {
      logical()
    } else if (grepl("^(Byte|Short|Integer|Long|Float|Double|Decimal|Null)Type", column$type)) {
      double()
    } else {
      character()
    }
  })
  list2DF(stats::setNames(columns, vapply(schema, function(column) column$name, "")))
}

spark_parts <- function(remote, step, emit) {
  sc <- sparklyr::spark_connection(remote$x)
  views <- c(input = scratch_name(), output = scratch_name())
  catalog <- sparklyr::invoke(sparklyr::spark_session(sc), "catalog")
  on.exit(for (view in views) sparklyr::invoke(catalog, "dropTempView", view))

  reading <- remote$reading
  reading$threads <- reading$threads %||% 1L
  if (!is.null(reading$formula)) environment(reading$formula) <- globalenv()
  # Reading the job back loads briskpca, so it stays packed until the libraries are set.
  job <- serialize(list(step = step, reading = reading, columns = remote$columns), NULL)
  worker <- spark_worker
  environment(worker) <- baseenv()
  results <- sparklyr::spark_apply(
    sparklyr::sdf_register(spark_columns(remote), views[["input"]]), worker,
    columns = c(part = "character"), name = views[["output"]], memory = FALSE, packages = FALSE,
    context = list(job = job, libraries = .libPaths()),
    arrow = TRUE, arrow_max_records_per_batch = batch_rows(remote)
  )
  frame <- sparklyr::invoke(sparklyr::spark_dataframe(results), "cache")
  on.exit(sparklyr::invoke(frame, "unpersist"), add = TRUE, after = FALSE)
  await_partitions(sc, frame)
  for (text in dplyr::collect(results)$part) {
    result <- unserialize(charToRaw(text))
    if (inherits(result, "briskpca_error")) stop(result)
    if (inherits(result, "error")) {
      abort_briskpca("spark_worker", c(
        "A Spark worker could not summarise its rows.",
        i = "Check that every worker has this version of briskpca installed."
      ), parent = result)
    }
    emit(result$part, result$rows)
  }
}

# Computes a cached frame in the background, so that R can show how far Spark is,
# and an interrupt can cancel the job.
await_partitions <- function(sc, frame) {
  job <- sparklyr::invoke(uncomputed_rdd(sc, frame), "countAsync")
  on.exit(sparklyr::invoke(job, "cancel", TRUE))
  cli::cli_progress_bar(format = "{cli::pb_spin} Summarising in Spark: {cli::pb_status}")
  while (!sparklyr::invoke(job, "isDone")) {
    tasks <- spark_tasks(sc, job)
    cli::cli_progress_update(status = sprintf("%d of %d tasks", tasks[1L], tasks[2L]))
    Sys.sleep(0.1)
  }
  sparklyr::invoke(job, "get")
}

# Under adaptive execution, asking for the RDD of a cached frame computes it at once, and blocks.
uncomputed_rdd <- function(sc, frame) {
  settings <- sparklyr::invoke(sparklyr::spark_session(sc), "conf")
  key <- "spark.sql.adaptive.enabled"
  before <- sparklyr::invoke(settings, "get", key)
  on.exit(sparklyr::invoke(settings, "set", key, before))
  sparklyr::invoke(settings, "set", key, "false")
  sparklyr::invoke(frame, "javaRDD")
}

# How many tasks the last stage of a job has finished, and how many it has.
spark_tasks <- function(sc, job) {
  tracker <- sparklyr::invoke(sparklyr::java_context(sc), "statusTracker")
  info <- function(method, ids) {
    if (length(ids) > 0L) sparklyr::invoke(tracker, method, max(unlist(ids)))
  }
  # sparklyr cannot call the methods of the private class that holds the ids.
  ids <- sparklyr::invoke_new(sc, "java.util.ArrayList", sparklyr::invoke(job, "jobIds"))
  started <- info("getJobInfo", sparklyr::invoke(ids, "toArray"))
  stage <- if (!is.null(started)) info("getStageInfo", sparklyr::invoke(started, "stageIds"))
  if (is.null(stage)) {
    return(c(0L, 0L))
  }
  c(sparklyr::invoke(stage, "numCompletedTasks"), sparklyr::invoke(stage, "numTasks"))
}

# The columns as doubles or answers, named v1, v2, ... They are renamed by position, because
# sparklyr mangles dots and quotes in names.
spark_columns <- function(remote) {
  columns <- remote$columns
  worded <- names(Filter(is.character, spark_prototype(remote$x)))
  types <- ifelse(columns %in% worded, "STRING", "DOUBLE")
  frame <- sparklyr::spark_dataframe(remote$x)
  names <- unlist(sparklyr::invoke(frame, "columns"))
  frame <- sparklyr::invoke(frame, "toDF", as.list(paste0("c", seq_along(names))))
  casts <- sprintf("CAST(c%d AS %s) AS v%d", match(columns, names), types, seq_along(columns))
  sparklyr::invoke(frame, "selectExpr", as.list(casts))
}

# Runs on a worker, once per batch of a partition. An error travels back as a
# value, since Spark would bury it in a log.
spark_worker <- function(batch, context) {
  .libPaths(c(.libPaths(), context$libraries))
  result <- tryCatch(
    {
      loadNamespace("briskpca")
      job <- unserialize(context$job)
      names(batch) <- job$columns
      list(part = job$step(batch, job$reading), rows = nrow(batch))
    },
    error = function(error) {
      error[c("call", "trace")] <- list(NULL)
      error
    }
  )
  # With `ascii = NA`, doubles are written in hexadecimal and lose nothing.
  data.frame(part = rawToChar(serialize(result, NULL, ascii = NA)))
}
