# The sections of a report that describe the rows: before the fit, and after it.

report_data <- function(study) {
  fit <- study$fit
  rows <- study$rows
  described <- is_described(study)
  notes <- gsub("\\s+", " ", paste(sub("^[* ] ", "", fit_notes(fit)), collapse = " "))
  list(
    paragraph_block(paste0(fit_heading(fit), c(";", ".")), notes[nzchar(notes)]),
    if (described) table_block("Descriptive statistics", descriptive_cells(fit, rows)),
    if (described) {
      note_block(
        "Each variable is described by all its observed values.",
        if (!is.null(rows$weights)) "Means and SDs are weighted."
      )
    }
  )
}

# Whether the data are one table of variables that fit on a few pages.
is_described <- function(study) {
  !is.null(study$rows) && study$rows$table$p <= most_report_rows && !is_imputations(study$data) &&
    !identical(study$fit[["kernel"]]$name, "precomputed")
}

# How many observations each row stands for.
row_counts <- function(fit, rows) {
  weights <- rows$weights %||% rep(1, rows$table$n)
  if (identical(fit$settings$weight_type, "frequency")) weights else 1 * (weights != 0)
}

descriptive_cells <- function(fit, rows) {
  counts <- row_counts(fit, rows)
  weights <- rows$weights %||% counts
  found <- apply(dense_values(given_table(rows$table)), 2L, function(x) {
    seen <- !is.na(x)
    n <- sum(counts[seen])
    center <- stats::weighted.mean(x[seen], weights[seen])
    variance <- stats::weighted.mean((x[seen] - center)^2, weights[seen]) * n / (n - 1)
    c(n, sum(counts[!seen]), center, sqrt(variance))
  })
  # Enough decimals to show two digits of the SD, and at least two.
  decimals <- pmin(pmax(1 - floor(log10(found[4L, ])), 2, na.rm = TRUE), 10)
  cbind(
    Variable = column_titles(fit$encoder), n = format_count(signif(found[1L, ], 10L)),
    Missing = format_count(signif(found[2L, ], 10L)),
    Mean = sprintf("%.*f", decimals, found[3L, ]), SD = sprintf("%.*f", decimals, found[4L, ])
  )
}

report_screening <- function(study) {
  rows <- study$rows
  if (!is_described(study) || !is.null(rows$table$sparse)) {
    return(NULL)
  }
  data <- as_data_frame(as_new_rows(study$data, FALSE, "data"), "data")
  encoder <- study$fit$encoder
  columns <- intersect(encoder$variables %||% names(data), names(data))
  columns <- setdiff(columns, encoder$variables[nominal_variables(encoder)])
  if (length(columns) == 0L) {
    return(NULL)
  }
  # Declarations that go by column may name some that the fit did not analyse.
  declared <- lapply(study$fit$spec$arguments[c("na_codes", "levels")], function(given) {
    if (is.list(given)) given <- given[names(given) %in% columns]
    if (length(given) > 0L) given
  })
  found <- pca_screen(as.data.frame(data)[columns], declared$na_codes, declared$levels)
  # A finding about whole rows ends with a list of them.
  listing <- is.na(found$column) & !study$identifiers
  found$problem[listing] <- sub(":.*", ".", found$problem[listing])
  c(
    list(paragraph_block(
      "The analysed columns were screened for codes of no answer, totals, identifiers, repeated",
      "rows and uniform answers.", if (nrow(found) == 0L) "Nothing was found."
    )),
    lapply(sprintf("%s Rows concerned: %s.", found$problem, format_count(found$rows)), note_block)
  )
}

report_adequacy <- function(study) {
  fit <- spectral_model(study$fit, "Measuring it")
  if (nrow(fit$loadings) > most_decomposed) {
    abort_briskpca("too_large", "It is left out for over {most_decomposed} variables.")
  }
  adequacy <- pca_adequacy(fit, fitted_data(study))
  test <- adequacy$bartlett
  weakest <- which.min(adequacy$msa)
  list(paragraph_block(
    sprintf(
      "The Kaiser-Meyer-Olkin measure is %.3f. The lowest for a variable is %.3f, for %s.",
      adequacy$kmo, adequacy$msa[weakest], variable_labels(fit)[weakest]
    ),
    if (!is.na(test$statistic)) {
      sprintf(
        "%s: chi-squared %.1f on %s df, %s.",
        test$method, test$statistic, format_count(test$parameter), format_p(test$p.value)
      )
    }
  ))
}

# The data, if the analyses that repeat the fit can use them.
fitted_data <- function(study) {
  if (!is.null(study$rows) && study$fit$settings$source == "data") study$data
}

