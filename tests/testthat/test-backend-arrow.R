skip_if_not_installed("arrow")
skip_if_not_installed("dplyr")

folder <- withr::local_tempdir()
new_folder <- function() {
  path <- tempfile(tmpdir = folder)
  dir.create(path)
  path
}

# Three files, one of them empty, with several row groups each.
store_parquet <- function(x) {
  path <- new_folder()
  parts <- list(x[1:25, ], x[0L, ], x[-(1:25), rev(seq_along(x))])
  files <- file.path(path, paste0(1:3, ".parquet"))
  Map(arrow::write_parquet, parts, files, chunk_size = 20L)
  arrow::open_dataset(path)
}

store_csv <- function(x) {
  path <- new_folder()
  arrow::write_csv_arrow(x, file.path(path, "rows.csv"))
  arrow::open_dataset(path, format = "csv")
}

test_engine_contract("Parquet", store_parquet)
test_engine_contract("CSV", store_csv)
test_engine_contract("An Arrow table", arrow::arrow_table)

test_that("partition columns, renamed columns, joins and head() are followed", {
  path <- new_folder()
  arrow::write_dataset(mtcars[1:4], path, partitioning = "cyl")
  dataset <- arrow::open_dataset(path)
  x <- as.data.frame(dplyr::collect(dataset))
  expect_fit_of_rows(pca_fit(dataset), pca_fit(x))
  expect_fit_of_rows(pca_fit(dataset, supplementary = "cyl"), pca_fit(x[1:3]))
  swapped <- dplyr::select(dataset, mpg = hp, hp = mpg)
  expect_fit_of_rows(pca_fit(swapped), pca_fit(data.frame(mpg = x$hp, hp = x$mpg)))
  expect_identical(pca_moments(utils::head(dplyr::select(dataset, mpg, hp), 5L))$n, 5)
  joined <- dplyr::semi_join(dataset, arrow::arrow_table(cyl = 4L), by = "cyl")
  expect_identical(pca_moments(joined)$n, 11)
})

test_that("a column that is also a folder name is read as Arrow reads it", {
  path <- new_folder()
  for (site in 1:2) {
    folder <- file.path(path, paste0("site=", site))
    dir.create(folder, recursive = TRUE)
    arrow::write_parquet(cbind(cars * site, site = 1L), file.path(folder, "part.parquet"))
  }
  dataset <- arrow::open_dataset(path)
  expect_fit_of_rows(pca_fit(dataset), pca_fit(as.data.frame(dplyr::collect(dataset))))
  second <- dplyr::select(dplyr::filter(dataset, site == 2L), speed, dist)
  expect_fit_of_rows(pca_fit(second), pca_fit(cars * 2))
})

test_that("stored Parquet columns are read by row group, whatever they are called", {
  dataset <- store_parquet(stats::setNames(cars, c("head", "join")))
  query <- dplyr::select(dataset, dplyr::everything())
  expect_identical(row_group_reader(query)()$num_rows, 20L)
  filtered <- dplyr::select(dplyr::filter(query, head > 5), join)
  expect_identical(row_group_reader(filtered)()$num_rows, 18L)
  expect_null(row_group_reader(utils::head(query, 3L)))
})

test_that("a filter drops the rows where it is missing, and may empty a row group", {
  x <- cbind(cars, wave = rep(c(NA, 1:3), c(5L, 22L, 13L, 10L)))
  dataset <- store_parquet(x)
  for (first in 1:2) {
    query <- dplyr::filter(dataset, wave >= first)
    rows <- x[which(x$wave >= first), ]
    expect_no_message(fit <- pca_fit(query))
    expect_fit_of_rows(fit, pca_fit(rows))
    computed <- dplyr::transmute(query, speed, dist = dist / wave)
    expect_fit_of_rows(pca_fit(computed), pca_fit(transform(rows, dist = dist / wave)[1:2]))
  }
})

