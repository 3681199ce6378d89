# The notes under the heading of a printed fit.

# What a reader should know before trusting the numbers.
fit_notes <- function(fit) {
  if (!is.null(fit$settings)) {
    as_bullets(c(
      describe_model(fit)$notes, adjustment_notes(fit), missing_note(fit), ordinal_note(fit),
      correlation_notes(fit), dominance_note(fit), degeneracy_notes(fit)
    ))
  }
}

as_bullets <- function(notes) {
  if (length(notes) > 0L) {
    unlist(lapply(notes, strwrap, initial = "* ", prefix = "  ", width = getOption("width") - 2L))
  }
}

# The sentences that tell a reader what was taken out.
adjustment_notes <- function(fit) {
  adjustment <- fit$encoder$adjustment
  shares <- fit$details$level_shares
  c(
    if (!is.null(shares)) {
      sprintf(
        paste(
          "The components are of the variation %s the %s of `%s`. Of all the variance, %s lies",
          "within them and %s between them, where chance alone would put %s."
        ),
        adjustment$level, count_of(adjustment$clusters, "cluster"), adjustment$cluster,
        format_percent(shares[["within"]]), format_percent(shares[["between"]]),
        format_percent((adjustment$clusters - 1) / (fit$n - 1))
      )
    },
    if (!is.null(adjustment$covariates)) {
      names <- adjustment$covariates$variables
      sprintf(
        "The variables were adjusted for %s by linear regression, which took %s of a variable's %s",
        enumerate(column_labels(names, seq_along(names))),
        paste(unique(format_percent(range(fit$details$explained))), collapse = " to "), "variance."
      )
    }
  )
}

missing_note <- function(fit) {
  gaps <- fit$gaps
  negative <- length(fit$details$negative_eigenvalues)
  partial <- sum(gaps$cells - gaps$omitted)
  c(
    imputations_note(fit),
    if (isTRUE(gaps$omitted > 0L)) {
      paste(count_of(gaps$omitted, "row"), "omitted for missing values.")
    },
    if (fit$settings$missing == "impute" && partial > 0L) {
      paste(count_of(partial, "value"), "imputed.")
    },
    imputation_doubt_notes(fit),
    if (uses_pairs(fit$settings) && partial > 0L) {
      "Each pair of variables uses the rows that have both; n is the fewest."
    },
    if (negative > 0L) paste(count_of(negative, "negative eigenvalue"), "removed from the matrix.")
  )
}

ordinal_note <- function(fit) {
  ordinal <- setdiff(records_with(fit$encoder$records, "levels"), nominal_variables(fit$encoder))
  orders <- vapply(field_of(fit$encoder$records[ordinal], "levels"), FUN.VALUE = "", function(x) {
    paste(if (length(x) > 12L) c(x[1:5], "...", x[length(x)]) else x, collapse = " < ")
  })
  how <- if (correlation_kind(fit) == "pearson") "as the ranks of" else "by"
  if (has_fitted_values(fit)) how <- "as values fitted to"
  vapply(utils::head(unique(orders), 6L), USE.NAMES = FALSE, FUN.VALUE = "", function(order) {
    names <- column_labels(fit$encoder$variables, ordinal[orders == order])
    sprintf("Ordered answers enter %s their levels: %s (%s).", how, enumerate(names), order)
  })
}

dominance_note <- function(fit) {
  shares <- if (!fit$settings$scaled && any(fit$column_sd > 0)) {
    prop.table((fit$column_sd / max(fit$column_sd))^2)
  }
  # One of two variables always holds half, so more is asked of few.
  if (length(shares) > 1L && max(shares) > max(0.5, 1.6 / length(shares))) {
    sprintf(
      "%s holds %s of the variance. If the variables differ in units, use `scale. = TRUE`.",
      columns_phrase(column_labels(rownames(fit$loadings), which.max(shares))),
      format_percent(max(shares))
    )
  }
}

ties_note <- function(fit) {
  tied <- fit$convergence$tied %||% cpp_tied(kept_sdev(fit))
  if (any(tied)) {
    names <- enumerate(component_names(fit)[tied])
    sprintf("Tied components, which are one choice among many: %s.", names)
  }
}

degeneracy_notes <- function(fit) {
  c(
    ties_note(fit),
    if (length(fit$details$withheld) > 0L) {
      sprintf(
        "Left out, as too small for moments: %s.",
        enumerate(paste0("PC", fit$details$withheld))
      )
    },
    if (any(is_null_component(fit))) {
      sprintf("The numerical rank is %d; later components are rounding error.", fit$rank)
    }
  )
}
