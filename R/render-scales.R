#' @export
print.briskpca_scales <- function(x, digits = 2L, ...) {
  scales <- open_saved(x, "x", "briskpca_scales")
  digits <- check_count(digits, "digits", 15L)
  writeLines(c(reliability_title(scales), ""))
  print_cells(reliability_cells(scales, digits))
  writeLines("")
  print_cells(item_cells(scales, digits, labels = scales$items$variable))
  writeLines(c("", strwrap(item_note(scales), getOption("width"))))
  invisible(x)
}

reliability_title <- function(scales) {
  settings <- scales$settings
  sprintf(
    "Reliability of %s, n = %s, with %s%% intervals",
    count_of(nrow(scales$reliability), "scale"), format_count(signif(settings$n, 10L)),
    format(100 * settings$level)
  )
}

reliability_cells <- function(scales, digits) {
  found <- scales$reliability
  bounds <- matrix(format_each(scales$scoring$ranges, 4L), 2L)
  cells <- cbind(
    Scale = found$component, Items = found$items,
    Answers = paste(bounds[1L, ], "to", bounds[2L, ]),
    Alpha = with_interval(found, function(x) format_fixed(x, digits), found$alpha),
    Omega = format_fixed(found$omega, digits)
  )
  if (scales$settings$ordinal) colnames(cells)[4:5] <- c("Ordinal alpha", "Ordinal omega")
  cells
}

item_cells <- function(scales, digits, labels = scales$labels[scales$items$variable]) {
  items <- scales$items
  marks <- cbind(weak = items$weak, "cross-loading" = items$cross_loading)
  cells <- cbind(
    Item = paste0(labels, ifelse(items$key < 0L, " (R)", "")), Scale = items$component,
    "Item-total" = format_fixed(items$item_total, digits),
    "Alpha if deleted" = format_fixed(items$alpha_if_deleted, digits),
    Remark = apply(marks, 1L, function(marked) toString(colnames(marks)[which(marked)]))
  )
  cells[, colSums(cells != "") > 0L, drop = FALSE]
}

item_note <- function(scales) {
  items <- scales$items
  paste(collapse = " ", c(
    if (any(items$key < 0L)) "(R) marks a reversed item.",
    "Item-total correlations are with the scale's other items.",
    if (any(items$weak, items$cross_loading, na.rm = TRUE)) {
      sprintf("Loadings count as large from %s.", scales$settings$threshold)
    }
  ))
}
