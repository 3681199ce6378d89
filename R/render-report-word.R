# A report as a Word file: a zip archive of XML, filled in from the templates in inst/word. The
# packages that write Word files need pandoc or system libraries, which users may not have.

write_word <- function(file, title, blocks) {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  for (part in c("_rels", "word/_rels")) dir.create(file.path(folder, part), recursive = TRUE)
  figures <- which(field_of(blocks, "kind") == "figure")
  images <- sprintf("figure%d.png", figures)
  Map(save_figure, blocks[figures], file.path(folder, "word", images), dpi = 300)

  body <- c(word_paragraph(title, "Title"), unlist(Map(word_block, blocks, seq_along(blocks))))
  parts <- list(
    "[Content_Types].xml" = word_template("types"),
    "_rels/.rels" = word_relations("word/document.xml", "officeDocument"),
    "word/document.xml" = sprintf(word_template("document"), paste(body, collapse = "\n")),
    "word/styles.xml" = word_template("styles"),
    "word/_rels/document.xml.rels" = word_relations(
      c("styles.xml", images), c("styles", rep("image", length(images)))
    )
  )
  Map(write_utf8, parts, file.path(folder, names(parts)))
  zip::zip(file, c(names(parts), file.path("word", images)), root = folder, compression_level = 6L)
}

word_template <- function(name) {
  path <- system.file("word", paste0(name, ".xml"), package = "briskpca", mustWork = TRUE)
  paste(readLines(path), collapse = "\n")
}

word_relations <- function(targets, types) {
  schemas <- "http://schemas.openxmlformats.org"
  c(
    sprintf('<Relationships xmlns="%s/package/2006/relationships">', schemas),
    sprintf(
      '<Relationship Id="%s" Target="%s" Type="%s/officeDocument/2006/relationships/%s"/>',
      basename(targets), targets, schemas, types
    ),
    "</Relationships>"
  )
}

xml_text <- function(text) htmltools::htmlEscape(plain_text(text), attribute = TRUE)

word_paragraph <- function(text, style, properties = "") {
  sprintf(
    '<w:p><w:pPr><w:pStyle w:val="%s"/>%s</w:pPr><w:r>%s</w:r></w:p>',
    style, properties, sprintf('<w:t xml:space="preserve">%s</w:t>', xml_text(text))
  )
}

word_styles <- c(
  heading = "Heading1", paragraph = "Normal", note = "Note", code = "Code", table = "Caption",
  figure = "Caption"
)

# Word measures pictures and tables in these parts of an inch.
picture_units <- 914400
table_units <- 1440

word_block <- function(block, number) {
  size <- c(figure_width, block$height) * picture_units
  c(
    word_paragraph(block$text, word_styles[[block$kind]]),
    switch(block$kind,
      table = word_table(block),
      figure = sprintf(word_template("figure"), number, size[1L], size[2L], xml_text(block$text))
    )
  )
}

# A table of up to this many rows is kept on one page.
most_unbroken_rows <- 40L

word_table <- function(block) {
  text <- rbind(colnames(block$cells), block$cells)
  widths <- column_widths(text, block$left)
  ruled <- row(text) %in% c(1L, if (block$footer > 0L) nrow(text) - block$footer)
  together <- row(text) < if (nrow(text) <= most_unbroken_rows) nrow(text) else 2L
  paragraphs <- word_paragraph(
    text, if (attr(widths, "crowded")) "SmallCell" else "Cell",
    paste0(
      ifelse(together, "<w:keepNext/>", ""),
      ifelse(col(text) > block$left, '<w:jc w:val="right"/>', "")
    )
  )
  cells <- sprintf(
    '<w:tc><w:tcPr><w:tcW w:w="%.0f" w:type="dxa"/>%s</w:tcPr>%s</w:tc>', widths[col(text)],
    ifelse(ruled, '<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>', ""), paragraphs
  )
  rows <- sprintf(
    "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>%s</w:tr>",
    c("<w:tblHeader/>", character(nrow(text) - 1L)),
    apply(matrix(cells, nrow(text)), 1L, paste, collapse = "")
  )
  grid <- paste(sprintf('<w:gridCol w:w="%.0f"/>', widths), collapse = "")
  sprintf(word_template("table"), sum(widths), grid, paste(rows, collapse = "\n"))
}

# Numbers and the words of a heading never wrap. Columns of words share the room that is left.
column_widths <- function(text, left) {
  # In inches, for the two sizes of type: a character, and a cell's margins.
  width_of <- function(characters, crowded) characters * (if (crowded) 0.055 else 0.07) + 0.12
  longest <- function(x) max(nchar(x, "width"), 0L)
  wanted <- apply(text, 2L, longest)
  needed <- pmax(
    apply(text[-1L, , drop = FALSE], 2L, longest),
    vapply(strsplit(text[1L, ], " ", fixed = TRUE), longest, 1L)
  )
  needed[seq_len(left)] <- pmin(wanted[seq_len(left)], 14L)
  crowded <- sum(width_of(needed, FALSE)) > figure_width
  needed <- width_of(needed, crowded)
  extra <- width_of(wanted + 2L, crowded) - needed
  widths <- needed + extra * min(max(figure_width - sum(needed), 0) / sum(extra), 1)
  structure(round(widths * min(figure_width / sum(widths), 1) * table_units), crowded = crowded)
}
