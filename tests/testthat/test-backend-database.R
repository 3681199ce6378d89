skip_if_not_installed("dbplyr")

database_store <- function(con) {
  function(x) {
    name <- scratch_name()
    DBI::dbWriteTable(con, name, x, temporary = TRUE)
    dplyr::tbl(con, name)
  }
}

# The server is the one that libpq's PGHOST, PGPORT and PGUSER name; see .ci/engines.
drivers <- list(
  RSQLite = function() RSQLite::SQLite(),
  duckdb = function() duckdb::duckdb(),
  RPostgres = function() RPostgres::Postgres()
)
available <- vapply(names(drivers), requireNamespace, NA, quietly = TRUE)
available[["RPostgres"]] <- available[["RPostgres"]] && nzchar(Sys.getenv("BRISKPCA_TEST_POSTGRES"))

for (driver in names(drivers)) {
  if (!available[[driver]]) {
    test_that(paste(driver, "is tested where it is set up"), {
      skip(paste("No", driver))
    })
    next
  }
  local({
    con <- DBI::dbConnect(drivers[[driver]]())
    withr::defer(DBI::dbDisconnect(con))
    store <- database_store(con)
    test_engine_contract(driver, store)

    test_that(paste(driver, "scores levels, logicals and missing codes, and keeps no table"), {
      skip_if_not_installed("haven")
      levels <- c("it's", "a\\b", "'); DROP TABLE t; --")
      plain <- data.frame(grade = rep(levels, 4L), flag = 1:12 > 5L, answer = c(1:10, 99, 99))
      x <- transform(plain, grade = ordered(grade, levels))
      x$answer <- haven::labelled_spss(x$answer, na_range = c(90, Inf))
      fit <- suppressMessages(pca_fit(x))
      table <- store(plain)
      scores <- dplyr::collect(predict(fit, table))
      expect_equal(unname(as.matrix(scores)), unname(fit$x), tolerance = 1e-12)

      tables <- DBI::dbListTables(con)
      expect_fit_of_rows(pca_fit(table, supplementary = "grade"), pca_fit(plain[-1L]))
      expect_setequal(DBI::dbListTables(con), tables)
    })

    test_that(paste(driver, "runs pca_sql() for 1,200 columns"), {
      x <- as.data.frame(withr::with_seed(1L, matrix(runif(6000L), 5L) > 0.5) + 0L)
      fit <- pca_fit(x, rank. = 1)
      query <- paste("SELECT", pca_sql(fit, con), "AS z FROM", dbplyr::remote_name(store(x)))
      expect_equal(DBI::dbGetQuery(con, query)$z, unname(fit$x[, 1L]), tolerance = 1e-12)
    })
  })
}

test_that("text in a numeric SQLite column is never read as a number", {
  skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(con, "cars", cars)
  DBI::dbExecute(con, "UPDATE cars SET dist = 'n/a' WHERE rowid = 21")
  table <- dplyr::tbl(con, "cars")
  expect_error(pca_fit(table), class = "briskpca_error_not_numeric")
  expect_identical(which(is.na(dplyr::collect(predict(pca_fit(cars), table))$PC1)), 21L)
  withr::local_options(briskpca.batch_values = 20)
  expect_error(pca_fit(table), class = "briskpca_error_not_numeric")
})

test_that("rows that change between the passes are an error", {
  skip_if_not_installed("RSQLite")
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(con, "cars", cars)
  query <- "SELECT speed, speed AS again, random() / 1e18 AS noise FROM cars"
  expect_error(
    pca_fit(dplyr::tbl(con, dbplyr::sql(query))), class = "briskpca_error_changed_source"
  )
})

test_that("an error counts rows from the start of the table", {
  skip_if_not_installed("RSQLite")
  withr::local_options(briskpca.batch_values = 20)
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  table <- database_store(con)(transform(cars, dist = replace(dist, 37L, NA)))
  expect_error(pca_fit(table, missing = "fail"), "row 37", class = "briskpca_error_missing")
  expect_error(pca_fit(table, weights = "dist"), "row 37", class = "briskpca_error_weights")
  expect_error(pca_fit(table, weights = 1:50), class = "briskpca_error_argument")
})
