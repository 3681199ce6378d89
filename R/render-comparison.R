#' @export
print.briskpca_comparison <- function(x, digits = 3L, ...) {
  comparison <- open_saved(x, "x", "briskpca_comparison")
  cells <- congruence_cells(comparison, check_count(digits, "digits", 15L))
  writeLines(c(congruence_title(comparison), ""))
  print_cells(cells)
  writeLines(c("", strwrap(comparison_sentences(comparison), getOption("width"))))
  invisible(x)
}

congruence_title <- function(comparison) {
  settings <- comparison$settings
  sprintf(
    "Congruence with the pooled loadings, by %s, with %s%% intervals",
    settings$by, format(100 * settings$level)
  )
}

congruence_cells <- function(comparison, digits) {
  found <- comparison$congruence
  sizes <- format_count(comparison$groups$n)[match(found$group, comparison$groups$group)]
  cbind(
    Group = ifelse(duplicated(found$group), "", sprintf("%s (n = %s)", found$group, sizes)),
    Component = found$component,
    Congruence = with_interval(found, function(x) format_fixed(x, digits))
  )
}

comparison_sentences <- function(comparison) {
  test <- comparison$test
  items <- utils::head(comparison$items, 3L)
  c(
    sprintf(
      "%s: ratio %.2f, %s, from %s draws.",
      test$method, test$statistic, format_p(test$p.value), format_count(test$parameter)
    ),
    sprintf(
      "The loadings differ most for %s.",
      enumerate(sprintf("%s (by %.2f on %s)", items$variable, items$difference, items$component))
    )
  )
}
