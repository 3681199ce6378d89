# Writes a record in another language. A dialect is a list of three functions:
#
# lookup(column, levels, values)  The entry of `values` for the column's level, or else its rank.
# number(column, record)          The column as a number.
# blank(value, record)            That number, or a missing value where it is a missing code.
#
# That of an engine has three more, for the terms of encode-translate.R:
#
# text(column)                    The column as text.
# constant(value)                 A number, a string or NA.
# apply(operation, arguments)     One of `term_operations`.
render_value <- function(column, record, dialect, values = record$values) {
  if (isTRUE(record$compared)) {
    return(dialect$text(column))
  }
  codes <- record$category_codes
  if (!is.null(codes)) {
    # The column holds the codes of its categories.
    known <- match_words(names(codes), record$levels)
    codes <- as.character(codes[!is.na(known)])
    return(dialect$lookup(column, codes, values[known[!is.na(known)]]))
  }
  if (!is.null(record$levels)) {
    return(dialect$lookup(column, record$levels, values))
  }
  value <- dialect$number(column, record)
  if (is.null(c(record$codes, record$ranges))) value else dialect$blank(value, record)
}

# Whether answers match these levels whatever their case and the spaces around them.
is_loose <- function(levels) !anyDuplicated(tidy_words(levels)) && anyNA(as_number(levels))

r_dialect <- list(
  lookup = function(column, levels, values) {
    if (is_loose(levels)) {
      column <- bquote(tolower(trimws(.(column), whitespace = "[\\h\\v]")))
      levels <- tidy_words(levels)
    }
    ranks <- call("match", column, levels)
    if (is.null(values)) ranks else call("[", unname(values), ranks)
  },
  number = function(column, record) {
    if (is.null(record$duration)) column else call("as.numeric", column, units = record$duration)
  },
  blank = function(value, record) {
    within <- function(low, high) bquote(.(value) >= .(low) & .(value) <= .(high))
    ends <- matrix(c(logical(), record$ranges), 2L)
    tests <- Map(within, ends[1L, ], ends[2L, ])
    if (!is.null(record$codes)) tests <- c(call("%in%", value, record$codes), tests)
    call("replace", value, Reduce(function(a, b) call("|", a, b), tests), NA)
  }
)

# The inputs of a term keep their class, as term_input() gives it.
r_input_dialect <- function(record) {
  list(
    lookup = function(column, levels, values) {
      ranks <- r_dialect$lookup(column, levels, NULL)
      call("factor", ranks, seq_along(levels), levels, ordered = record$ordered)
    },
    number = function(column, record) {
      if (is.null(record$duration)) {
        return(column)
      }
      call("as.difftime", r_dialect$number(column, record), units = record$duration)
    },
    blank = r_dialect$blank
  )
}

# A score is a sum with a term for each encoded column, but just one for a nominal variable. This
# gives the position of each term's first column.
term_columns <- function(encoder) {
  which(!is_indicator(encoder) | !duplicated(column_variables(encoder)))
}

# Each term in the user's own columns, before its record is applied, as R code.
r_sources <- function(encoder) {
  check_scorable(encoder)
  names <- filled_names(encoder$variables, max(column_variables(encoder)))
  unlist(Map(r_source, names, encoder$records %||% list(NULL)), use.names = FALSE)
}

r_source <- function(name, record) {
  code <- as.name(name)
  if (!is.null(record$term)) {
    inputs <- Map(record$inputs, names(record$inputs), f = function(input, name) {
      render_value(as.name(name), input, r_input_dialect(input))
    })
    code <- do.call(substitute, list(record$term, inputs))
  }
  if (is.null(record$parts) || is_nominal(record)) {
    return(list(code))
  }
  lapply(as.double(seq_along(record$parts)), function(j) bquote(.(code)[, .(j)]))
}

# Code as text that is fit to follow a multiplication sign.
r_text <- function(code) {
  head <- if (is.call(code) && is.name(code[[1L]])) as.character(code[[1L]]) else "["
  if (head != make.names(head) && !head %in% c("[", "(")) code <- call("(", code)
  write <- function(code, ...) {
    deparse1(code, backtick = TRUE, control = c(..., "niceNames", "showAttributes", "keepNA"))
  }
  exact <- write(code, "digits17")
  short <- if (is.call(code)) write(code) else exact
  if (short == exact || write(str2lang(short), "digits17") == exact) short else exact
}

