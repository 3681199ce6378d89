# A report as one HTML page. htmltools escapes every string that it is given.

report_style <- "
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 54em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: break-word }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd; break-after: avoid }
figure { margin: 1.5em 0 .5em; overflow-x: auto; break-inside: avoid }
figcaption { font-weight: 600; margin-bottom: .4em }
table { border-collapse: collapse; border-block: 1px solid #222; font-size: .8em;
  font-variant-numeric: tabular-nums }
th, td { padding: .15em .5em; text-align: right }
td { white-space: nowrap }
.words { text-align: left; white-space: normal; min-width: 5em }
thead, tbody { border-bottom: 1px solid #222 }
tbody tr:nth-child(even), pre { background: #f4f4f4 }
pre { padding: .6em; white-space: pre-wrap }
img { width: 100% }
.note { color: #555; font-size: .9em }
"

write_html <- function(file, title, blocks) {
  tags <- htmltools::tags
  page <- tags$html(
    lang = "en",
    tags$head(
      tags$meta(charset = "utf-8"),
      tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
      tags$title(plain_text(title)),
      tags$style(htmltools::HTML(report_style))
    ),
    tags$body(tags$h1(plain_text(title)), lapply(blocks, html_block))
  )
  write_utf8(c("<!DOCTYPE html>", htmltools::doRenderTags(page, indent = FALSE)), file)
}

html_block <- function(block) {
  tags <- htmltools::tags
  text <- plain_text(block$text)
  switch(block$kind,
    heading = tags$h2(text),
    paragraph = tags$p(text),
    note = tags$p(class = "note", text),
    code = tags$pre(text),
    table = tags$figure(tags$figcaption(text), html_table(block)),
    figure = tags$figure(tags$figcaption(text), html_image(block, text))
  )
}

html_table <- function(block) {
  tags <- htmltools::tags
  row <- function(values, tag) {
    cell <- function(text, j) tag(text, class = if (j <= block$left) "words")
    tags$tr(unname(Map(cell, plain_text(values), seq_along(values))))
  }
  rows <- lapply(seq_len(nrow(block$cells)), function(i) row(block$cells[i, ], tags$td))
  body <- seq_len(length(rows) - block$footer)
  tags$table(
    tags$thead(row(colnames(block$cells), tags$th)), tags$tbody(rows[body]),
    if (block$footer > 0L) tags$tfoot(rows[-body])
  )
}

html_image <- function(block, description) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  save_figure(block, path, dpi = 160)
  htmltools::img(src = base64enc::dataURI(file = path, mime = "image/png"), alt = description)
}
