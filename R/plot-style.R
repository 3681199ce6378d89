# The look that all plots share.

# Okabe and Ito's colours, which stay distinct under colour blindness.
plot_colors <- c(
  blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", purple = "#CC79A7",
  orange = "#E69F00", sky = "#56B4E9", yellow = "#F0E442", black = "#000000"
)
plot_grey <- "grey65"

plot_theme <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      plot.title.position = "plot",
      plot.background = ggplot2::element_rect(fill = "white", colour = NA)
    )
}

# "PC1 (58.0%)", or just the name for a model that has no shares of variance.
component_titles <- function(names, shares = NULL) {
  if (is.null(shares)) names else sprintf("%s (%s)", names, format_percent(shares))
}

origin_lines <- function() {
  list(
    ggplot2::geom_hline(yintercept = 0, colour = plot_grey, linewidth = 0.3),
    ggplot2::geom_vline(xintercept = 0, colour = plot_grey, linewidth = 0.3)
  )
}
