# The R side of the rules for missing values: their options and their messages.

add_missing_options <- function(options, impute_rank) {
  if (!is.null(impute_rank) && options$missing != "impute") {
    abort_briskpca("argument", c(
      "{.arg impute_rank} has no effect with {.code missing = \"{options$missing}\"}.",
      i = "Add {.code missing = \"impute\"}."
    ))
  }
  if (options$missing == "pairwise" && !isTRUE(options$center)) {
    abort_briskpca("argument", c(
      "{.code missing = \"pairwise\"} centres each pair on its own means.",
      i = "Use {.code center = TRUE}, or another rule for missing values."
    ))
  }
  options$impute_rank <- if (is.null(impute_rank)) {
    options$rank
  } else {
    check_count(impute_rank, "impute_rank")
  }
  options
}

# `rank` is that of the model that filled any missing values.
report_missing <- function(core, table, missing, rank = NULL) {
  cells <- core$gaps$cells
  if (sum(cells) == 0L) {
    return(invisible())
  }
  omitted <- core$gaps$omitted
  # Rows that are left out as empty lack every column, so name no column.
  partial <- if (missing == "omit") cells else cells - omitted
  worst <- order(-partial)[seq_len(sum(partial > 0L))]
  numbers <- format_count(c(omitted, table$n, partial[worst]))
  counts <- sprintf("%s (%s)", column_labels(table$names, worst), numbers[-(1:2)])
  action <- switch(missing,
    omit = sprintf("Omitted %s of %s rows for missing values.", numbers[1L], numbers[2L]),
    pairwise = sprintf(
      "Each pair of columns uses the rows that have both; the fewest is %s.", format_count(core$n)
    ),
    impute = sprintf(
      "Imputed %s from %s.",
      count_of(sum(partial), "value"), count_of(rank, "component")
    )
  )
  notes <- c(
    if (length(counts) > 0L) sprintf("Missing in %s.", enumerate(counts)),
    if (!is.null(table$missing_codes)) "The counts include codes that the file declares missing.",
    if (missing != "omit" && omitted > 0L) sprintf("Omitted %s.", count_of(omitted, "empty row"))
  )
  inform_text("missing", action, notes)
  if (missing == "pairwise") report_repair(core$details, "pairwise")
}

report_repair <- function(repair, kind) {
  negative <- repair$negative_eigenvalues
  if (length(negative) == 0L) {
    return(invisible())
  }
  warn_briskpca("repaired", c(
    "The {kind} correlations had {length(negative)} negative eigenvalue{?s}, down to \\
     {signif(min(negative), 3)}, and were repaired.",
    i = "No correlation changed by more than {signif(repair$largest_change, 3)}."
  ))
}

na_action_name <- function(action) {
  known <- c("na.exclude", "na.omit", "na.fail", "na.pass")
  if (is.function(action)) {
    same <- vapply(known, function(name) identical(action, getExportedValue("stats", name)), NA)
    if (any(same)) action <- known[same]
  }
  check_choice(action, "na.action", known)
}

# What na.omit() does in prcomp(): scores for complete rows only.
drop_unscored_rows <- function(fit) {
  unscored <- if (!is.null(fit$gaps) && !is.null(fit$x)) which(is.na(fit$x[, 1L]))
  if (length(unscored) == 0L) {
    return(fit)
  }
  scored <- seq_len(nrow(fit$x))[-unscored]
  fit$na.action <- structure(unscored, class = "omit")
  fit$x <- fit$x[scored, , drop = FALSE]
  fit$rows <- rapply(fit$rows, function(column) column[scored], how = "replace")
  sealed(fit)
}
