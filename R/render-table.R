#' A table of loadings for publication
#'
#' `pca_table()` lays out the loadings as a paper would. Variables are grouped by the
#' component on which they load most, and small loadings are left blank, so that each
#' component can be read from the variables under it.
#'
#' The loadings are given per SD of the variable, so the threshold means the same
#' whatever the units. They are correlations or, after an oblique rotation, the
#' standardised pattern. A sparse fit shows its unit vectors. A variable's communality is
#' the share of its variance that the components hold.
#'
#' The variance of a component is in the same unit: it is the sum of its squared
#' loadings or, after an oblique rotation, of pattern times structure. For a
#' correlation matrix that is the eigenvalue. A fit with categories shows its
#' eigenvalues. Contributions are always shares of the total variance that was
#' analysed, as in [summary()][summary.briskpca].
#'
#' The table prints as text, and as a Markdown table in a knitr document.
#' `flextable::as_flextable()` turns it into a table for Word or PowerPoint.
#'
#' @param fit A fit of any model that has loadings.
#' @param k `NULL` or a whole number of components. The default is all that a
#'   truncated or rotated fit kept, and otherwise those that reach its cutoff, or 80%.
#' @param threshold A number from 0 to 1. Smaller loadings are blank.
#' @param sort A flag: whether to sort the variables.
#' @param labels `NULL` or a character vector, named by variable, that adds to
#'   the labels which the data carried.
#' @param digits A whole number of decimals, up to 15.
#' @param top `NULL` or a whole number: how many of the leading variables of each
#'   component to show. The default shows all of up to 300 variables, and about a
#'   hundred at most of a wider table. Use `Inf` for all.
#' @return A list of class `briskpca_loadings_table`. `as.data.frame()` gives its
#'   numbers unrounded, with NA for blanks and the variance rows last; `format()`
#'   gives its text as a character matrix.
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2)
#' table <- pca_table(rotated, threshold = 0.4, labels = c(wt = "Weight", hp = "Horsepower"))
#' table
#' as.data.frame(table)
#' @export
pca_table <- function(fit, k = NULL, threshold = 0.3, sort = TRUE, labels = NULL, digits = 2L,
                      top = NULL) {
  check_threshold(threshold)
  table <- loadings_summary(open_model(fit), k)
  table$labels <- relabel(table$labels, table$variables, labels)
  rows <- tabled_rows(table$loadings, top)
  if (check_flag(sort, "sort")) rows <- rows[loading_order(table$loadings[rows, , drop = FALSE])]
  table$selection <- shown_caption(length(rows), nrow(table$loadings), "leading variables")
  table$loadings <- table$loadings[rows, , drop = FALSE]
  for (field in c("variables", "labels", "communalities")) table[[field]] <- table[[field]][rows]
  table$loadings[which(abs(table$loadings) < threshold)] <- NA
  table$threshold <- threshold
  table$digits <- check_count(digits, "digits", 15L)
  table$format_version <- format_version
  structure(table, class = "briskpca_loadings_table")
}

check_threshold <- function(x, name = "threshold") {
  if (!is_number(x) || x < 0 || x > 1) abort_argument(name, "a number from 0 to 1", x)
  x
}

most_tabled_variables <- 300L

tabled_rows <- function(loadings, top) {
  if (is.null(top) && nrow(loadings) <= most_tabled_variables) {
    return(seq_len(nrow(loadings)))
  }
  top <- check_count(top %||% ceiling(100 / max(ncol(loadings), 5L)), "top")
  which(best_ranks(loadings) <= top)
}

# For each row, its best place in any column by size.
best_ranks <- function(values) {
  do.call(pmin, lapply(matrix_columns(-abs(values)), rank, ties.method = "first"))
}

loadings_summary <- function(fit, k) {
  require_loadings(fit)
  used <- used_components(fit, k)
  rotation <- fit$spec$rotation
  explained <- per_unit_sd(pattern_matrix(fit, used), fit) *
    per_unit_sd(structure_matrix(fit)[, used], fit)
  sparse <- !is.null(fit$nonzero)
  additive <- !sparse && !has_categories(fit)
  list(
    title = if (!is.null(rotation)) {
      rotation_heading(fit)
    } else if (is.null(fit$solver)) {
      describe_model(fit)$title
    } else {
      paste("Unrotated components of the", matrix_name(fit))
    },
    variables = variable_names(fit),
    labels = variable_labels(fit),
    loadings = table_loadings(fit)[, used, drop = FALSE],
    communalities = rowSums(explained),
    variance = if (additive) colSums(explained, na.rm = TRUE) else fit$eigenvalues[used],
    contribution = fit$contribution[used],
    phi = if (is_oblique(rotation)) fit$phi,
    congruence = fit$congruence,
    measure = loading_measure(fit),
    source = table_source(fit, sparse)
  )
}

