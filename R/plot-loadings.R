#' Plot the variables
#'
#' * `pca_plot_loadings()` shows the loadings as bars, or as a heat map with
#'   its numbers and in the order of [pca_table()].
#' * `pca_plot_circle()` shows each variable's correlations with two components
#'   as an arrow. One that reaches the circle is fully shown by those two.
#'   Where labels would crowd each other, arrows carry the variables' names.
#' * `pca_plot_contributions()` shows the share of each component that comes from
#'   each variable. The dashed line marks an even share.
#'
#' Long labels wrap. Where the items of a grid repeat its question, the question
#' is left out and the part that differs stays.
#'
#' @param fit A fit of any model that has loadings.
#' @param components `NULL`, or an integer or character vector. The default is the
#'   first four for bars, and twelve for a heat map or a rotated or sparse fit.
#' @param type A string, as in [pca_loadings()]. A rotated fit shows its scaled
#'   pattern or, for `"correlation"`, the pattern that its table prints.
#' @param style A string: `"bars"` or `"heatmap"`.
#' @param intervals `NULL`, or a data frame with `variable`, `component`,
#'   `conf.low` and `conf.high` for the loadings shown, or a list that has one as
#'   its `loadings`. They are drawn on the bars.
#' @param top A whole number: the most variables to show. The leading variables
#'   of each component come first.
#' @return A ggplot.
#' @examples
#' fit <- pca_fit(mtcars, scale. = TRUE)
#' pca_plot_loadings(fit)
#' pca_plot_loadings(fit, type = "correlation", style = "heatmap")
#' pca_plot_circle(fit)
#' pca_plot_contributions(fit, 1:2)
#' @export
pca_plot_loadings <- function(fit, components = NULL, type = "eigenvector", style = "bars",
                              intervals = NULL, top = 30) {
  fit <- open_model(fit)
  bars <- check_choice(style, "style", c("bars", "heatmap")) == "bars"
  chosen <- !is.null(components)
  components <- check_components(components, fit, if (bars && has_axes(fit)) 4L else 12L)
  rotated_covariances <- isFALSE(fit$unrotated$settings$scaled)
  if (rotated_covariances && identical(type, "eigenvector")) type <- "scaled"
  data <- variable_data(fit, shown_loadings(fit, type), components, top)
  oblique <- is_oblique(fit$spec$rotation)
  title <- switch(type,
    eigenvector = "Loading",
    scaled = "Scaled loading",
    correlation = if (oblique) "Standardised pattern" else "Correlation"
  )
  if (!bars && !is.null(intervals)) abort_argument("intervals", "NULL for a heat map", intervals)
  plot <- if (bars) {
    make_plot(draw_bars, data, title, matching_intervals(data, intervals))
  } else {
    make_plot(draw_heat_map, in_table_order(data, fit, components), title)
  }
  plot + variables_caption(fit, data, chosen)
}

#' @rdname pca_plot_loadings
#' @export
pca_plot_contributions <- function(fit, components = NULL, top = 30) {
  fit <- open_model(fit)
  data <- variable_data(fit, pca_contributions(fit), check_components(components, fit, 4L), top)
  make_plot(draw_contributions, data, 1 / nrow(fit$loadings)) +
    variables_caption(fit, data, !is.null(components))
}

draw_contributions <- function(data, even) {
  even <- data.frame(title = unique(data$title), share = even)
  draw_bars(data, "Share of the component", labels = percent_labels) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$share), even, linetype = "dashed")
}

#' @rdname pca_plot_loadings
#' @export
pca_plot_circle <- function(fit, components = 1:2, top = 30) {
  fit <- open_model(fit)
  components <- check_components(components, fit, 2L, count = 2L)
  arrows <- arrow_data(fit, pca_loadings(fit, "correlation"), components, top)
  titles <- axis_titles(fit, components)
  caption <- shown_caption(nrow(arrows), nrow(fit$loadings), "leading variables")
  make_plot(draw_circle, arrows) + ggplot2::labs(x = titles[1L], y = titles[2L], caption = caption)
}

draw_circle <- function(arrows) {
  # Long labels take more steps to move apart.
  steps <- 200L * max(nchar(arrows$label, "width"), 5L)
  angle <- seq(0, 2 * pi, length.out = 201L)
  ggplot2::ggplot(arrows, ggplot2::aes(.data$x, .data$y)) +
    origin_lines() +
    ggplot2::geom_path(data = data.frame(x = cos(angle), y = sin(angle)), colour = plot_grey) +
    arrow_layers(
      arrows, plot_colors[["blue"]],
      colour = "grey15", segment.colour = "grey50", max.iter = steps
    ) +
    ggplot2::coord_equal(xlim = c(-1.15, 1.15), ylim = c(-1.15, 1.15)) +
    plot_theme()
}

# One row for each shown variable and component.
variable_data <- function(fit, values, components, top) {
  values <- values[, components, drop = FALSE]
  shown <- leading_positions(values, top)
  labels <- plot_labels(fit, lines = if (length(shown) > 30L) 1L else 2L)[shown]
  titles <- axis_titles(fit, components)
  data <- data.frame(
    variable = make.unique(variable_names(fit))[shown],
    component = rep(component_names(fit)[components], each = length(shown)),
    label = factor(labels, rev(labels)),
    title = factor(rep(titles, each = length(shown)), titles),
    value = as.vector(values[shown, ])
  )
  data[!is.na(data$value), ]
}

