# Procrustes rotation, towards loadings that are known from elsewhere.

# The method that goes with the `target`. `method` is NULL if the user named none.
rotation_method <- function(method, target) {
  if (is.null(method)) {
    oblique <- inherits(target, "briskpca_model") && is_oblique(open_model(target)$spec$rotation)
    return(if (is.null(target)) "varimax" else if (oblique) "procrustes_oblique" else "procrustes")
  }
  targeted <- startsWith(check_choice(method, "method", names(rotation_titles)), "procrustes")
  if (targeted && is.null(target)) {
    abort_argument("target", "a fit or a matrix of loadings, for a Procrustes rotation", target)
  }
  if (!targeted && !is.null(target)) {
    abort_briskpca("argument", c(
      "The {method} rotation takes no {.arg target}.",
      i = "Set {.code target = NULL}, or {.arg method} to {.val procrustes} or \\
       {.val procrustes_oblique}."
    ))
  }
  method
}

target_loadings <- function(target) {
  if (inherits(target, "briskpca_model")) {
    target <- open_model(target, "target")
    require_loadings(target)
    return(table_loadings(target))
  }
  loadings <- if (is.data.frame(target)) as.matrix(target) else unclass(target)
  if (!is.matrix(loadings) || !is.numeric(loadings) || any(is.infinite(loadings))) {
    abort_argument("target", "a fit or a numeric matrix of loadings", target)
  }
  loadings
}

# The first columns of the target, with a row for each row of the `loadings`; NA where it has none.
# Its "units" divide the loadings, which are then on its scale.
matched_target <- function(target, loadings, units) {
  k <- ncol(loadings)
  variables <- rownames(loadings)
  by_name <- !is.null(variables) && !is.null(rownames(target))
  if (ncol(target) < k || (!by_name && nrow(target) != nrow(loadings))) {
    sizes <- vapply(list(dim(target), dim(loadings)), paste, "", collapse = " by ")
    refuse_target(
      sprintf("is %s, but the loadings are %s", sizes[1L], sizes[2L]),
      "Give it one row per variable and one column per component."
    )
  }
  if (by_name) check_unique_names(variables, rownames(target))
  rows <- if (by_name) match(variables, rownames(target)) else seq_len(nrow(target))
  target <- 1 * target[rows, seq_len(k), drop = FALSE]
  rownames(target) <- variables
  blanks <- rowSums(is.na(target))
  if (any(blanks > 0L & blanks < k)) {
    refuse_target("has blank cells", "Put 0 where the published table left a loading out.")
  }
  known <- blanks == 0L & units > 0
  if (sum(known) < k || qr(crossprod(loadings[known, ] / units[known], target[known, ]))$rank < k) {
    counts <- count_of(c(k, sum(known)), c("component", "variable"))
    refuse_target(
      sprintf("cannot fix %s with the %s that it shares", counts[1L], counts[2L]),
      "Name its rows as the fit's variables, and give each column loadings of its own."
    )
  }
  if (any(blanks > 0L)) {
    absent <- columns_phrase(column_labels(variables, which(blanks > 0L)), "variable")
    inform_briskpca("target", "{.arg target} lacks {absent}, so the others decide the rotation.")
  }
  target[!known, ] <- NA
  structure(target, units = units)
}

refuse_target <- function(problem, remedy) {
  abort_briskpca("target", c("{.arg target} {problem}.", i = remedy))
}

# Tucker's coefficient of each component with its column of the target; NULL without one.
target_congruence <- function(pattern, target) {
  if (!is.null(target)) {
    pattern <- pattern / attr(target, "units")
    pattern[is.na(target)] <- NA
    sums <- function(x) colSums(x, na.rm = TRUE)
    sums(pattern * target) / sqrt(sums(pattern^2) * sums(target^2))
  }
}

# The components take the names of the target's columns, unless those only number them.
named_as_target <- function(rotated, target) {
  names <- colnames(target)
  own <- !grepl("^([PRT]C[0-9]+)?$", names) & !is.na(names)
  if (!any(own) || anyDuplicated(tolower(names)) > 0L) {
    return(rotated)
  }
  set_components(rotated, rep(1, length(names)), ifelse(own, names, component_names(rotated)))
}
