# Tables of text, which the console and a report show alike. The first column names the rows.

format_fixed <- function(x, digits) {
  # Adding zero turns a negative zero into a positive one.
  replace(formatC(round(x, digits) + 0, digits = digits, format = "f"), is.na(x), "")
}

# "0.70 [0.68, 0.72]", from a data frame with those columns.
with_interval <- function(found, write, estimate = found$estimate) {
  text <- sprintf("%s [%s, %s]", write(estimate), write(found$conf.low), write(found$conf.high))
  replace(text, is.na(estimate), "")
}

print_cells <- function(cells) {
  text <- rbind(colnames(cells), cells)
  padding <- function(column) strrep(" ", max(nchar(column, "width")) - nchar(column, "width"))
  columns <- lapply(matrix_columns(text), function(column) paste0(padding(column), column))
  columns[[1L]] <- paste0(text[, 1L], padding(text[, 1L]))
  writeLines(trimws(do.call(paste, c(columns, sep = "  ")), "right"))
}

format_significant <- function(x, digits) {
  text <- sub("[.]$", "", trimws(formatC(x, digits = digits, format = "g", flag = "#")))
  replace(text, is.na(x), "")
}

format_p <- function(p) if (p < 0.001) "p < 0.001" else sprintf("p = %.3f", p)