sql_dialect <- function(con, is_logical = FALSE) {
  short_name <- inherits(con, c("spark_connection", "MariaDBConnection", "MySQLConnection"))
  as_double <- function(value) {
    sprintf("CAST(%s AS %s)", value, if (short_name) "DOUBLE" else "DOUBLE PRECISION")
  }
  spark <- inherits(con, "spark_connection")
  text_type <- if (spark) "STRING" else if (short_name) "CHAR" else "TEXT"
  sqlite <- inherits(con, "SQLiteConnection")
  list(
    lookup = function(column, levels, values) {
      # In SQLite, a computed number never equals text.
      numbers <- if (sqlite) grep("^-?[0-9]+([.][0-9]+)?$", levels)
      keys <- c(sql_text(levels, con), levels[numbers])
      ranks <- c(seq_along(levels), numbers)
      if (is_loose(levels)) {
        # SQLite changes the case of ASCII letters only, so the usual spellings are all listed.
        spellings <- c(trimws(levels), tidy_words(levels), toupper(tidy_words(levels)))
        listed <- !duplicated(chartr("A-Z", "a-z", spellings))
        keys <- sprintf("LOWER(%s)", sql_text(spellings[listed], con))
        ranks <- rep(seq_along(levels), 3L)[listed]
        column <- sprintf("CAST(%s AS %s)", column, text_type)
        for (space in sql_text(c("\t", "\u00a0", "\u3000"), con)) {
          column <- sprintf("REPLACE(%s, %s, ' ')", column, space)
        }
        column <- sprintf("LOWER(TRIM(%s))", column)
      }
      if (!is.null(values)) ranks <- sql_number(values[ranks])
      cases <- paste("WHEN", keys, "THEN", ranks, collapse = " ")
      as_double(sprintf("CASE %s %s END", column, cases))
    },
    number = function(column, record) {
      # SQLite would cast any text to a number.
      checked <- "CASE WHEN typeof(%1$s) IN ('integer', 'real') THEN %1$s END"
      form <- if (sqlite) checked else if (is_logical) "CAST(%s AS INTEGER)" else "%s"
      as_double(sprintf(form, column))
    },
    blank = function(value, record) {
      # SQL has no literal for infinity.
      bounds <- matrix(sql_number(pmin(pmax(code_bounds(record), -1e308), 1e308)), 2L)
      codes <- paste(value, "BETWEEN", bounds[1L, ], "AND", bounds[2L, ], collapse = " OR ")
      sprintf("CASE WHEN %s THEN NULL ELSE %s END", codes, value)
    },
    text = function(column) sprintf("CAST(%s AS %s)", column, text_type),
    constant = function(value) {
      if (is.na(value)) {
        return(if (is.character(value)) "NULL" else as_double("NULL"))
      }
      if (is.character(value)) sql_text(value, con) else as_double(sql_number(value))
    },
    apply = function(operation, arguments) {
      form <- term_operations[[operation]]$sql
      # LOG() has the base 10 in some builds of SQLite and e in others, and only some have LN().
      if (operation == "ln" && (sqlite || inherits(con, "Microsoft SQL Server"))) {
        form <- sprintf("(LOG10(%%s) * %s)", sql_number(log(10)))
      }
      if (operation == "floor") form <- as_double(form)
      do.call(sprintf, c(form, arguments))
    }
  )
}

# The exponent makes DuckDB and Spark read a double, not a decimal.
sql_number <- function(x) sprintf("%.16e", x)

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

arrow_dialect <- list(
  lookup = function(column, levels, values) {
    column <- column$cast(arrow::utf8())
    if (is_loose(levels)) {
      column <- arrow_call("utf8_lower", arrow_call("utf8_trim_whitespace", column))
      levels <- tidy_words(levels)
    }
    levels <- list(value_set = arrow::Array$create(levels), skip_nulls = TRUE)
    position <- arrow_call("index_in", column, options = levels)
    if (is.null(values)) {
      return(arrow_call("add", position, 1))
    }
    arrow_call("choose", args = c(list(position), lapply(unname(values), arrow::Expression$scalar)))
  },
  # An unsafe cast rounds an integer beyond 2^53, as R does.
  number = function(column, record) column$cast(arrow::float64(), safe = FALSE),
  blank = function(value, record) {
    bounds <- matrix(code_bounds(record), 2L)
    found <- Map(function(low, high) value >= low & value <= high, bounds[1L, ], bounds[2L, ])
    arrow_call("if_else", Reduce(`|`, found), NA_real_, value)
  },
  text = function(column) column$cast(arrow::utf8()),
  constant = function(value) {
    arrow::Expression$scalar(if (is.character(value)) value else as.double(value))
  },
  apply = function(operation, arguments) {
    arrow_call(term_operations[[operation]]$arrow, args = unname(arguments))
  }
)

arrow_call <- function(...) arrow::Expression$create(...)