report_supplementary <- function(study) {
  fit <- study$fit
  if (is.null(fit$supplementary)) {
    return(NULL)
  }
  used <- component_names(fit)[shown_components(study)]
  columns <- fit$rows$supplementary
  if (!study$identifiers) columns <- Filter(Negate(marks_few_rows), columns)
  correlations <- fit$supplementary$correlations
  if (!is.null(fit$rows)) {
    correlations <- correlations[rownames(correlations) %in% names(columns), , drop = FALSE]
  }
  groups <- Filter(is.factor, columns)
  ratios <- do.call(rbind, lapply(groups, correlation_ratios, fit$x, fit$rows$weights))
  cells <- function(values) format_fixed(as.matrix(values[, used, drop = FALSE]), 2L)
  titled <- function(x) cbind(Column = supplementary_labels(fit, rownames(x)), cells(x))
  centers <- if (study$identifiers) fit$supplementary$centers
  list(
    if (length(correlations) > 0L) {
      table_block("Correlations with the scores", titled(correlations))
    },
    if (length(ratios) > 0L) {
      table_block("Share of the scores' variance that lies between groups", titled(ratios))
    },
    if (!is.null(centers)) {
      about <- cbind(Column = supplementary_labels(fit, centers$variable), Group = centers$level)
      table_block("Mean scores", cbind(about, n = format_count(centers$n), cells(centers)), 2L)
    }
  )
}

supplementary_labels <- function(fit, names) {
  vapply(names, function(name) column_label(fit$rows$supplementary[[name]], name), "")
}

correlation_ratios <- function(groups, scores, weights) {
  known <- !is.na(groups) & !is.na(scores[, 1L]) & (weights %||% 1) != 0
  weights <- weights[known] %||% rep(1, sum(known))
  scores <- scores[known, , drop = FALSE]
  scores <- sweep(scores, 2L, colSums(scores * weights) / sum(weights))
  between <- rowsum(scores * weights, groups[known])^2 / c(rowsum(weights, groups[known]))
  colSums(between) / colSums(scores^2 * weights)
}

# Nothing in a table says whether a group is a site or the visits of one patient.
report_scores <- function(study) {
  fit <- study$fit
  fit_scores(fit)
  if (study$k < 2L) {
    return(NULL)
  }
  few_levels <- function(x) is.factor(x) && nlevels(x) <= length(plot_colors)
  groups <- if (study$identifiers) names(Filter(few_levels, fit$rows$supplementary))
  plot <- if (is.null(fit$loadings)) pca_plot_scores else pca_plot_biplot
  plot <- plot(fit, group = if (length(groups) > 0L) groups[1L])
  list(figure_block("Scores on the first two components", plot, 4.5))
}

report_equations <- function(study) {
  if (nrow(require_loadings(study$fit)) > most_report_rows) {
    abort_briskpca("too_large", "They are too long to print; coef() gives them.")
  }
  if (!has_categories(study$fit)) {
    return(lapply(unname(pca_formula(study$fit)[seq_len(study$k)]), code_block))
  }
  terms <- coef(study$fit)
  cells <- array(sprintf("%.6g", terms), dim(terms), dimnames(terms))
  pages <- unname(split(seq_len(study$k), (seq_len(study$k) - 1L) %/% 5L))
  tables <- lapply(pages, function(j) {
    table_block("Score coefficients", cbind(Term = rownames(cells), cells[, j, drop = FALSE]))
  })
  c(tables, list(note_block(
    "A score is the intercept, plus each number times its coefficient,",
    "plus the coefficients of the row's categories."
  )))
}

report_outliers <- function(study) {
  fit <- study$fit
  require_loadings(fit)
  counts <- row_counts(fit, require_report_rows(study))
  rows <- pca_outliers(fit, study$data, study$k, new = if (fit$settings$source == "data") FALSE)
  rows$outlier[counts == 0] <- NA
  if (all(is.na(rows$outlier))) refuse_unscored()
  flagged <- which(rows$outlier)
  settings <- attr(rows, "settings")
  list(
    method_block(
      "Outliers were judged by their distances within the components (Hotelling's T-squared)",
      "and from them (Q), against 99% limits from normal theory, raised where the bulk of the rows",
      "shows a longer tail.",
      if (!is.null(rows$extreme)) "Each row's most extreme value was also checked against a limit."
    ),
    paragraph_block(sprintf(
      "%s of %s exceed the limit of T-squared or of Q%s.",
      format_count(sum(counts[flagged])), count_of(sum(counts[!is.na(rows$outlier)]), "row"),
      if (is.null(rows$extreme)) "" else ", or that of single values"
    )),
    note_block(
      if (isTRUE(settings$normal)) "The limits assume normal data, and were not raised.",
      settings$caveat, blindness_note(settings$least_found)
    ),
    figure_block("Distances and their limits", autoplot(rows, top = 5L * study$identifiers)),
    if (study$identifiers && length(flagged) > 0L) {
      table_block("Outlying rows", cbind(
        Row = rownames(rows)[flagged], "T-squared" = format(rows$t2[flagged], digits = 3L),
        Q = format(rows$q[flagged], digits = 3L)
      ))
    }
  )
}
