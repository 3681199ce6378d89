#' Plot the scores
#'
#' `pca_plot_scores()` maps the rows on two components, with equal scales on the
#' two axes. `pca_plot_biplot()` adds an arrow for each variable: its loadings,
#' all stretched by one factor to fit the cloud.
#'
#' Beyond 20,000 rows, points that would overprint are drawn once, and darker
#' the more there are. Outlying rows stay visible, and ellipses use every row.
#' Rows of weight zero take no part in the fit, and are drawn as open circles.
#'
#' @param fit A fit with scores, from any fitting function of the package.
#' @param components An integer or character vector of length two.
#' @param group `NULL`, the name of a supplementary column, or a vector with one
#'   value per row. It colours the points.
#' @param ellipse A flag: whether to draw, for each group, the ellipse that
#'   would hold 95% of it if it were normal. It uses the fit's weights.
#' @param labels A whole number: how many of the rows farthest from the centre
#'   to label with their names.
#' @param top A whole number: the most arrows to draw. The leading variables of
#'   each of the two components come first.
#' @return A ggplot.
#' @examples
#' fit <- pca_fit(iris, scale. = TRUE, supplementary = "Species")
#' pca_plot_scores(fit, group = "Species", ellipse = TRUE)
#' pca_plot_biplot(pca_fit(USArrests, scale. = TRUE), labels = 5)
#' @export
pca_plot_scores <- function(fit, components = 1:2, group = NULL, ellipse = FALSE, labels = 0) {
  fit <- open_model(fit)
  components <- check_components(components, fit, 2L, count = 2L)
  labels <- check_count(labels, "labels", least = 0L)
  data <- score_data(fit, components, group)
  titles <- axis_titles(fit, components)
  passive <- data$weight == 0
  active <- if (any(passive)) data[!passive, ] else data
  counts <- identical(fit$settings$weight_type, "frequency")
  make_plot(
    draw_scores,
    points = shown_points(active), passive = shown_points(data[passive, ]),
    outlines = if (check_flag(ellipse, "ellipse")) ellipse_outlines(active, counts),
    named = if (labels > 0L) farthest_rows(fit, data, labels),
    legend = legend_title(fit, group)
  ) +
    ggplot2::labs(x = titles[1L], y = titles[2L])
}

draw_scores <- function(points, passive, outlines, named, legend) {
  colored <- if (is.factor(points$group)) ggplot2::aes(colour = .data$group)
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    origin_lines() +
    point_layers(points, group_scale(points$group, legend)) +
    (if (nrow(passive) > 0L) passive_layers(passive)) +
    (if (!is.null(outlines)) ggplot2::geom_path(colored, outlines, show.legend = FALSE)) +
    (if (!is.null(named)) repelled_labels(named)) +
    (if (!is.null(points$group)) ggplot2::labs(colour = legend)) +
    ggplot2::coord_equal() +
    plot_theme()
}

#' @rdname pca_plot_scores
#' @export
pca_plot_biplot <- function(fit, components = 1:2, group = NULL, ellipse = FALSE, labels = 0,
                            top = 20) {
  fit <- open_model(fit)
  components <- check_components(components, fit, 2L, count = 2L)
  plot <- pca_plot_scores(fit, components, group, ellipse, labels)
  arrows <- arrow_data(fit, require_loadings(fit), components, top)
  stretch <- 0.8 * max(abs(c(plot$data$x, plot$data$y))) / max(abs(c(arrows$x, arrows$y)))
  arrows[c("x", "y")] <- arrows[c("x", "y")] * stretch
  color <- plot_colors[[if (is.null(group)) "vermilion" else "black"]]
  plot +
    make_plot(arrow_layers, arrows, color, colour = color, bg.color = "white") +
    ggplot2::labs(caption = shown_caption(nrow(arrows), nrow(fit$loadings), "leading variables"))
}

most_points <- 20000L
most_legend_keys <- 30L

score_data <- function(fit, components, group) {
  scores <- fit_scores(fit)
  data <- data.frame(
    x = unname(scores[, components[1L]]), y = unname(scores[, components[2L]]),
    row = seq_len(nrow(scores)), weight = fit$rows$weights %||% 1
  )
  data$group <- score_groups(fit, group, nrow(scores))
  if (all(is.na(data$x))) refuse_unscored()
  if (anyNA(data$x)) data <- droplevels(data[!is.na(data$x), ])
  # Without a legend the names of the groups are not shown, and they may be those of people.
  if (nlevels(data$group) > most_legend_keys) levels(data$group) <- seq_len(nlevels(data$group))
  data
}

refuse_unscored <- function() {
  abort_briskpca("no_scores", c(
    "No row is complete, so none has a score.",
    i = "Fit with {.code missing = \"impute\"}."
  ))
}

legend_title <- function(fit, group) {
  label <- if (rlang::is_string(group)) {
    column_label(fit$rows$supplementary[[group]], group)
  } else {
    column_label(group, "Group")
  }
  wrap_label(shorten(label, 60L), 24L)
}

