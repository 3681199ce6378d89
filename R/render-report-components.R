# The sections of a report that describe the components.

most_report_components <- 12L

# Components that are not principal axes make sense only together.
shown_components <- function(study) {
  seq_len(if (has_axes(study$fit)) min(study$k, most_report_components) else study$k)
}

# In order of preference.
report_rules <- c("parallel", "map", "kaiser", "cumulative")

# The `retention` by each rule that applies, the `k` to report, and the rule that was `followed`.
choose_count <- function(study) {
  fit <- study$fit
  rules <- setdiff(report_rules, if (fit$encoder$width > most_decomposed) "map")
  retention <- Filter(length, lapply(rlang::set_names(rules), function(rule) {
    tryCatch(
      pca_retain(fit, rule, data = fitted_data(study)),
      briskpca_warning_undecided = function(w) NULL, briskpca_error = function(e) NULL
    )
  }))
  open <- is.null(study$k) && keeps_everything(fit) && is.null(fit$settings$cutoff) &&
    is.null(fit$spec$arguments$rank.)
  followed <- if (open) {
    names(retention)[1L]
  } else if (is.null(study$k) && is.null(fit$spec$rotation) && !is.null(fit$settings$cutoff)) {
    if (identical(retention$cumulative$k, default_count(fit))) "cumulative"
  }
  most <- sum(!is_null_component(fit))
  k <- if (open) min(max(retention[[followed]]$k, 1L), most) else study$k %||% most
  list(retention = retention, followed = followed, k = k)
}

rule_phrases <- function(study) {
  c(
    parallel = "parallel analysis", map = "Velicer's minimum average partial",
    kaiser = "Kaiser's rule", cumulative = sprintf("the %.7g%% rule", 100 * fit_cutoff(study$fit))
  )
}

retention_sentences <- function(study) {
  counts <- unlist(field_of(study$retention, "k"))
  phrases <- rule_phrases(study)
  others <- setdiff(names(counts), study$followed)
  c(
    if (is.null(study$followed)) {
      sprintf("The number of components, %d, was chosen by the analyst.", study$k)
    } else if (counts[[study$followed]] == 0L) {
      sprintf("No component is kept by %s, and the first is shown.", phrases[study$followed])
    } else {
      sprintf("The number of components, %d, follows %s.", study$k, phrases[study$followed])
    },
    if (length(others) > 0L) {
      sprintf("For comparison, %s.", enumerate(paste(phrases[others], "keeps", counts[others])))
    }
  )
}

report_retention <- function(study) {
  fit <- study$fit$unrotated %||% study$fit
  parallel <- study$retention$parallel$evidence$parallel
  partials <- study$retention$map$evidence$map
  shown <- seq_len(min(kept_count(fit), max(study$k + 3L, most_report_components)))
  cells <- cbind(Component = component_names(fit)[shown], t(importance_text(fit, shown, 4L)))
  cells[, 2L] <- format_significant(fit$eigenvalues[shown], 4L)
  cells <- cbind(
    cells,
    "Parallel analysis" = if (!is.null(parallel)) format_significant(parallel[shown], 4L),
    MAP = if (!is.null(partials)) format_fixed(partials[shown], 4L)
  )
  list(
    paragraph_block(
      retention_sentences(study),
      if (identical(study$followed, "cumulative")) cutoff_sentence(fit, fit_cutoff(fit))
    ),
    table_block("Eigenvalues, before any rotation", cells),
    note_block(
      if (!is.null(parallel)) {
        "Parallel analysis gives the 95th percentile of the eigenvalues of data without structure."
      },
      if (!is.null(partials)) "MAP is the average squared partial correlation."
    ),
    if (!anyNA(fit$contribution)) {
      figure_block("Scree plot", pca_plot_scree(fit, k = study$k, top = max(study$k, 30L)))
    }
  )
}