test_that("a large row group is put together from blocks of columns", {
  x <- as.data.frame(
    withr::with_seed(1L, matrix(sample.int(9L, 9e6, TRUE), 1e6) * rep(1:9, each = 1e6))
  )
  path <- new_folder()
  arrow::write_parquet(x, file.path(path, "rows.parquet"), chunk_size = 1e6)
  expect_fit_of_rows(pca_fit(arrow::open_dataset(path)), pca_fit(x))
})

test_that("a nested column does not shift the columns that are read", {
  x <- cbind(data.frame(id = 1:50), cars)
  x$id <- data.frame(a = 1:50, b = 50:1)
  path <- new_folder()
  arrow::write_parquet(x, file.path(path, "rows.parquet"))
  expect_fit_of_rows(pca_fit(arrow::open_dataset(path), supplementary = "id"), pca_fit(cars))
})

test_that("a stream is read once, and says which components it cannot give", {
  stream <- arrow::as_record_batch_reader(arrow::arrow_table(graded_data(1e10)$x))
  expect_warning(fit <- pca_fit(stream), class = "briskpca_warning_withheld")
  expect_identical(fit$details$withheld, 3:6)
})

test_that("levels, logicals and 64-bit integers are read and scored as in memory", {
  skip_if_not_installed("bit64")
  x <- data.frame(
    grade = ordered(rep(c("lo", "hi", "mid"), 10L), c("lo", "mid", "hi")),
    flag = 1:30 %% 4L == 0L, big = bit64::as.integer64(2^40 + (1:30)^2)
  )
  dataset <- store_parquet(x)
  fit <- pca_fit(dataset, scale. = TRUE)
  expect_fit_of_rows(fit, pca_fit(x, scale. = TRUE))
  scores <- dplyr::collect(predict(fit, dataset))
  expect_equal(sort(scores$PC1), sort(predict(fit, x)[, 1L]), tolerance = 1e-12)
})

test_that("declared missing codes survive Parquet", {
  skip_if_not_installed("haven")
  x <- cars
  x$speed <- haven::labelled_spss(x$speed, na_values = 4)
  dataset <- store_parquet(x)
  reference <- suppressMessages(pca_fit(x))
  expect_fit_of_rows(suppressMessages(pca_fit(dataset)), reference)
  expect_fit_of_rows(suppressMessages(pca_fit(dplyr::filter(dataset, dist > 0))), reference)
  shifted <- suppressMessages(pca_fit(dplyr::mutate(dataset, dist = dist + 0)))
  expect_fit_of_rows(shifted, reference)
  scores <- dplyr::collect(predict(reference, arrow::arrow_table(cars)))
  expect_equal(scores$PC1, unname(reference$x[, 1L]), tolerance = 1e-12)
})

test_that("scores follow the codes that a table declares, and a duration is refused", {
  skip_if_not_installed("haven")
  data <- data.frame(a = c(1, 3, 2, 5), q = c(1, 99, 3, 4))
  fit <- pca_fit(data[-2L, ])
  data$q <- haven::labelled_spss(data$q, na_values = 99)
  scores <- dplyr::collect(predict(fit, arrow::arrow_table(data)))
  expect_equal(scores$PC1, predict(fit, data)[, 1L])

  waits <- arrow::arrow_table(a = data$a, t = as.difftime(c(1, 4, 2, 8), units = "secs"))
  expect_refusal(predict(pca_fit(waits), waits), "not_numeric", "number of secs")
})

test_that("a batch with no rows merges, though it lacks the levels of its factors", {
  table <- arrow::arrow_table(a = c(1, 3, 2, 5), q = ordered(c(1, 2, 2, 3)))
  whole <- pca_moments(table)
  empty <- pca_moments(dplyr::filter(table, a > 100))
  expect_equal(pca_fit(pca_merge(empty, whole, empty)), pca_fit(whole))
})

test_that("a stream that comes from DuckDB is read", {
  skip_if_not_installed("duckdb")
  con <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  DBI::dbWriteTable(con, "cars", cars)
  expect_equal(pca_fit(arrow::to_arrow(dplyr::tbl(con, "cars")))$sdev, pca_fit(cars)$sdev)
})