in_table_order <- function(data, fit, components) {
  order <- loading_order(table_loadings(fit)[, components, drop = FALSE])
  places <- match(data$variable, make.unique(variable_names(fit))[order])
  data$label <- factor(data$label, unique(data$label[order(-places)]))
  data
}

# What the plot leaves out. Components that the user has `chosen` need no mention.
variables_caption <- function(fit, data, chosen = TRUE) {
  parts <- c(
    shown_caption(nlevels(data$label), nrow(fit$loadings), "leading variables"),
    if (!chosen) shown_caption(nlevels(data$title), kept_count(fit), "first components")
  )
  ggplot2::labs(caption = if (length(parts) > 0L) paste(parts, collapse = ". "))
}

draw_bars <- function(data, title, intervals = NULL, labels = plain_numbers) {
  colors <- c("FALSE" = plot_colors[["blue"]], "TRUE" = plot_colors[["vermilion"]])
  bounds <- ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high)
  ggplot2::ggplot(data, ggplot2::aes(.data$value, .data$label)) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$value < 0), position = "identity", width = 0.7) +
    (if (!is.null(intervals)) ggplot2::geom_linerange(bounds, intervals)) +
    ggplot2::facet_wrap(
      ggplot2::vars(.data$title),
      ncol = min(nlevels(data$title), 5L), labeller = ggplot2::as_labeller(stacked_titles)
    ) +
    ggplot2::scale_fill_manual(values = colors, guide = "none") +
    ggplot2::scale_x_continuous(
      title,
      labels = labels,
      n.breaks = 4L,
      guide = spaced_axis()
    ) +
    ggplot2::labs(y = NULL) +
    plot_theme() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1, "lines"))
}

most_numbered_cells <- 600L

draw_heat_map <- function(data, title) {
  decimals <- max(2 - floor(log10(max(abs(data$value), 0.1) * 0.99) + 1), 0)
  data$text <- format_fixed(data$value, decimals)
  numbers <- ggplot2::aes(label = .data$text)
  ggplot2::ggplot(data, ggplot2::aes(.data$title, .data$label, fill = .data$value)) +
    ggplot2::geom_tile(colour = "white") +
    (if (nrow(data) <= most_numbered_cells) ggplot2::geom_text(numbers, size = 2.8)) +
    ggplot2::scale_fill_gradient2(
      title,
      low = plot_colors[["orange"]],
      high = plot_colors[["sky"]],
      limits = c(-1, 1) * max(abs(data$value))
    ) +
    ggplot2::scale_x_discrete(NULL, labels = stacked_titles) +
    ggplot2::labs(y = NULL) +
    plot_theme() +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(),
      axis.text.x = ggplot2::element_text(size = 7)
    )
}

matching_intervals <- function(data, intervals) {
  if (is.null(intervals)) {
    return(NULL)
  }
  if (is.list(intervals) && !is.data.frame(intervals)) intervals <- intervals$loadings
  needed <- c("variable", "component", "conf.low", "conf.high")
  if (!is.data.frame(intervals) || !all(needed %in% names(intervals))) {
    abort_argument("intervals", paste("a data frame with", enumerate(needed)), intervals)
  }
  variables <- as.character(intervals$variable)
  intervals$variable <- stats::ave(variables, intervals$component, FUN = make.unique)
  data <- merge(data, intervals, by = c("variable", "component"))
  same <- isTRUE(all.equal(data$value, data$estimate %||% data$value, tolerance = 1e-6))
  if (nrow(data) == 0L || !same) {
    abort_briskpca("argument", c(
      "{.arg intervals} are not for the loadings shown.",
      i = "Compute them from the same fit, for the same {.arg type}."
    ))
  }
  data
}

arrow_data <- function(fit, values, components, top) {
  data <- data.frame(
    x = unname(values[, components[1L]]),
    y = unname(values[, components[2L]]),
    label = plot_labels(fit, 24L)
  )
  # Per SD, so that a few variables of large variance do not lead every component.
  sizes <- if (is.null(fit$column_sd)) values else table_loadings(fit)
  shown <- leading_positions(sizes[, components], top)
  # So much wording cannot be kept apart, and the names of the variables stand in.
  if (sum(nchar(data$label[shown], "width")) > 300L) {
    data$label <- plot_labels(fit, 24L, variable_names(fit), lines = 1L)
  }
  data <- data[shown, ]
  data[!is.na(data$x), ]
}

# `...` styles the labels.
arrow_layers <- function(arrows, stroke, ...) {
  list(
    ggplot2::geom_segment(
      ggplot2::aes(x = 0, y = 0, xend = .data$x, yend = .data$y), arrows,
      colour = stroke, linewidth = 0.4, arrow = ggplot2::arrow(length = ggplot2::unit(1.8, "mm"))
    ),
    repelled_labels(arrows, nudge_x = 0.1 * arrows$x, nudge_y = 0.1 * arrows$y, ...)
  )
}
