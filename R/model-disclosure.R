# What pca_share() refuses, and the counts that fits and summaries keep for it.

# People are counted up to this many.
largest_cell <- 50L

# `people` is the number of clusters, or else of `rows`. `exceptions` has, for each column and
# covariate, how many differ from its commonest value; see src/data/small_cells.h. They are not
# counted where the rows are too few to share anyway, or sparse.
small_cells <- function(table, options, gaps, threads, always = FALSE) {
  complete <- options$missing %in% c("omit", "fail") && sum(gaps$cells) > 0L
  weights <- if (has_negative(table$weights)) abs(table$weights) else table$weights
  rows <- as.double(table$n - gaps$omitted %||% 0L)
  cells <- list(rows = rows, people = min(rows, max(table$clusters %||% Inf)))
  if (!is.null(table$sparse) || (table$p >= rows && !always)) {
    return(cells)
  }
  found <- run_core(cpp_count_exceptions, table, weights, complete, largest_cell, threads = threads)
  cells$exceptions <- stats::setNames(found, with_covariate_names(table)$names)
  if (!is.null(weights)) {
    clusters <- if (!is.null(table$clusters)) sum(tabulate(table$clusters[weights > 0]) > 0L)
    cells$rows <- min(rows, sum(weights > 0))
    cells$people <- min(cells$rows, clusters)
  }
  cells
}

# Those of a fit, from its rows or from the summary that it was made of.
fitted_cells <- function(table, options, gaps, threads) {
  has_rows <- length(table$blocks) > 0L || !is.null(table$sparse)
  cells <- if (has_rows) small_cells(table, options, gaps, threads) else table$cells
  if (is.null(cells)) {
    return(NULL)
  }
  cells$closest <- closest_covariates(table, cells$people)
  if (!is.null(table$split)) cells$people <- min(cells$people, sum(table$split$weights > 0))
  if (options$missing %in% c("pairwise", "impute") && sum(gaps$cells) > 0L) {
    cells$thinnest <- thinnest_category(table)
  }
  cells
}

# A category's effect on a column is the mean of those in it who have that column. This gives the
# `names` of the pair that the fewest `rows` have, other than none.
thinnest_category <- function(table) {
  if (is.null(table$covariates)) {
    return(NULL)
  }
  z <- dense_values(table$covariates)
  binary <- which(colSums(z != 0 & z != 1, na.rm = TRUE) == 0L)
  z <- cbind(z[, binary, drop = FALSE], 1 - z[, binary, drop = FALSE])
  counted <- (table$weights %||% 1) > 0 & stats::complete.cases(z)
  seen <- !is.na(dense_values(given_table(table))[counted, , drop = FALSE])
  rows <- crossprod(seen, z[counted, , drop = FALSE])
  if (any(rows > 0)) {
    at <- arrayInd(which.min(replace(rows, rows == 0, NA)), dim(rows))
    names <- c(column_labels(table$names, at[1L]), column_labels(colnames(z), at[2L]))
    list(names = names, rows = min(rows[at], largest_cell))
  }
}

# Each side has at least its own exceptions. Where each is constant, the smaller is the exception.
merge_cells <- function(a, b) {
  if (is.null(a$cells$exceptions) || is.null(b$cells$exceptions)) {
    return(NULL)
  }
  counts <- a$cells$exceptions + b$cells$exceptions
  if (any(counts == 0L)) {
    first <- column_moments(a)
    second <- column_moments(b)
    apart <- which(counts == 0L & first$mean != second$mean)
    counts[apart] <- pmin(first$rows, second$rows)[apart]
  }
  counts[] <- as.integer(pmin(counts, largest_cell))
  overlay(add_parts(a$cells, b$cells), list(exceptions = counts))
}

check_disclosure <- function(cells, encoder, min_cell) {
  if (is.null(cells)) refuse_old_format("the counts that show whether it is safe to share")
  covariates <- encoder$adjustment$covariates
  needed <- encoder$width + (covariates$width %||% 0L) + min_cell
  if (cells$people < needed) {
    abort_briskpca("disclosure", c(
      "{format_count(cells$people)} {cli::qty(cells$people)}{?person is/people are} too few to \\
       share: with these columns, at least {needed} are needed.",
      i = "Add people, or use fewer variables."
    ))
  }
  if (is.null(cells$exceptions)) {
    abort_briskpca("disclosure", c(
      "The rare values of a sparse matrix are not counted, and may each belong to one person.",
      i = "Start again from {.code as.matrix(x)}."
    ))
  }
  rare <- names(which(cells$exceptions > 0L & cells$exceptions < min_cell))
  if (length(rare) > 0L) {
    abort_briskpca("disclosure", c(
      "In {columns_phrase(column_labels(rare, seq_along(rare)), 'column')}, fewer than {min_cell} \\
       people differ from all the others. A covariance would give them away.",
      i = "Merge rare categories, or leave such columns out, and start again."
    ))
  }
  check_stored_constants(encoder)
  if (!is.null(covariates)) check_stored_constants(covariates)
}

