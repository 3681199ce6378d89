#' Plot an analysis
#'
#' `autoplot()` returns a ggplot, and `plot()` draws it.
#'
#' | Result of | Shows |
#' |---|---|
#' | [pca_retain()] | The scree, the thresholds, and where each rule stops |
#' | [pca_bootstrap()] | The intervals of the `"eigenvalues"`, `"contributions"` or `"loadings"` |
#' | [pca_outliers()] | Q against T-squared, with the limits |
#'
#' Beyond 20,000 rows, points that would overprint are drawn once.
#'
#' @param object,x The result of one of those functions.
#' @param type A string from the table.
#' @param components `NULL` or an integer vector: the components to show.
#' @param top A whole number: the most components, variables or row labels to show.
#' @param ... For `plot()`, arguments of `autoplot()`.
#' @return A ggplot; invisibly from `plot()`.
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2)
#' autoplot(pca_bootstrap(rotated, mtcars, times = 100), "loadings")
#' @export
autoplot.briskpca_retention <- function(object, top = 30, ...) {
  check_no_dots(...)
  retention <- open_saved(object, "object", "briskpca_retention")
  series <- retention_series(retention, check_count(top, "top"))
  make_plot(draw_retention, series, retention_stops(retention, max(series$component)))
}

draw_retention <- function(series, stops) {
  ggplot2::ggplot(series, ggplot2::aes(.data$component, .data$value)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$k + 0.5),
      stops,
      colour = plot_grey,
      linetype = "dotted"
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$series)) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$series),
      series[series$measured, ],
      show.legend = FALSE
    ) +
    ggplot2::geom_text(
      ggplot2::aes(
        .data$k + 0.5,
        Inf,
        label = .data$label,
        vjust = 1.5 * rank(.data$k, ties.method = "first")
      ),
      stops,
      hjust = -0.05,
      size = 3
    ) +
    ggplot2::facet_grid(ggplot2::vars(.data$panel), scales = "free_y", switch = "y") +
    ggplot2::scale_colour_manual(NULL, values = unname(plot_colors)) +
    ggplot2::scale_x_continuous("Component", breaks = whole_breaks) +
    ggplot2::labs(y = NULL) +
    plot_theme() +
    ggplot2::theme(strip.placement = "outside", legend.position = "bottom")
}

retention_series <- function(retention, top) {
  evidence <- utils::head(retention$evidence, top)
  errors <- evidence$cv_error
  values <- Filter(
    length,
    list(
      Eigenvalue = evidence$eigenvalue,
      "Parallel analysis" = evidence$parallel,
      "Mean eigenvalue" = if ("kaiser" %in% retention$rule) {
        rep(retention$mean_eigenvalue, nrow(evidence))
      },
      # The error soars with many components, which would flatten its minimum.
      "Held-out error" = replace(errors, which(errors > max(1.25, errors[1L])), NA)
    )
  )
  series <- factor(rep(names(values), each = nrow(evidence)), names(values))
  data <- data.frame(
    component = evidence$component,
    value = unlist(values, use.names = FALSE),
    series = series,
    panel = ifelse(series == "Held-out error", "Held-out error", "Eigenvalue"),
    measured = series %in% c("Eigenvalue", "Held-out error")
  )
  data[is.finite(data$value), ]
}

retention_stops <- function(retention, last) {
  shown <- which(retention$k <= last)
  k <- unname(retention$k[shown])
  label <- sprintf("%s: %d", rule_titles[retention$rule[shown]], k)
  data.frame(k, label, panel = rep("Eigenvalue", length(k)))
}

#' @rdname autoplot.briskpca_retention
#' @export
autoplot.briskpca_bootstrap <- function(
  object,
  type = "eigenvalues",
  components = NULL,
  top = 30,
  ...
) {
  check_no_dots(...)
  intervals <- open_saved(object, "object", "briskpca_bootstrap")
  check_choice(type, "type", c("eigenvalues", "contributions", "loadings"))
  model <- bootstrap_model(intervals)
  # A second row of panels would leave no room for the labels of many variables.
  panels <- if (is.null(intervals$settings$rotation) && nrow(model$loadings) > 12L) 5L else 10L
  shown <- if (type == "loadings") panels else check_count(top, "top")
  components <- check_components(components, model, shown)
  plot <- if (type == "loadings") {
    data <- variable_data(model, model$loadings, components, top)
    flagged <- intervals$stability$unstable[components]
    levels(data$title)[flagged] <- paste0(levels(data$title)[flagged], "\nunstable")
    make_plot(draw_bars, data, "Loading", matching_intervals(data, intervals)) +
      variables_caption(model, data)
  } else {
    variance_intervals(intervals, type, components)
  }
  plot + ggplot2::labs(subtitle = bootstrap_heading(intervals$settings, type == "loadings"))
}

# The estimates, in the form that the plots of a fit read.
bootstrap_model <- function(intervals) {
  variables <- intervals$loadings$variable[seq_along(intervals$labels)]
  list(
    loadings = matrix(
      intervals$loadings$estimate,
      length(variables),
      dimnames = list(variables, intervals$stability$component)
    ),
    contribution = stats::setNames(intervals$contributions$estimate, intervals$stability$component),
    encoder = new_encoder(variables, lapply(intervals$labels, function(label) list(label = label)))
  )
}

variance_intervals <- function(intervals, type, components) {
  data <- intervals[[type]][components, ]
  data$component <- factor(data$component, data$component)
  data$stability <- ifelse(intervals$stability$unstable[components], "Unstable", "Stable")
  make_plot(draw_intervals, data, shares = type == "contributions")
}

draw_intervals <- function(data, shares) {
  ggplot2::ggplot(data, ggplot2::aes(.data$component, .data$estimate, colour = .data$stability)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high),
      size = 0.2
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = c(Stable = plot_colors[["blue"]], Unstable = plot_colors[["vermilion"]])
    ) +
    ggplot2::scale_x_discrete(NULL, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_continuous(
      if (shares) "Contribution" else "Variance",
      labels = if (shares) percent_labels else ggplot2::waiver()
    ) +
    ggplot2::expand_limits(y = 0) +
    plot_theme()
}

#' @rdname autoplot.briskpca_retention
#' @export
autoplot.briskpca_outliers <- function(object, top = 10, ...) {
  check_no_dots(...)
  columns <- c("t2", "t2_limit", "q", "q_limit", "outlier")
  if (!all(columns %in% names(object))) {
    abort_absent(setdiff(columns, names(object)), "object")
  }
  data <- list2DF(c(unclass(object)[columns], list(label = row.names(object))))
  data$group <- factor(1L + data$outlier, 1:2)
  colors <- stats::setNames(plot_colors[c("blue", "vermilion")], 1:2)
  distance_map(data, c("t2", "q"), data[c("t2_limit", "q_limit")], colors, top, "top") +
    ggplot2::theme(legend.position = "none") +
    ggplot2::labs(
      x = expression("T"^2 * ": distance within the components"),
      y = "Q: distance from the components",
      subtitle = outlier_heading(object)
    )
}

#' @rdname autoplot.briskpca_retention
#' @export
plot.briskpca_retention <- function(x, ...) draw_plot(autoplot(x, ...))

#' @rdname autoplot.briskpca_retention
#' @export
plot.briskpca_bootstrap <- plot.briskpca_retention

#' @rdname autoplot.briskpca_retention
#' @export
plot.briskpca_outliers <- plot.briskpca_retention
