#' Score equations as SQL
#'
#' Gives one expression per component, to paste into a query or a view. Names
#' are quoted by the driver, and coefficients have all 17 digits. Each column is
#' centred before it is multiplied, so large means lose no accuracy.
#'
#' A row scores NULL if one of its values is NULL, a declared missing code, a
#' level that the fit does not know or, in SQLite, text. Ordered factors are
#' expected as the text of their levels, and durations as numbers in the fitted
#' units. In PostgreSQL, cast boolean columns to integers first;
#' [predict()][predict.briskpca] on a table does that itself.
#'
#' @param fit A fit of any model that has loadings, with no computed terms such
#'   as `log(x)`.
#' @param con A DBI connection, which may be a Spark connection or
#'   `DBI::ANSI()`.
#' @param missing `NULL` or `"omit"`. SQL cannot fill missing values, so a fit that
#'   imputes is refused unless you accept NULL for incomplete rows with `"omit"`.
#' @inheritParams predict.briskpca
#' @return A [DBI::SQL()] vector, named by component.
#' @examplesIf rlang::is_installed("DBI")
#' pca_sql(pca_fit(cars, rank. = 1), DBI::ANSI())
#' @export
pca_sql <- function(fit, con, whiten = FALSE, missing = NULL) {
  fit <- open_model(fit)
  rlang::check_installed("DBI", "to write SQL.")
  if (!inherits(con, c("DBIConnection", "spark_connection"))) {
    abort_argument("con", "a DBI connection", con)
  }
  factors <- if (check_flag(whiten, "whiten")) whitening_factors(fit)
  equations <- score_equations(fit, factors, missing)
  sql <- score_sql(equations, con)
  DBI::SQL(sql, names = names(sql))
}

score_sql <- function(equations, con) {
  dialects <- list(sql_dialect(con), sql_dialect(con, is_logical = TRUE))[1L + equations$logical]
  times <- function(values, center, slopes) {
    sprintf("(%s - %s) * %s", unlist(values), sql_number(center), sql_number(slopes))
  }
  add <- function(a, b) sprintf("(%s + %s)", unlist(a), unlist(b))
  unlist(render_scores(equations, sql_name(equations$columns, con), dialects, times, add))
}
