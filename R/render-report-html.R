# The parts of a report's page. htmltools escapes every string that it is given.

report_style <- "
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 48em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .6em; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal; min-width: 7em }
th { border-bottom: 1px solid #222 }
tbody tr:nth-child(even), pre { background: #f4f4f4 }
pre { padding: .6em; white-space: pre-wrap }
img { max-width: 100% }
.wide { overflow-x: auto }
.note { color: #555; font-size: .9em }
"

html_paragraph <- function(sentences) {
  if (length(sentences) > 0L) htmltools::p(paste(sentences, collapse = " "))
}

html_note <- function(...) htmltools::p(class = "note", paste(c(...), collapse = " "))

# `cells` is a character matrix with column names.
html_table <- function(cells) {
  tags <- htmltools::tags
  row <- function(values, tag) tags$tr(lapply(unname(values), tag))
  shown <- seq_len(min(nrow(cells), most_report_rows + 3L))
  list(
    htmltools::div(class = "wide", tags$table(
      tags$thead(row(colnames(cells), tags$th)),
      tags$tbody(lapply(shown, function(i) row(cells[i, ], tags$td)))
    )),
    if (nrow(cells) > length(shown)) {
      html_note(count_of(nrow(cells) - length(shown), "more row"), "not shown.")
    }
  )
}

html_plot <- function(plot, description) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  ggplot2::ggsave(path, plot, width = 7.5, height = 4.8, dpi = 130)
  htmltools::img(src = base64enc::dataURI(file = path, mime = "image/png"), alt = description)
}

write_page <- function(file, title, sections) {
  tags <- htmltools::tags
  page <- tags$html(
    lang = "en",
    tags$head(
      tags$meta(charset = "utf-8"),
      tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
      tags$title(title),
      tags$style(htmltools::HTML(report_style))
    ),
    tags$body(htmltools::h1(title), sections)
  )
  text <- c("<!DOCTYPE html>", htmltools::doRenderTags(page, indent = FALSE))
  writeLines(enc2utf8(text), file, useBytes = TRUE)
}
