#' Write the whole analysis as one HTML file
#'
#' The report gives the rows used and left out, adequacy, the number of
#' components, tables, equations, plots, outliers, and a methods paragraph that
#' states every convention. The file is self-contained and runs no script. A
#' part that does not apply to the fit says why in its place.
#'
#' Names and labels are written as text, whatever they look like. Rows appear as
#' unnamed points. Unless you ask, they are not named, numbered or coloured by
#' group, since a group may be the visits of one person.
#'
#' @param fit A fit from [pca_fit()] or [pca_cov()], rotated or not.
#' @param data The rows that were fitted, in any in-memory form that [predict.briskpca()]
#'   takes, or `NULL` to leave out the parts that need them.
#' @param file A string: the path to write.
#' @param k `NULL` or a whole number: the components to report. The default is
#'   all that a truncated fit kept, and otherwise those that reach its cutoff, or 80%.
#' @param title A string.
#' @param identifiers A flag: whether to list the outlying rows by name or number,
#'   and to colour the biplot by the first supplementary column with few groups.
#' @param overwrite A flag: whether `file` may be replaced.
#' @return The path, invisibly.
#' @examplesIf rlang::is_installed("htmltools") && capabilities("png")
#' path <- tempfile(fileext = ".html")
#' pca_report(pca_fit(USArrests, scale. = TRUE), USArrests, path)
#' unlink(path)
#' @export
pca_report <- function(fit, data, file, k = NULL, title = "Principal component analysis",
                       identifiers = FALSE, overwrite = FALSE) {
  fit <- open_model(fit)
  base <- spectral_model(fit, "A report")
  rlang::check_installed(c("htmltools", "base64enc"), "to write a report.")
  check_report_path(if (!missing(file)) file, check_flag(overwrite, "overwrite"))
  check_flag(identifiers, "identifiers")
  if (!rlang::is_string(title)) abort_argument("title", "a string", title)
  k <- length(used_components(fit, k))
  if (missing(data)) data <- NULL
  counts <- if (!is.null(data)) row_counts(base, data)
  outliers <- report_section("Outliers", report_outliers(fit, data, k, identifiers, counts))
  methods <- methods_sentences(fit, k, attr(outliers, "available"))

  write_page(file, title, list(
    report_section("Data", report_data(fit)),
    report_section("Adequacy", report_adequacy(base, data)),
    report_section("Number of components", report_retention(base, k)),
    report_section("Loadings", report_loadings(fit, k)),
    report_section("Score equations", report_equations(fit, k)),
    report_section("Scores", report_scores(fit, identifiers)),
    outliers,
    report_section("Methods", html_paragraph(methods))
  ))
  invisible(file)
}

check_report_path <- function(file, overwrite) {
  if (!rlang::is_string(file) || dir.exists(file) || !dir.exists(dirname(file))) {
    abort_argument("file", "the path of a file in a folder that exists", file)
  }
  if (file.access(if (file.exists(file)) file else dirname(file), 2L) != 0L) {
    abort_argument("file", "a path that you may write to", file)
  }
  if (file.exists(file) && !overwrite) {
    abort_briskpca("file_exists", c(
      "{.file {file}} exists already.",
      i = "Choose another name, or set {.code overwrite = TRUE}."
    ))
  }
}

# How many observations each row stands for, or NULL for one each. This also makes sure that a
# report does not describe one data set with the fit of another.
row_counts <- function(fit, data) {
  if (fit$settings$source == "data" && weights_are_known(fit, data)) {
    weights <- fitted_rows(fit, data, NULL)$options$weights
    if (identical(fit$settings$weight_type, "sampling")) 1 * (weights != 0) else weights
  }
}

weights_are_known <- function(fit, data) {
  is.null(fit$settings$weight_type) || !is.null(fit$rows) || is_survey_design(data)
}

# Longer tables are for pca_table() and coef(), not for a page.
most_report_rows <- 200L
most_report_components <- 12L
most_adequacy_columns <- 2000L

# `content` is evaluated here, so that a refusal becomes the text of its section.
report_section <- function(heading, content) {
  refusal <- rlang::catch_cnd(content, "briskpca_error")
  if (!is.null(refusal)) {
    content <- html_note("Not available.", cli::ansi_strip(conditionMessage(refusal)))
  }
  structure(htmltools::tags$section(htmltools::h2(heading), content), available = is.null(refusal))
}

require_report_rows <- function(fit, data) {
  if (is.null(data)) abort_briskpca("no_data", "It needs the data.")
  if (!weights_are_known(fit, data)) {
    abort_briskpca("weights", "It needs the weights, which only a fit with scores holds.")
  }
}

