#' @exportS3Method flextable::as_flextable
as_flextable.briskpca_loadings_table <- function(x, ...) {
  check_no_dots(...)
  cells <- table_cells(x)
  # flextable wants syntactic keys, so the headings are set apart from them.
  keys <- paste0("column", seq_len(ncol(cells)))
  table <- flextable::flextable(stats::setNames(as.data.frame(unname(cells)), keys))
  table |>
    flextable::set_header_labels(values = as.list(stats::setNames(colnames(cells), keys))) |>
    flextable::align(j = keys[-1L], align = "right", part = "all") |>
    flextable::hline(i = length(x$variables)) |>
    flextable::italic(i = seq_len(nrow(cells))[-seq_along(x$variables)], j = 1L) |>
    flextable::autofit() |>
    flextable::add_footer_lines(table_note(x)) |>
    flextable::set_caption(x$title)
}
