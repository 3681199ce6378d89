# Labels that are short enough for a plot, and still tell the variables apart.

# At most `lines` lines of `width` each.
plot_labels <- function(fit, width = 40L, labels = variable_labels(fit), lines = 2L) {
  long <- nchar(labels, "width") > width
  labels[long] <- vapply(without_stems(labels[long]), shorten, "", lines * (width - 4L) + 4L)
  shared <- labels %in% labels[duplicated(labels)] & labels != variable_names(fit)
  labels[shared] <- paste0(variable_names(fit)[shared], ": ", labels[shared])
  labels <- make.unique(labels, sep = " ")
  if (lines > 1L) labels[long] <- vapply(labels[long], wrap_label, "", width)
  labels
}

# Labels that agree this far are taken for the items of one question.
stem_width <- 16L

# The items of a grid repeat its question. Of several questions, the first words stay.
without_stems <- function(labels) {
  starts <- strtrim(labels, stem_width)
  grids <- split(seq_along(labels), match(starts, starts))
  grids <- Filter(function(items) length(unique(labels[items])) > 1L, grids)
  for (items in grids) {
    stem <- shared_stem(labels[items])
    if (nchar(stem, "width") >= stem_width) {
      kept <- if (length(grids) > 1L) trimws(starts[items])
      labels[items] <- paste0(kept, "... ", substring(labels[items], nchar(stem) + 1L))
    }
  }
  labels
}

# Up to the end of a word, if the script marks those. Each label keeps something of its own.
shared_stem <- function(labels) {
  starts <- substring(labels[1L], 1L, seq_len(min(nchar(labels))) - 1L)
  stem <- Find(function(start) all(startsWith(labels, start)), starts, right = TRUE)
  words <- sub("[^[:space:]_.:?\u3001\u3002\uff1a\uff1f]*$", "", stem)
  if (nchar(words, "width") >= stem_width) words else stem
}

# Leaves out the middle, since labels tend to differ at their ends.
shorten <- function(label, width) {
  characters <- strsplit(label, "")[[1L]]
  widths <- nchar(characters, "width")
  if (sum(widths) <= width) {
    return(label)
  }
  half <- (width - 3L) / 2
  end <- characters[rev(cumsum(rev(widths))) <= half]
  paste(c(characters[cumsum(widths) <= half], "...", end), collapse = "")
}

# In two lines: at the space nearest the middle, or at the middle if there is none near it.
wrap_label <- function(label, width) {
  characters <- strsplit(label, "")[[1L]]
  ends <- cumsum(nchar(characters, "width"))
  if (max(ends) <= width) {
    return(label)
  }
  off_middle <- abs(ends - max(ends) / 2)
  cut <- which.min(off_middle + ifelse(characters == " ", 0, width / 4))
  paste0(trimws(substr(label, 1L, cut)), "\n", substring(label, cut + 1L))
}