check_fit_cells <- function(fit, min_cell) {
  base <- fit$unrotated %||% fit
  cells <- base$details$cells
  check_disclosure(cells, fit$encoder, min_cell)
  refuse_close_columns(cells$closest, min_cell)
  if (isTRUE(cells$thinnest$rows < min_cell)) {
    abort_briskpca("disclosure", c(
      "Fewer than {min_cell} people in one category of {cells$thinnest$names[2]} have a value of \\
       {cells$thinnest$names[1]}. The effect of that category would give them away.",
      i = "Set those values to NA, and start again."
    ))
  }
  if (keeps_everything(base) && correlation_kind(base) == "pearson" && !is_adjusted(base)) {
    axes <- scale_columns(base$loadings * fit_transform(base)$scale, kept_sdev(base))
    covariance <- tcrossprod(axes) * if (base$settings$divisor == "n") 1 else 1 - 1 / base$n
    closest <- closest_columns(fit_transform(base)$center, covariance, cells$people, base$encoder)
    refuse_close_columns(closest, min_cell)
  }
}

check_summary_cells <- function(moments, min_cell) {
  pairs <- as_pairwise(moments)$pairs
  rows <- pairs$rows
  is_few <- function(counts) counts > 0 & counts < min_cell
  few <- which(is_few(rows) | is_few(diag(rows) - rows), arr.ind = TRUE)
  if (nrow(few) > 0L) {
    names <- column_labels(moments$encoder$columns, unique(few[1L, ]))
    abort_briskpca("disclosure", c(
      "Fewer than {min_cell} rows have {enumerate(names)}, or have one and lack the other. The \\
       sums would give those rows away.",
      i = "Leave out those rows, and summarise again."
    ))
  }
  covariance <- ifelse(pairs$weight > 0, pairs$cross / pairs$weight, 0)
  closest <- closest_columns(diag(pairs$mean), covariance, moments$cells$people, moments$encoder)
  refuse_close_columns(closest, min_cell)
}

# Of the yes/no columns, the two that differ or agree in the fewest `rows`, other than none. A
# column is one if its variance is that of the two whole numbers around its mean.
closest_columns <- function(means, covariance, count, encoder) {
  shares <- means - floor(means)
  binary <- which(shares > 0 & abs(diag(covariance) - shares * (1 - shares)) < 1e-9)
  shares <- shares[binary]
  both <- covariance[binary, binary, drop = FALSE] + tcrossprod(shares)
  differing <- outer(shares, shares, `+`) - 2 * both
  rows <- pmin(differing, 1 - differing) * count
  rows[rows < 1e-6 + 1e-9 * count] <- NA
  if (!all(is.na(rows))) {
    pair <- binary[sort(arrayInd(which.min(rows), dim(rows)))]
    fewest <- min(round(rows), largest_cell, na.rm = TRUE)
    list(names = column_labels(encoder$columns, pair), rows = fewest)
  }
}

# The same of a table's covariates.
closest_covariates <- function(table, people) {
  adjustment <- table$encoder$adjustment
  if (!is.null(table$regression) && adjustment$level == "total") {
    sds <- adjustment$given$sd[-seq_len(table$p)]
    covariance <- table$regression$correlations * tcrossprod(sds)
    closest_columns(adjustment$centers, covariance, people, adjustment$covariates)
  }
}

refuse_close_columns <- function(closest, min_cell) {
  if (isTRUE(closest$rows < min_cell)) {
    abort_briskpca("disclosure", c(
      "{enumerate(closest$names)} say the same of all but a few people. Subtracting one from the \\
       other would give those people away.",
      i = "Leave one of them out, and start again."
    ))
  }
}

# Functions whose stored constants are means and spreads, and so no one's value.
averaging_functions <- c("mean", "sd", "var", "scale", "poly", "c", "::", ":", "factor", "ordered")

check_stored_constants <- function(encoder) {
  numbers <- function(code) unlist(Filter(is.numeric, constants_in(code)))
  personal <- Filter(x = records_with(encoder$records, "term"), function(j) {
    written <- str2lang(encoder$variables[j])
    stored <- abs(as.double(numbers(encoder$records[[j]]$term)))
    called <- setdiff(all.names(written), all.vars(written))
    harmless <- c(unlist(elementwise_functions), names(elementwise_functions), averaging_functions)
    # A product is stored with a leading 1, and a spline with its degree.
    !all(stored %in% c(numbers(written), 0:3)) && !all(called %in% harmless)
  })
  if (length(personal) > 0L) {
    stored <- deparse1(encoder$records[[personal[1L]]]$term)
    abort_briskpca("disclosure", c(
      "The term {.code {encoder$variables[personal[1]]}} stores numbers that may be one person's \\
       values.",
      x = "It is stored as {.code {stored}}.",
      i = "Write the term out with round numbers in their place, and start again."
    ))
  }
}
