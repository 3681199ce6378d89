# The look that all plots share.

# Okabe and Ito's colours, which stay distinct under colour blindness.
plot_colors <- c(
  blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", purple = "#CC79A7",
  orange = "#E69F00", sky = "#56B4E9", yellow = "#F0E442", black = "#000000"
)
plot_grey <- "grey65"

# A ggplot keeps the frames in which its parts were made, and is saved and shared with them. So
# each plot is made by a `draw` function that is given only what it shows, far from the fit.
make_plot <- function(draw, ...) do.call(draw, list(...), envir = topenv())

plot_theme <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      axis.text.y = ggplot2::element_text(lineheight = 0.8),
      plot.title.position = "plot",
      plot.background = ggplot2::element_rect(fill = "white", colour = NA)
    )
}

origin_lines <- function() {
  list(
    ggplot2::geom_hline(yintercept = 0, colour = plot_grey, linewidth = 0.3),
    ggplot2::geom_vline(xintercept = 0, colour = plot_grey, linewidth = 0.3)
  )
}

# "PC1 (58.0%)"
axis_titles <- function(fit, components) {
  shares <- format_percent(fit$contribution[components])
  paste0(component_names(fit)[components], if (!anyNA(fit$contribution)) sprintf(" (%s)", shares))
}

# The positions of the `top` largest sizes, in their own order.
largest_positions <- function(sizes, top, name = "top", least = 1L) {
  count <- min(check_count(top, name, least = least), length(sizes))
  remedy <- sprintf("Lower {.arg %s}.", name)
  check_limit(count, "labels", "The plot would name {size} variables or rows", remedy)
  sort(utils::head(order(sizes, decreasing = TRUE), count))
}

# The components take turns to name their largest value, so that each is seen.
leading_positions <- function(values, top) largest_positions(-best_ranks(values), top)

shown_caption <- function(shown, all, what) {
  if (shown < all) sprintf("The %d %s, of %s", shown, what, format_count(all))
}

spaced_axis <- function() ggplot2::guide_axis(check.overlap = TRUE)

stacked_titles <- function(titles) sub(" ([(][^(]*)$", "\n\\1", titles)

plain_numbers <- function(x) format(x, trim = TRUE, drop0trailing = TRUE)

percent_labels <- function(shares) paste0(100 * shares, "%")

whole_breaks <- function(limits, first = 1) {
  breaks <- pretty(limits, n = 10L)
  unique(c(first, breaks[breaks > first & breaks == round(breaks)]))
}

repelled_labels <- function(data, ...) {
  ggrepel::geom_text_repel(
    ggplot2::aes(label = .data$label),
    data = data, size = 3, seed = 1L, max.overlaps = Inf, segment.size = 0.2,
    lineheight = 0.8, show.legend = FALSE, ...
  )
}
