skip_if_not_installed("DBI")

test_that("there is one expression per component, with exact coefficients", {
  fit <- pca_fit(cars, scale. = TRUE)
  sql <- pca_sql(fit, DBI::ANSI())
  expect_s4_class(sql, "SQL")
  expect_named(sql, c("PC1", "PC2"))
  text <- as.character(sql)[[2L]]
  numbers <- as.double(regmatches(text, gregexpr("-?[0-9.]+e[-+][0-9]+", text))[[1L]])
  expect_identical(numbers, as.vector(rbind(fit$center, coef(fit)[-1L, 2L])))
})

test_that("any number of terms adds up to the score", {
  for (p in c(1L, 2L, 7L)) {
    x <- stats::setNames(mtcars[seq_len(p)], paste0("?%", seq_len(p)))
    fit <- pca_fit(x)
    sql <- as.character(pca_sql(fit, DBI::ANSI()))[[p]]
    code <- gsub("CAST\\(\"([^\"]+)\" AS DOUBLE PRECISION\\)", "`\\1`", sql)
    expect_equal(eval(str2lang(code), x), unname(fit$x[, p]))
  }
})

test_that("a name stays a name", {
  x <- stats::setNames(cars, c("a\" FROM t; --", "b"))
  expect_match(as.character(pca_sql(pca_fit(x), DBI::ANSI())), "\"a\"\" FROM t; --\"", fixed = TRUE)
})

test_that("what SQL cannot compute is refused", {
  con <- DBI::ANSI()
  expect_error(
    pca_sql(pca_fit(~ sin(dist) + speed, cars), con), "sin", class = "briskpca_error_computed_term"
  )
  expect_error(pca_sql(pca_cov(cov(cars)), con), class = "briskpca_error_unknown_units")
  expect_error(
    pca_sql(pca_fit(cbind(a = 1:3, a = c(1, 5, 2))), con), class = "briskpca_error_duplicate_names"
  )
  expect_error(pca_sql(pca_fit(cars), "con"), class = "briskpca_error_argument")
})
