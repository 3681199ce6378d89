# A table is what every fitting function hands to the C++ core. It points at the
# user's columns and copies none of them.
#
# blocks         Numeric vectors and matrices, side by side.
# select         The columns of the blocks to use, or NULL for all.
# sparse         The slots of a sparse matrix, in place of `blocks`.
# missing_codes  By block, pairs of bounds of codes that mean "no answer".
# blueprint      What is needed to read new data the same way; see newdata.R.
# weights, supplementary  Row-level companions of the columns.
# source_rows    The user's row numbers, where a subset has changed them.
new_table <- function(blocks, n, p, names, row_names, blueprint = list(names = names)) {
  table <- list(
    blocks = blocks, n = n, p = p, names = names, row_names = row_names,
    blueprint = blueprint
  )
  # With a class, every `$` would search for a method, and small fits would feel it.
  attr(table, "briskpca_table") <- TRUE
  table
}

# `weights` is a vector or the name of a column; `supplementary` names columns.
as_table <- function(x, weights = NULL, supplementary = NULL) {
  if (!is.null(attr(x, "briskpca_table"))) {
    return(x)
  }
  if (!is.matrix(x)) x <- as_rectangle(x)
  if (is.null(weights) && is.null(supplementary)) {
    return(check_shape(table_of(x)))
  }
  parts <- set_aside(x, weights, supplementary)
  extra <- lapply(parts$supplementary, column_at, x = x)
  add_companions(check_shape(parts$table), parts$weights, extra)
}

# The `table` of the columns to analyse, the `weights`, and the positions of the
# `supplementary` columns.
set_aside <- function(x, weights, supplementary) {
  aside <- extra <- find_columns(x, supplementary, "supplementary")
  if (is.character(weights) && length(weights) == 1L) {
    aside <- c(aside, find_columns(x, weights, "weights"))
    weights <- column_at(x, aside[[length(aside)]])
  }
  table <- table_of(x, if (length(aside) > 0L) seq_along(column_names(x))[-aside])
  list(table = table, weights = weights, supplementary = extra)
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
table_of <- function(x, select = NULL, blueprint = NULL) {
  if (is.list(x) && is.data.frame(x)) {
    row_names <- if (.row_names_info(x) > 0L) row.names(x)
    columns <- if (is.null(select)) c(unclass(x)) else .subset(x, select)
    return(table_of_columns(columns, .row_names_info(x, 2L), row_names, blueprint))
  }
  if (isS4(x) && inherits(x, "dgCMatrix")) {
    if (!is.null(select)) x <- x[, select, drop = FALSE]
    table <- new_table(NULL, x@Dim[1L], x@Dim[2L], x@Dimnames[[2L]], x@Dimnames[[1L]])
    table$sparse <- list(starts = x@p, rows = x@i, values = x@x)
    return(table)
  }
  if (!is.numeric(x) && !is.logical(x)) {
    return(table_of(as.data.frame(unclass(x), optional = TRUE), select, blueprint))
  }
  size <- dim(x)
  labels <- dimnames(x)
  if (is.null(select)) {
    return(new_table(list(x), size[1L], size[2L], labels[[2L]], labels[[1L]]))
  }
  table <- new_table(list(x), size[1L], length(select), labels[[2L]][select], labels[[1L]])
  table$select <- as.integer(select)
  table
}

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
  if (table$p < 2L || !is.null(table$sparse) || !is.null(table$select)) {
    return(FALSE)
  }
  # The corner alone keeps the test quick on large square data.
  corner <- seq_len(min(table$p, 12L))
  x <- do.call(cbind, lapply(utils::head(table$blocks, 12L), function(block) {
    if (is.matrix(block)) {
      block[corner, utils::head(corner, ncol(block)), drop = FALSE]
    } else {
      unclass(block)[corner]
    }
  }))[, corner]
  x <- matrix(as.double(x), length(corner))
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

column_names <- function(x) if (is.data.frame(x)) attr(x, "names") else dimnames(x)[[2L]]

column_at <- function(x, position) {
  if (is.data.frame(x)) .subset2(x, position) else x[, position]
}
