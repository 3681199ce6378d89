# The blocks of a report, which render-report-html.R and render-report-word.R write. Whatever
# they hold is plain text, and never markup.

text_block <- function(kind, sentences) {
  if (length(sentences) > 0L) list(kind = kind, text = paste(sentences, collapse = " "))
}

heading_block <- function(text) text_block("heading", text)

paragraph_block <- function(...) text_block("paragraph", c(...))

note_block <- function(...) text_block("note", c(...))

code_block <- function(text) text_block("code", text)

# What a section did, for the methods paragraph.
method_block <- function(...) text_block("method", c(...))

# Longer tables are for pca_table() and coef(), not for a page.
most_report_rows <- 300L

# `cells` is a character matrix with column names. Its first `left` columns hold words, and a rule
# sets off its last `footer` rows.
table_block <- function(caption, cells, left = 1L, footer = 0L) {
  hidden <- seq_len(nrow(cells) - footer)[-seq_len(most_report_rows)]
  if (length(hidden) > 0L) {
    all <- format_count(nrow(cells) - footer)
    caption <- sprintf("%s (the first %d of %s rows)", caption, most_report_rows, all)
    cells <- cells[-hidden, , drop = FALSE]
  }
  list(kind = "table", text = caption, cells = cells, left = left, footer = footer)
}

# In inches: the width of a page's text, and the most of its height that a figure may take.
figure_width <- 6.25
tallest_figure <- 8.5

figure_block <- function(caption, plot, height = 4) {
  list(kind = "figure", text = caption, plot = plot, height = min(height, tallest_figure))
}

# A plot with a line for each of its labels, which may wrap.
variables_figure <- function(caption, plot) {
  labels <- levels(plot$data$label)
  line <- if (any(grepl("\n", labels, fixed = TRUE))) 0.25 else 0.15
  panels <- length(unique(plot$data$component))
  figure_block(caption, plot, 1.3 + line * length(labels) * if (panels > 5L) 1.5 else 1)
}

number_captions <- function(blocks) {
  kinds <- unlist(field_of(blocks, "kind"))
  for (i in which(kinds %in% c("table", "figure"))) {
    noun <- if (kinds[i] == "table") "Table" else "Figure"
    blocks[[i]]$text <- sprintf("%s %d. %s.", noun, sum(kinds[1:i] == kinds[i]), blocks[[i]]$text)
  }
  if (!capabilities("png") && !rlang::is_installed("ragg")) {
    absent <- function(block) note_block(block$text, "To draw it, install the ragg package.")
    blocks[kinds == "figure"] <- lapply(blocks[kinds == "figure"], absent)
  }
  blocks
}

# A figure is drawn this much larger than it is shown, to bring its type to the size of a table's.
figure_scale <- 1.2

save_figure <- function(block, path, dpi) {
  ggplot2::ggsave(
    path, block$plot,
    width = figure_width, height = block$height, scale = figure_scale, dpi = dpi / figure_scale
  )
}

# UTF-8 without the characters that neither XML nor HTML allows.
plain_text <- function(text) {
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  gsub("[\u0001-\u001f\u007f\ufffe\uffff]", " ", text)
}

write_utf8 <- function(text, path) writeLines(enc2utf8(text), path, useBytes = TRUE)