report_loadings <- function(study) {
  fit <- study$fit
  shown <- shown_components(study)
  table <- pca_table(fit, length(shown))
  cells <- table_cells(table)
  type <- if (is.null(fit$nonzero)) "correlation" else "eigenvector"
  list(
    table_block(table$title, cells, footer = nrow(cells) - length(table$variables)),
    note_block(
      table_note(table),
      if (length(shown) < study$k) sprintf("It covers the first %d components.", length(shown))
    ),
    variables_figure("Loadings", pca_plot_loadings(fit, shown, type, "heatmap", top = 40L)),
    if (study$k > 1L && has_categories(fit)) {
      figure_block("Categories on the first two components", pca_plot_categories(fit), 4.5)
    } else if (study$k > 1L) {
      figure_block("Correlations with the first two components", pca_plot_circle(fit), 4.5)
    }
  )
}

# As for polychoric correlations.
most_rating_points <- 12L

holds_ratings <- function(study) {
  table <- study$rows$table
  is_rating <- function(x) {
    all(x == round(x), na.rm = TRUE) && diff(range(x, na.rm = TRUE)) < most_rating_points
  }
  !is.null(table) && table$p <= most_report_rows && all(apply(dense_values(table), 2L, is_rating))
}

report_reliability <- function(study) {
  fit <- study$fit
  wanted <- !is.null(fit$spec$rotation) || study$k == 1L
  scales <- study$scales %||% if (wanted && holds_ratings(study)) {
    pca_scales(fit, study$data, k = study$k, times = study$times)
  }
  if (is.null(scales)) {
    return(NULL)
  }
  list(
    method_block(
      if (scales$settings$keyed) {
        "The items of each scale, and their directions, were given."
      } else {
        "Each item was assigned to the scale of its largest loading, and keyed by its sign."
      },
      if (scales$settings$ordinal) {
        "Reliability was estimated by ordinal alpha and omega, from the polychoric correlations."
      } else {
        "Reliability was estimated by Cronbach's alpha and McDonald's omega."
      }
    ),
    table_block(reliability_title(scales), reliability_cells(scales, 2L)),
    table_block("Item statistics", item_cells(scales, 2L), left = 2L),
    note_block(item_note(scales))
  )
}

report_intervals <- function(study) {
  fit <- study$fit
  spectral_model(fit, "Resampling")
  require_report_rows(study)
  if (fit$encoder$width > most_report_rows) {
    abort_briskpca("too_large", "With so many variables, they are left to pca_bootstrap().")
  }
  shown <- shown_components(study)
  intervals <- pca_bootstrap(fit, study$data, study$times, k = length(shown), type = "correlation")
  heading <- sub("^Rough", "rough", bootstrap_heading(intervals$settings))
  unstable <- intervals$stability$component[intervals$stability$unstable]
  cells <- cbind(
    Component = intervals$stability$component,
    Variance = with_interval(intervals$eigenvalues, function(x) format_significant(x, 3L)),
    Contribution = with_interval(intervals$contributions, format_percent),
    Cumulative = with_interval(intervals$cumulative, format_percent)
  )
  plot <- autoplot(intervals, "loadings", utils::head(shown, 5L)) + ggplot2::labs(subtitle = NULL)
  list(
    method_block(sprintf("Uncertainty is given by %s, which repeated the analysis.", heading)),
    table_block(paste("Variances and contributions, with", heading), cells),
    note_block(
      if (length(unstable) > 0L) {
        sprintf("Unstable between samples, and not to be read singly: %s.", enumerate(unstable))
      },
      sprintf("The intervals may be too narrow, because %s.", intervals$settings$caveat),
      sprintf("The intervals of the loadings are rough: %s.", intervals$settings$loadings_caveat)
    ),
    variables_figure(
      paste0("Loadings with their intervals", if (study$k > 5L) ", for five components"), plot
    )
  )
}

report_comparison <- function(study) {
  comparison <- study$comparison
  if (!is.null(comparison)) {
    list(
      method_block(
        sprintf("The groups of %s were fitted apart,", comparison$settings$by),
        "rotated to the pooled loadings, and compared by Tucker's congruence and a bootstrap test."
      ),
      paragraph_block(comparison_sentences(comparison)),
      table_block(congruence_title(comparison), congruence_cells(comparison, 3L), left = 2L),
      variables_figure("Loadings by group", autoplot(comparison))
    )
  }
}