# What was analysed, and the units of the rows under the loadings.
table_source <- function(fit, sparse) {
  if (is.null(fit$settings)) {
    return(NULL)
  }
  size <- if (!is.na(fit$n)) paste0(", n = ", format_count(signif(fit$n, 10L)))
  weighted <- if (!is.null(fit$settings$weight_type)) "weighted "
  c(
    paste0("From the ", weighted, matrix_name(fit), size, "."),
    if (!fit$settings$scaled && !sparse) {
      "Variances are on the scale of the loadings; contributions are shares of the unscaled total."
    }
  )
}

loading_measure <- function(fit) {
  # Printed correlations are rounded, so their communalities may pass 1 a little.
  if (is.null(fit$settings) && any(fit$communalities > 1.05)) {
    "in the units given"
  } else if (!is.null(fit$nonzero)) {
    "unit vectors"
  } else if (isFALSE(fit$settings$centered)) {
    "cosines"
  } else {
    "correlations"
  }
}

relabel <- function(labels, variables, given) {
  if (is.null(given)) {
    return(labels)
  }
  if (!is.character(given) || anyNA(given) || !any(names(given) %in% variables)) {
    abort_argument("labels", "a character vector named by the fit's variables", given)
  }
  ifelse(variables %in% names(given), given[match(variables, names(given))], labels)
}

# By the component of each variable's largest loading, and then by its size.
loading_order <- function(loadings) {
  sizes <- abs(loadings)
  home <- max.col(sizes, "first")
  order(home, -sizes[cbind(seq_along(home), home)])
}

#' @export
as.data.frame.briskpca_loadings_table <- function(x, ...) {
  table <- open_saved(x, "x", "briskpca_loadings_table")
  footer <- c(
    "Variance",
    "Contribution",
    "Cumulative",
    sprintf("Correlation with %s", rownames(table$phi)),
    if (!is.null(table$congruence)) "Congruence with the target"
  )
  data.frame(
    variable = c(table$variables, rep(NA, length(footer))),
    label = c(table$labels, footer),
    rbind(
      unname(table$loadings),
      table$variance,
      table$contribution,
      cumsum(table$contribution),
      unname(table$phi),
      unname(table$congruence)
    ),
    communality = c(unname(table$communalities), rep(NA, length(footer))),
    row.names = NULL, check.names = FALSE
  )
}

#' @export
format.briskpca_loadings_table <- function(x, ...) {
  frame <- as.data.frame(x)
  values <- as.matrix(frame[-(1:2)])
  text <- format_fixed(values, x$digits)
  variance <- length(x$variables) + 1L
  # A variance in small units must not be shown as zero.
  if (min(x$variance) < 0.1) {
    text[variance, ] <- formatC(values[variance, ], digits = x$digits + 1L, format = "g")
  }
  text[variance + 1:2, ] <- format_percent(values[variance + 1:2, ])
  text[is.na(values)] <- ""
  dimnames(text) <- list(frame$label, c(colnames(x$loadings), "Communality"))
  text
}

# The text with the labels as its first column.
table_cells <- function(table) {
  text <- format(table)
  cbind(Variable = rownames(text), text)
}

table_note <- function(table) {
  paste(
    c(
      if (is.null(table$phi)) {
        sprintf("Loadings are %s.", table$measure %||% "correlations")
      } else {
        "Loadings are the standardised pattern."
      },
      if (table$threshold > 0) sprintf("Those below %s in size are blank.", table$threshold),
      sprintf("%s, are shown.", table$selection),
      table$source
    ),
    collapse = " "
  )
}

#' @export
print.briskpca_loadings_table <- function(x, ...) {
  text <- format(x)
  body <- seq_along(x$variables)
  writeLines(c(x$title, ""))
  print(rbind(text[body, , drop = FALSE], "", text[-body, ]), quote = FALSE, right = TRUE)
  writeLines(c("", strwrap(table_note(x), getOption("width"))))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.briskpca_loadings_table <- function(x, ...) {
  text <- format(x)
  labels <- markdown_text(rownames(text))
  footer <- -seq_along(x$variables)
  labels[footer] <- paste0("*", labels[footer], "*")
  cells <- rbind(
    c("Variable", markdown_text(colnames(text))),
    c(":------", rep("--:", ncol(text))),
    cbind(labels, text)
  )
  lines <- paste0("| ", apply(cells, 1L, paste, collapse = " | "), " |")
  knitr::asis_output(paste(
    c("", "", paste0("Table: ", x$title, ". ", table_note(x)), "", lines, "", ""),
    collapse = "\n"
  ))
}

# Character references stay text in Markdown, in HTML and in a table's cell alike.
markdown_text <- function(text) {
  text <- gsub("[[:cntrl:]]", " ", text)
  marks <- gregexpr("[!-/:-@\\[-`{-~]", text, perl = TRUE)
  regmatches(text, marks) <- lapply(regmatches(text, marks), function(found) {
    sprintf("&#%d;", vapply(found, utf8ToInt, 1L))
  })
  text
}
