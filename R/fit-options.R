solvers <- c("auto", "power", "svd", "eigen", "lanczos", "randomized")

# The checked arguments of a fit, as the C++ core reads them.
fit_options <- function(table, center = TRUE, scale = FALSE, tol = NULL, rank = NULL,
                        cutoff = NULL, solver = "auto", weight_type = "sampling",
                        missing = "omit", divisor = "n-1") {
  if (!is.null(tol) && (!is_number(tol) || tol < 0 || tol >= 1)) {
    abort_argument("tol", "a number from 0 to below 1", tol)
  }
  list(
    center = check_adjustment(center, "center", table),
    scale = check_adjustment(scale, "scale.", table),
    tol = tol,
    rank = if (!is.null(rank)) check_count(rank, "rank."),
    cutoff = if (!is.null(cutoff)) check_share(cutoff, "cutoff"),
    solver = check_choice(solver, "solver", solvers),
    weights = table$weights,
    weight_type = check_choice(weight_type, "weight_type", c("sampling", "frequency")),
    missing = check_choice(missing, "missing", c("omit", "fail", "pairwise", "impute")),
    divisor = check_choice(divisor, "divisor", c("n-1", "n"))
  )
}

# A flag, or one value per column.
check_adjustment <- function(x, name, table) {
  if (is.logical(x) && length(x) == 1L && !is.na(x)) {
    return(x)
  }
  scaling <- name != "center"
  if (!is.numeric(x) || length(x) != table$p || !all(is.finite(x) & (x > 0 | !scaling))) {
    kind <- if (scaling) "positive" else "finite"
    abort_argument(name, sprintf("TRUE, FALSE or %d %s numbers, one per column", table$p, kind), x)
  }
  if (rlang::is_dictionaryish(x) && setequal(names(x), table$names)) {
    return(as.double(x[table$names]))
  }
  moved <- if (!is.null(names(x))) names(x)[which(names(x) != table$names)]
  if (any(nzchar(moved) & moved %in% table$names)) {
    abort_briskpca("argument", c(
      "The names of {.arg {name}} match the columns only in part, and in another order.",
      i = "Give it the names {enumerate(column_labels(table$names, seq_len(table$p)))}."
    ))
  }
  as.double(x)
}

report_fewer <- function(fit, asked, reason) {
  kept <- kept_count(fit)
  if (!is.null(asked) && kept < asked) {
    inform_briskpca("fewer_components", "Kept {kept} of the {asked} components: {reason}.")
  }
}
