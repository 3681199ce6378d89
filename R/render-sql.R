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
#' @param fit A fit from [pca_fit()] or [pca_cov()], with no computed terms such
#'   as `log(x)`.
#' @param con A DBI connection, which may be a Spark connection or
#'   `DBI::ANSI()`.
#' @inheritParams predict.briskpca
#' @return A [DBI::SQL()] vector, named by component.
#' @examplesIf rlang::is_installed("DBI")
#' pca_sql(pca_fit(cars, rank. = 1), DBI::ANSI())
#' @export
pca_sql <- function(fit, con, whiten = FALSE) {
  fit <- open_fit(fit)
  rlang::check_installed("DBI", "to write SQL.")
  if (!inherits(con, c("DBIConnection", "spark_connection"))) {
    abort_argument("con", "a DBI connection", con)
  }
  factors <- if (check_flag(whiten, "whiten")) whitening_factors(fit)
  equations <- score_equations(fit, factors)
  sql <- score_sql(equations, con)
  DBI::SQL(sql, names = names(sql))
}

score_sql <- function(equations, con) {
  values <- unlist(Map(
    sql_value, sql_name(equations$columns, con), equations$rules, equations$logical,
    MoreArgs = list(con = con, dialect = sql_dialect(con))
  ))
  centered <- sprintf("(%s - %s)", values, sql_number(equations$center))
  # Every component has the same text around its slopes.
  slots <- as.list(rep.int("?", length(centered)))
  shape <- balanced_sum(slots, function(a, b) sprintf("(%s + %s)", a, b))
  # strsplit() drops an empty last piece.
  joints <- strsplit(paste0(shape, "?"), "?", fixed = TRUE)[[1L]]
  pieces <- paste0(joints, c(paste(centered, "* "), ""))
  sums <- run_core(cpp_interleave, equations$slopes, enc2utf8(pieces))
  stats::setNames(sums, colnames(equations$slopes))
}

sql_number <- function(x) run_core(cpp_interleave, matrix(as.double(x), 1L), c("", ""))

sql_dialect <- function(con) {
  short_name <- inherits(con, c("spark_connection", "MariaDBConnection", "MySQLConnection"))
  list(
    double = if (short_name) "DOUBLE" else "DOUBLE PRECISION",
    loose_types = inherits(con, "SQLiteConnection")
  )
}

# One quoted column as a double, read by the rule that the fit applied to it.
sql_value <- function(column, rule, is_logical, con, dialect) {
  value <- if (!is.null(rule$levels)) {
    # In SQLite, a computed number never equals text.
    numbers <- if (dialect$loose_types) grep("^-?[0-9]+([.][0-9]+)?$", rule$levels)
    keys <- c(sql_text(rule$levels, con), rule$levels[numbers])
    cases <- paste("WHEN", keys, "THEN", c(seq_along(rule$levels), numbers), collapse = " ")
    sprintf("CASE %s %s END", column, cases)
  } else if (dialect$loose_types) {
    # SQLite would cast any text to a number.
    sprintf("CASE WHEN typeof(%s) IN ('integer', 'real') THEN %s END", column, column)
  } else if (is_logical) {
    sprintf("CAST(%s AS INTEGER)", column)
  } else {
    column
  }
  value <- sprintf("CAST(%s AS %s)", value, dialect$double)
  if (is.null(rule$missing_codes)) {
    return(value)
  }
  # SQL has no literal for infinity.
  bounds <- pmin(pmax(rule$missing_codes, -1e308), 1e308)
  codes <- paste(value, "BETWEEN", sql_number(bounds[1L, ]), "AND", sql_number(bounds[2L, ]))
  sprintf("CASE WHEN %s THEN NULL ELSE %s END", paste(codes, collapse = " OR "), value)
}

# sparklyr leaves a name with a dot and a backtick unquoted, and backslashes in
# text unescaped, so Spark's own rules are applied here.
sql_name <- function(name, con) {
  if (inherits(con, "spark_connection")) {
    return(paste0("`", gsub("`", "``", name, fixed = TRUE), "`"))
  }
  as.character(DBI::dbQuoteIdentifier(con, name))
}

sql_text <- function(text, con) {
  if (inherits(con, "spark_connection")) {
    return(paste0("'", gsub("(['\\\\])", "\\\\\\1", text), "'"))
  }
  as.character(DBI::dbQuoteString(con, text))
}
