# A table is what every fitting function hands to the C++ core. It points at the
# user's columns and copies none of them.
#
# blocks         Numeric vectors and matrices, side by side.
# select         The columns of the blocks to use, or NULL for all.
# sparse         The slots of a sparse matrix, in place of `blocks`.
# missing_codes  By block, pairs of bounds of codes that mean "no answer".
# categories     By block, how many indicators its codes stand for.
# encoder        What the columns mean; see encode-records.R.
# weights, supplementary  Row-level companions of the columns.
# covariates, clusters    The table of the covariates, and each row's cluster from 1.
# split, effects What the core takes from the values as it reads them; see encode-adjust.R.
# source_rows    The user's row numbers, where a subset has changed them.
# reading        What the call declared, and whether it is screened; see table_reading().
# inputs         The table of the columns that the terms of a formula read.
# origin         How the call chose the rows, columns and weights; see new_spec().
new_table <- function(blocks, n, row_names, encoder) {
  table <- list(
    blocks = blocks, n = n, p = encoder$width, names = encoder$columns, row_names = row_names,
    encoder = encoder
  )
  structure(table, class = "briskpca_table")
}

# `weights` is a vector or the name of a column.
as_table <- function(x, weights, reading) {
  if (inherits(x, "briskpca_table")) {
    return(x)
  }
  x <- as_rectangle(x)
  parts <- set_aside(x, weights, reading)
  table <- add_row_groups(check_shape(parts$table), x)
  add_companions(table, parts$weights, parts$supplementary)
}

# The `table` of the columns to analyse, the `weights`, and the `supplementary` columns.
set_aside <- function(x, weights, reading) {
  check_table_form(x, reading)
  extra <- find_columns(x, reading$supplementary, "supplementary")
  if (rlang::is_string(weights)) {
    own <- find_columns(x, weights, "weights")
    weights <- column_at(x, own)
  } else {
    own <- columns_equal_to(x, list(weights))
    report_left_out(column_names(x), setdiff(own, extra), "weights")
  }
  covariates <- if (!is.null(reading$adjust)) which(column_names(x) %in% all.vars(reading$adjust))
  aside <- c(extra, own, find_cluster(x, reading$cluster), covariates)
  analysed <- if (length(aside) > 0L) seq_len(ncol(x))[-aside]
  if (is.matrix(x) && (is.character(x) || !is.null(reading$mixed$nominal))) {
    x <- as.data.frame(unclass(x), optional = TRUE)
  }
  x <- declare_columns(x, reading, analysed %||% seq_len(ncol(x)), extra)
  if (is.data.frame(x)) {
    columns <- .subset(x, analysed %||% seq_along(x))
    reading$applied <- applied_declarations(columns, reading)
    columns <- declare_categories(columns, reading)
    check_text_columns(columns, reading)
    table <- encode_columns(columns, .row_names_info(x, 2L), own_row_names(x))
  } else {
    table <- table_of(x, analysed)
  }
  table$reading <- reading
  table$origin <- list(weights = if (length(own) > 0L) column_names(x)[own[1L]])
  table$origin$cluster <- reading$cluster
  list(table = table, weights = weights, supplementary = lapply(extra, column_at, x = x))
}

add_companions <- function(table, weights, supplementary) {
  if (!is.null(weights)) table$weights <- check_weights(weights, table)
  if (length(supplementary) > 0L) {
    for (j in seq_along(supplementary)) {
      supplementary[[j]] <- as_supplementary(supplementary[[j]], names(supplementary)[j])
    }
    check_heights(supplementary, table$n)
    table$supplementary <- supplementary
  }
  table
}

# A matrix, a data frame or a dgCMatrix.
as_rectangle <- function(x, name = "x") {
  x <- from_spss(x)
  if (is.matrix(x) || is.data.frame(x)) {
    return(x)
  }
  if (inherits(x, "sparseMatrix")) {
    return(as_compressed(x, name))
  }
  if (inherits(x, "Matrix") || (is.numeric(x) && !is.object(x) && length(dim(x)) < 2L)) {
    return(as.matrix(x))
  }
  if (is_survey_design(x)) {
    abort_briskpca("argument", c(
      "A survey design needs a formula that names its variables.",
      i = "Write {.code pca_fit(~ a + b, data = design)}."
    ))
  }
  if (inherits(x, c("ts", "dist"))) {
    return(as.matrix(x))
  }
  abort_argument(name, "a matrix, a data frame or a sparse matrix", x)
}

as_compressed <- function(x, name) {
  if (!inherits(x, "dgCMatrix")) {
    x <- methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
  }
  # Matrix checks an object when it is made, but not when a slot is assigned.
  if (!cpp_is_valid_sparse(x@p, x@i, x@x, x@Dim)) {
    abort_briskpca("damaged_data", c(
      "The slots of the sparse matrix {.arg {name}} do not match each other.",
      i = "{.code validObject()} names the fault. Build it again with {.fn Matrix::sparseMatrix}."
    ))
  }
  x
}