score_groups <- function(fit, group, n) {
  if (is.null(group)) {
    return(NULL)
  }
  if (rlang::is_string(group)) {
    known <- fit$rows$supplementary
    return(known[[group]] %||% abort_briskpca("absent_column", c(
      "{.var {group}} is not a supplementary column of this fit.",
      i = "Fit with {.code supplementary = {deparse(group)}}, or give {.arg group} one value \\
       per row."
    )))
  }
  if (NROW(group) != n) {
    abort_argument("group", sprintf("a vector of %d values, one per row", n), group)
  }
  as_supplementary(group, "group")
}

# The `columns` of the points to draw. A crowd is thinned to one point for each cell of a fine grid
# and each group, with the `count` that it stands for.
shown_points <- function(data, columns = c("x", "y")) {
  if (nrow(data) > most_points) {
    cells <- 250
    step <- max(diff(range(data$x)), diff(range(data$y))) / cells
    place <- function(values) round((values - min(values)) / step)
    cell <- place(data$x) + (cells + 1) * place(data$y)
    if (is.factor(data$group)) cell <- cell + (cells + 1)^2 * as.integer(addNA(data$group))
    data$count <- tabulate(match(cell, cell), nrow(data))
    data <- data[data$count > 0L, ]
  }
  list2DF(as.list(data)[intersect(c(columns, "group", "count"), names(data))])
}

# In a crowd, `faintest` is the opacity of a point that stands for one row.
point_layers <- function(data, scale, faintest = 0.25) {
  grouped <- !is.null(data$group)
  crowded <- !is.null(data$count)
  many <- crowded || nrow(data) > 1000L
  mapping <- ggplot2::aes(colour = unclass_dates(.data$group), alpha = log(.data$count))
  fixed <- list(
    size = if (many) 0.9 else 1.9, shape = 16L,
    colour = if (!grouped) plot_colors[["blue"]],
    alpha = if (!crowded) if (many) 0.5 else 0.8
  )
  list(
    do.call(ggplot2::geom_point, c(list(mapping[c(grouped, crowded)]), Filter(length, fixed))),
    if (crowded) ggplot2::scale_alpha(range = c(faintest, 1), guide = "none"),
    if (grouped) scale
  )
}

passive_layers <- function(data) {
  mapping <- ggplot2::aes(colour = unclass_dates(.data$group), shape = "Weight zero")
  list(
    ggplot2::geom_point(mapping[c(!is.null(data$group), TRUE)], data, size = 1.5, alpha = 0.6),
    ggplot2::scale_shape_manual(NULL, values = 1L)
  )
}

unclass_dates <- function(group) if (is.factor(group)) group else as.double(group)

group_scale <- function(group, legend) {
  if (!is.factor(group)) {
    as_dates <- function(breaks) format(`attributes<-`(breaks, attributes(group)))
    labels <- if (is.object(group)) as_dates else ggplot2::waiver()
    return(ggplot2::scale_colour_viridis_c(legend, labels = labels))
  }
  guide <- if (nlevels(group) > most_legend_keys) {
    "none"
  } else {
    ggplot2::guide_legend(override.aes = list(alpha = 1, size = 2))
  }
  if (nlevels(group) > length(plot_colors)) {
    return(ggplot2::scale_colour_viridis_d(legend, na.value = plot_grey, guide = guide))
  }
  ggplot2::scale_colour_manual(
    legend,
    values = unname(plot_colors),
    na.value = plot_grey,
    guide = guide
  )
}

# `counts` says whether the weights are frequencies.
ellipse_outlines <- function(data, counts) {
  if (!is.factor(data$group)) data$group <- NULL
  groups <- split(data, data$group %||% 1L)
  do.call(rbind, lapply(unname(groups), normal_ellipse, counts))
}

normal_ellipse <- function(data, counts) {
  n <- if (counts) sum(data$weight) else nrow(data)
  if (min(nrow(data), n) < 3L) {
    return(NULL)
  }
  # cov.wt() refuses the negative weights that calibration can give.
  shares <- data$weight / sum(data$weight)
  center <- colSums(cbind(data$x, data$y) * shares)
  deviations <- cbind(data$x - center[1L], data$y - center[2L])
  correction <- if (counts) 1 / n else sum(shares^2)
  covariance <- crossprod(deviations, deviations * shares) / (1 - correction)
  axes <- eigen(covariance, symmetric = TRUE)
  angle <- seq(0, 2 * pi, length.out = 101L)
  radii <- sqrt(stats::qchisq(0.95, 2) * pmax(axes$values, 0))
  outline <- center + axes$vectors %*% (radii * rbind(cos(angle), sin(angle)))
  result <- data.frame(x = outline[1L, ], y = outline[2L, ])
  result$group <- data$group[1L]
  result
}

farthest_rows <- function(fit, data, count) {
  shown <- data[largest_positions(data$x^2 + data$y^2, count, "labels"), ]
  data.frame(x = shown$x, y = shown$y, label = rownames(fit$x)[shown$row] %||% shown$row)
}
