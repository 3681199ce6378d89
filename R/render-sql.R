#' Score equations as SQL
#'
#' `pca_sql()` lets a database compute the scores itself, with no R involved. It gives
#' one expression per component, to paste into a query or a view. Names are quoted by the
#' database's driver, and coefficients have all 17 digits. Each column is centred before
#' it is multiplied, so large means lose no accuracy.
#'
#' A row scores NULL if one of its values is NULL, a declared missing code, a
#' level that the fit does not know or, in SQLite, text. Ordered factors are
#' expected as the text of their levels, and durations as numbers in the fitted
#' units. In PostgreSQL, cast boolean columns to integers first;
#' [predict()][predict.briskpca] on a table does that itself.
#'
#' # Terms of a formula
#'
#' An engine computes arithmetic, `%%`, `%/%`, comparisons, `%in%`, `&`, `|`, `!`,
#' `log()`, `log2()`, `log10()`, `log1p()`, `exp()`, `expm1()`, `sqrt()`, `abs()`,
#' `sign()`, `floor()`, `ceiling()`, `asinh()`, `plogis()`, `qlogis()`, `scale()`,
#' `ifelse()`, `is.na()`, `factor()`, and `pmin()` and `pmax()` of two values. Any other
#' term is refused by name. Logarithms and division mean what they do in R, whatever
#' the database's own rules. The covariates of an [adjusted][pca_adjustment] fit are
#' part of each expression.
#'
#' A value outside a function's domain, such as the logarithm of 0 or a division by 0,
#' makes the row's scores NULL. The column `out_of_domain` then names the term.
#' [predict()][predict.briskpca] on a table adds that column whenever a term has a domain.
#'
#' @param fit A fit of any model that has loadings.
#' @param out_of_domain A flag: whether to add the expression for that column.
#' @param con A DBI connection, which may be a Spark connection or
#'   `DBI::ANSI()`.
#' @param missing `NULL` or `"omit"`. SQL cannot fill missing values, so a fit that
#'   imputes is refused unless you accept NULL for incomplete rows with `"omit"`.
#' @inheritParams predict.briskpca
#' @return A [DBI::SQL()] vector, named by component.
#' @examplesIf rlang::is_installed("DBI")
#' pca_sql(pca_fit(cars, rank. = 1), DBI::ANSI())
#' @export
pca_sql <- function(fit, con, whiten = FALSE, missing = NULL, out_of_domain = FALSE) {
  fit <- open_model(fit)
  rlang::check_installed("DBI", "to write SQL.")
  if (!inherits(con, c("DBIConnection", "spark_connection"))) {
    abort_argument("con", "a DBI connection", con)
  }
  factors <- if (check_flag(whiten, "whiten")) whitening_factors(fit)
  equations <- score_equations(fit, factors, missing)
  if (has_domains(equations) && !check_flag(out_of_domain, "out_of_domain")) {
    inform_briskpca("out_of_domain", c(
      "A row with a value outside the domain of a term, such as the logarithm of 0, scores NULL.",
      i = "To tell such rows from incomplete ones, set {.code out_of_domain = TRUE}."
    ))
  }
  sql <- score_sql(equations, con, out_of_domain)
  DBI::SQL(sql, names = names(sql))
}

score_sql <- function(equations, con, report) {
  dialects <- list(sql_dialect(con), sql_dialect(con, is_logical = TRUE))[1L + equations$logical]
  subtract <- function(values, numbers) sprintf("(%s - %s)", unlist(values), sql_number(numbers))
  multiply <- function(values, numbers) sprintf("%s * %s", values, sql_number(numbers))
  add <- function(a, b) sprintf("(%s + %s)", unlist(a), unlist(b))
  columns <- sql_name(equations$columns, con)
  unlist(c(
    render_scores(equations, columns, dialects, subtract, multiply, add),
    if (report) render_domain_report(equations, columns, dialects)
  ))
}