report_data <- function(fit) {
  cells <- fit$gaps$cells
  incomplete <- which(cells > 0L)
  list(
    html_paragraph(paste0(fit_heading(fit), c(":", "."))),
    if (fit$settings$source == "data" && sum(fit$gaps$omitted) == 0L) {
      html_paragraph("No row was left out for missing values.")
    },
    html_paragraph(sub("^[* ] ", "", fit_notes(fit))),
    if (length(incomplete) > 0L) {
      html_table(cbind(
        Variable = variable_labels(fit)[incomplete],
        "Missing values" = format_count(cells[incomplete])
      ))
    }
  )
}

report_adequacy <- function(fit, data) {
  if (nrow(fit$loadings) > most_adequacy_columns) {
    return(html_note("Not computed for more than", count_of(most_adequacy_columns, "variable")))
  }
  truncated <- kept_count(fit) < nrow(fit$loadings) && fit$settings$source == "data"
  if (truncated && !is.null(data)) require_report_rows(fit, data)
  adequacy <- pca_adequacy(fit, if (truncated) data)
  test <- adequacy$bartlett
  weakest <- which.min(adequacy$msa)
  html_paragraph(c(
    sprintf("The Kaiser-Meyer-Olkin measure is %.3f.", adequacy$kmo),
    sprintf(
      "The lowest for a variable is %.3f, for %s.",
      adequacy$msa[weakest],
      variable_labels(fit)[weakest]
    ),
    if (!is.na(test$statistic)) {
      sprintf(
        "%s: chi-squared %.1f on %s df, p-value %s.",
        test$method,
        test$statistic,
        format_count(test$parameter),
        format.pval(test$p.value, 2L)
      )
    }
  ))
}

report_retention <- function(fit, k) {
  shown <- seq_len(min(kept_count(fit), max(k, most_report_components)))
  kaiser <- tryCatch(
    pca_retain(fit, "kaiser")$k,
    briskpca_warning = function(w) NA,
    briskpca_error = function(e) NA
  )
  list(
    html_paragraph(c(
      cutoff_sentence(fit, fit_cutoff(fit, NULL)),
      if (!is.na(kaiser)) sprintf("Kaiser's rule keeps %d.", kaiser),
      sprintf("This report uses %d.", k)
    )),
    html_table(cbind(Component = component_names(fit)[shown], t(importance_text(fit, shown, 4L)))),
    html_plot(pca_plot_scree(fit), "Scree plot")
  )
}

report_loadings <- function(fit, k) {
  shown <- if (has_axes(fit)) min(k, most_report_components) else k
  table <- pca_table(fit, shown)
  text <- format(table)
  list(
    html_table(cbind(Variable = rownames(text), text)),
    html_note(
      table_note(table),
      if (shown < k) sprintf("The table covers the first %d components.", shown)
    ),
    html_plot(pca_plot_loadings(fit, seq_len(min(k, 4L)), "correlation"), "Loadings"),
    if (kept_count(fit) > 1L) html_plot(pca_plot_circle(fit), "Correlation circle")
  )
}

report_equations <- function(fit, k) {
  if (nrow(fit$loadings) > most_report_rows) {
    return(html_note("The equations are too long to print; coef() gives them."))
  }
  lapply(unname(pca_formula(fit)[seq_len(k)]), htmltools::pre)
}

# Nothing in a table says whether a group is a site or the visits of one patient.
report_scores <- function(fit, identifiers) {
  few_levels <- function(x) is.factor(x) && nlevels(x) <= length(plot_colors)
  groups <- if (identifiers) names(Filter(few_levels, fit$rows$supplementary))
  html_plot(pca_plot_biplot(fit, group = if (length(groups) > 0L) groups[1L]), "Biplot")
}

report_outliers <- function(fit, data, k, identifiers, counts) {
  require_report_rows(fit, data)
  new <- if (fit$settings$source == "data") FALSE
  rows <- pca_outliers(fit, data, k, new = new)
  counts <- counts %||% rep.int(1, nrow(rows))
  rows$outlier[counts == 0] <- NA
  if (all(is.na(rows$outlier))) refuse_unscored()
  flagged <- which(rows$outlier)
  list(
    html_paragraph(sprintf(
      "%s of %s exceed the 99%% limit of T-squared or of Q. Up to 2%% would by chance.",
      format_count(sum(counts[flagged])), count_of(sum(counts[!is.na(rows$outlier)]), "row")
    )),
    html_plot(autoplot(rows, top = if (identifiers) 5L else 0L), "Distances and their limits"),
    if (identifiers && length(flagged) > 0L) {
      html_table(cbind(
        Row = rownames(rows)[flagged],
        "T-squared" = format(rows$t2[flagged], digits = 3L),
        Q = format(rows$q[flagged], digits = 3L)
      ))
    }
  )
}
