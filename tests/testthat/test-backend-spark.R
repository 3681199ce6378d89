skip_if_not_installed("sparklyr")
skip_if_not_installed("arrow")
skip_if_not(nzchar(Sys.getenv("BRISKPCA_TEST_SPARK")), "Spark is set up by .ci/engines")

folder <- withr::local_tempdir()
withr::local_dir(folder)
withr::local_options(cli.progress_show_after = Inf)
config <- sparklyr::spark_config()
addresses <- c("spark.driver.host", "spark.driver.bindAddress", "sparklyr.gateway.address")
config[addresses] <- "127.0.0.1"
config$spark.ui.enabled <- "false"
config$spark.sql.catalogImplementation <- "in-memory"
config$sparklyr.connect.enablehivesupport <- FALSE
# The warning is that the web interface is off.
sc <- suppressWarnings(sparklyr::spark_connect("local[2]", config = config))
withr::defer(sparklyr::spark_disconnect(sc))

# Through Parquet, because copy_to() rounds values and rewrites names. Of the
# three partitions, one is empty.
store_spark <- function(x) {
  path <- file.path(folder, scratch_name())
  dir.create(path)
  parts <- list(x[1:25, ], x[0L, ], x[-(1:25), ])
  frames <- lapply(1:3, function(i) {
    file <- file.path(path, paste0(i, ".parquet"))
    arrow::write_parquet(parts[[i]], file)
    sparklyr::invoke(sparklyr::invoke(sparklyr::spark_session(sc), "read"), "parquet", list(file))
  })
  sparklyr::sdf_register(Reduce(function(a, b) sparklyr::invoke(a, "union", b), frames))
}

# sparklyr cannot open a table that has a backtick or an unpaired quote in a name.
spark_names <- c("plain", "a.b c", "'a' \"q\"", "\u8eab\u9577", "x); --")
test_engine_contract("Spark", store_spark, spark_names)

test_that("Spark reads each numeric type, and keeps no view", {
  table <- sparklyr::sdf_sql(sc, paste(
    "SELECT id % 7 AS dose, id % 3 = 0 AS flag, CAST(id * id / 4 AS DECIMAL(10, 2)) AS price",
    "FROM range(0, 30, 1, 2)"
  ))
  views <- DBI::dbListTables(sc)
  x <- data.frame(dose = 0:29 %% 7L, flag = 0:29 %% 3L == 0L, price = (0:29)^2 / 4)
  expect_fit_of_rows(pca_fit(table, scale. = TRUE), pca_fit(x, scale. = TRUE))
  expect_setequal(DBI::dbListTables(sc), views)
})

test_that("a Spark fit shows its tasks while they run, and leaves nothing cached", {
  table <- sparklyr::sdf_sql(sc, "SELECT id % 7 AS a, id % 4 AS b FROM range(0, 30, 1, 3)")
  withr::local_options(
    cli.progress_show_after = 0, cli.progress_handlers_only = "cli", cli.dynamic = FALSE
  )
  shown <- capture_messages(fit <- pca_fit(table, rank. = 1))
  expect_match(shown, "[0-2] of 3 tasks", all = FALSE)
  expect_identical(fit$n, 30)
  cached <- sparklyr::invoke(sparklyr::spark_context(sc), "getRDDStorageInfo")
  expect_length(cached, 0L)
  settings <- sparklyr::invoke(sparklyr::spark_session(sc), "conf")
  expect_identical(sparklyr::invoke(settings, "get", "spark.sql.adaptive.enabled"), "true")
})