# The table of the given columns, or of all.
table_of <- function(x, select = NULL) {
  if (is.matrix(x) && !is.numeric(x) && !is.logical(x)) {
    x <- as.data.frame(unclass(x), optional = TRUE)
  }
  if (is.data.frame(x)) {
    columns <- .subset(x, select %||% seq_along(x))
    return(encode_columns(columns, .row_names_info(x, 2L), own_row_names(x)))
  }
  if (identical(select, seq_len(ncol(x)))) select <- NULL
  names <- if (is.null(select)) colnames(x) else colnames(x)[select]
  encoder <- new_encoder(names, width = if (is.null(select)) ncol(x) else length(select))
  table <- new_table(if (is.matrix(x)) list(x), nrow(x), rownames(x), encoder)
  if (is.matrix(x)) {
    table$select <- if (!is.null(select)) as.integer(select)
  } else {
    if (!is.null(select)) x <- x[, select, drop = FALSE]
    table$sparse <- list(starts = x@p, rows = x@i, values = x@x)
  }
  table
}

own_row_names <- function(data) if (.row_names_info(data) > 0L) row.names(data)

check_shape <- function(table) {
  if (table$p == 0L) {
    abort_briskpca("no_columns", c(
      "There are no columns to analyse.",
      i = "Supply at least one numeric column that is not supplementary."
    ))
  }
  if (table$n < 2L) {
    abort_briskpca("too_few_rows", c(
      "PCA needs at least two rows, but the data have {table$n}.",
      i = "To score a single row with an existing fit, use {.fn predict}."
    ))
  }
  if (table$n == table$p && looks_like_covariance(table)) {
    warn_briskpca("covariance_as_data", c(
      "The data look like a correlation or covariance matrix, but are analysed as rows of \\
       observations.",
      i = "For the components of such a matrix, use {.fn pca_cov}."
    ))
  }
  table
}

looks_like_covariance <- function(table) {
  if (table$p < 2L || !is.null(table$sparse)) {
    return(FALSE)
  }
  # The corner alone keeps the test quick on large square data.
  corner <- seq_len(min(table$p, 12L))
  x <- run_core(cpp_cell_values, table, corner, corner)
  bound <- sqrt(abs(diag(x)))
  isTRUE(all(diag(x) > 0) && isSymmetric(x) && all(abs(x) <= 1.000001 * outer(bound, bound)))
}

# The positions of the columns that `wanted` names, under those names.
find_columns <- function(x, wanted, name) {
  if (is.null(wanted)) {
    return(integer())
  }
  if (!is.character(wanted)) abort_argument(name, "the names of columns", wanted)
  if (length(wanted) > 1L) wanted <- unique(wanted)
  positions <- match(wanted, column_names(x))
  if (anyNA(positions)) {
    absent <- column_labels(wanted, which(is.na(positions)))
    abort_briskpca("absent_column", c(
      "{.arg {name}} names {columns_phrase(absent, 'column')}, which the data lack.",
      i = "The data have {enumerate(column_labels(colnames(x), seq_len(ncol(x))))}."
    ))
  }
  names(positions) <- wanted
  positions
}

# The position of the column that says which rows belong together.
find_cluster <- function(x, cluster) {
  if (!is.null(cluster) && !rlang::is_string(cluster)) {
    abort_argument("cluster", "NULL or the name of one column", cluster)
  }
  position <- find_columns(x, cluster, "cluster")
  rows <- if (!is.null(cluster)) which(is.na(plain_values(column_at(x, position))))
  if (length(rows) > 0L) {
    abort_briskpca("cluster", c(
      "The cluster {.var {cluster}} is missing in {columns_phrase(rows, 'row')}.",
      i = "Remove those rows, or give each a cluster of its own."
    ))
  }
  position
}

column_names <- function(x) if (is.data.frame(x)) attr(x, "names") else dimnames(x)[[2L]]

column_at <- function(x, position) {
  if (is.data.frame(x)) .subset2(x, position) else x[, position]
}

as_data_frame <- function(data, name) {
  data <- from_spss(data)
  if (is.null(data) || is.data.frame(data)) {
    return(data)
  }
  if (is_remote(data)) {
    abort_briskpca("argument", c(
      "A formula would pull this whole table into memory.",
      i = "Choose the columns with {.fn dplyr::select}, and pass the table as {.arg x}."
    ))
  }
  if (!is.matrix(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(name, "a data frame or a survey design", data)
  }
  if (is.environment(data)) data <- Filter(Negate(is.function), as.list(data))
  if (!is.matrix(data)) {
    # as.data.frame() would recycle a short column. Only a single value may be repeated.
    heights <- vapply(data, NROW, 1)
    check_heights(data[heights != 1], max(heights, 0))
  }
  as.data.frame(data, optional = TRUE)
}

# The rows of a column. Unlike `[`, this keeps labels and declared missing codes whatever is loaded.
take_rows <- function(column, rows) {
  if (is.null(attributes(column))) {
    return(column[rows])
  }
  if (length(dim(column)) == 2L) {
    return(column[rows, , drop = FALSE])
  }
  if (!is.atomic(column) || isS4(column) || stats::is.ts(column)) {
    return(column[rows])
  }
  kept <- setdiff(names(attributes(column)), c("names", "dim", "dimnames"))
  `attributes<-`(.subset(column, rows), attributes(column)[kept])
}

unweighted_table <- function(x, reading) {
  refuse_imputations(x)
  table <- as_table(x, NULL, reading)
  if (!is.null(table$weights)) {
    abort_briskpca("weights", c(
      "This model cannot use the weights of a survey design.",
      i = "Use {.fn pca_fit} or {.fn pca_sparse}, or pass the unweighted data frame."
    ))
  }
  table
}
