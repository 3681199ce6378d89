# Each kind of column, made from normal values.
column_makers <- list(
  double = function(z) z * 10^sample(-2:3, 1L) + 50,
  integer = function(z) as.integer(round(20 * z)),
  logical = function(z) z > 0,
  worded = function(z) ordered(sign(round(z)), -1:1, c("no", "it's so-so", "\u306f\u3044")),
  numbered = function(z) ordered(c(0, 0.5, 1, 3)[findInterval(z, -1:1) + 1L], c(3, 1, 0.5, 0)),
  duration = function(z) as.difftime(abs(z), units = sample(c("mins", "days"), 1L)),
  coded = function(z) structure(replace(z, sample(length(z), 3L), 99), na_values = c(98, 99)),
  ranged = function(z) structure(replace(z, sample(length(z), 3L), -7), na_range = c(-Inf, -6)),
  labelled = function(z) structure(1 + (z > 0), labels = c(No = 1, Yes = 2), label = "Item"),
  incomplete = function(z) replace(z, sample(length(z), 2L), NA),
  matrix = function(z) cbind(a = z, b = rnorm(length(z)))
)

test_that("predict(), equations, SQLite and merged moments agree on any table", {
  skip_if_not_installed("RSQLite")
  withr::local_seed(11L)
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  for (case in 1:40) {
    n <- sample(40:80, 1L)
    common <- rnorm(n)
    kinds <- sample(column_makers, sample(2:6, 1L), replace = TRUE)
    columns <- lapply(kinds, function(make) make(0.6 * common + 0.8 * rnorm(n)))
    names(columns) <- paste0(sample(awkward_names, length(columns), TRUE), seq_along(columns))
    frame <- function(columns) {
      structure(columns, row.names = seq_len(NROW(columns[[1L]])), class = "data.frame")
    }
    data <- frame(columns)
    fit <- quietly(pca_fit(data, scale. = TRUE))
    scores <- predict(fit, data[sample(ncol(data))])
    expect_within(scores, fit$x, 1e-10)

    written <- sapply(pca_formula(fit, 17L), function(text) eval(str2lang(text), data))
    expect_within(written, scores, 1e-8)

    stored <- lapply(columns, function(column) {
      if (is.factor(column) || is.matrix(column)) column else as.vector(unclass(column))
    })
    stored <- do.call(data.frame, c(stored, check.names = FALSE))
    DBI::dbWriteTable(con, "t", stored, overwrite = TRUE)
    found <- DBI::dbGetQuery(con, paste("SELECT", toString(pca_sql(fit, con)), "FROM t"))
    expect_within(as.matrix(found), scores, 1e-8)

    sites <- lapply(split(seq_len(n), sample(3L, n, TRUE)), function(rows) {
      quietly(pca_moments(frame(sample(lapply(columns, take_rows, rows)))))
    })
    merged <- pca_fit(do.call(pca_merge, unname(sites)), scale. = TRUE, rank. = 1)
    expect_within(abs(predict(merged, data)), abs(scores[, 1L, drop = FALSE]), 1e-8)
  }
})

test_that("the equations of computed terms read the user's own columns", {
  data <- transform(mtcars, site = factor(cyl), wait = as.difftime(qsec, units = "days"))
  data$dose <- structure(c(999, mtcars$hp[-1L]), na_values = 999)
  formula <- ~ log(dose) + as.numeric(site) + as.numeric(wait) + (!am) + wt:(mpg > 20) +
    cut(disp, quantile(disp), include.lowest = TRUE, ordered_result = TRUE) + splines::ns(drat, 2)
  fit <- quietly(pca_fit(formula, data, scale. = TRUE))
  new <- droplevels(data[c(1L, 5L, 20L), ])
  units(new$wait) <- "hours"
  written <- eval(str2lang(pca_formula(fit, 17L)[[1L]]), new, baseenv())
  expect_within(written, fit$x[c(1L, 5L, 20L), 1L], 1e-9)
})

test_that("coef() says where it wants ranks", {
  data <- data.frame(edema = ordered(c(0, 0.5, 1, 0)), item = ordered(c(1, 3, 2, 3)), age = 4:1)
  expect_identical(rownames(coef(pca_fit(data)))[-1L], c("edema (rank)", "item", "age"))
})

test_that("SQL never gives NULL unannounced for a row that R scores", {
  skip_if_not_installed("DBI")
  con <- DBI::ANSI()
  fits <- quietly(list(pca_fit(airquality, missing = "impute"), pca_probabilistic(airquality)))
  for (fit in fits) {
    expect_refusal(pca_sql(fit, con), "argument", "omit")
    expect_length(pca_sql(fit, con, missing = "omit"), ncol(fit$x))
  }
  expect_message(pca_sql(pca_probabilistic(mtcars), con), "NULL")
})
