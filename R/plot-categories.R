#' Plot the categories and variables of a mixed table
#'
#' Draws one of the tables of [pca_categories()].
#'
#' | `type` | Shows |
#' |---|---|
#' | `"categories"` | The mean scores of each category, in a point as large as its share |
#' | `"variables"` | Each variable's squared loadings or correlation ratios |
#' | `"values"` | The value that optimal scaling gave each level of each item |
#'
#' @param fit A fit from [pca_mixed()], rotated or not.
#' @param type A string from the table.
#' @param components An integer or character vector of length two.
#' @param top A whole number: the most categories or variables to name, those that
#'   hold most of the two components first, or the most items to show.
#' @return A ggplot.
#' @examples
#' fit <- pca_mixed(mtcars, nominal = c("cyl", "gear", "am"))
#' pca_plot_categories(fit)
#' pca_plot_categories(fit, "variables")
#' @export
pca_plot_categories <- function(fit, type = "categories", components = 1:2, top = 25) {
  fit <- open_model(fit)
  table <- pca_categories(fit)[[check_choice(type, "type", c("categories", "variables", "values"))]]
  if (nrow(table) == 0L) {
    abort_briskpca("unsupported", c(
      "This fit has no {type} to draw.",
      i = "{.fn pca_mixed} gives categories, and with {.code ordinal = \"optimal\"} values."
    ))
  }
  if (type == "values") {
    items <- unique(table$variable)
    shown <- utils::head(items, check_count(top, "top"))
    caption <- shown_caption(length(shown), length(items), "first items")
    plot <- make_plot(draw_values, table[table$variable %in% shown, ])
    return(plot + ggplot2::labs(caption = caption))
  }
  components <- check_components(components, fit, 2L, count = 2L)
  first <- ncol(table) - kept_count(fit)
  data <- data.frame(x = table[[first + components[1L]]], y = table[[first + components[2L]]])
  if (type == "categories") {
    data[c("share", "label")] <- list(table$share, paste0(table$variable, ": ", table$category))
    sds <- score_sd(fit)[components]
    held <- data$share * ((data$x / sds[1L])^2 + (data$y / sds[2L])^2)
  } else {
    data$label <- table$variable
    held <- data$x + data$y
  }
  named <- largest_positions(held, top)
  data$label[-named] <- ""
  long <- nchar(data$label, "width") > 32L
  data$label[long] <- paste0(strtrim(data$label[long], 29L), "...")
  titles <- axis_titles(fit, components)
  caption <- if (length(named) < nrow(data)) {
    sprintf("The %d that hold most of the components are named, of %d", length(named), nrow(data))
  }
  make_plot(draw_categories, data) +
    ggplot2::labs(x = titles[1L], y = titles[2L], caption = caption)
}

draw_categories <- function(data) {
  sized <- !is.null(data$share)
  mapping <- ggplot2::aes(colour = nzchar(.data$label), size = .data$share)[c(TRUE, sized)]
  colors <- c("TRUE" = plot_colors[["blue"]], "FALSE" = plot_grey)
  ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$y)) +
    origin_lines() +
    ggplot2::geom_point(mapping, alpha = 0.75, shape = 16L) +
    repelled_labels(data, min.segment.length = 0.3, box.padding = 0.35) +
    ggplot2::scale_colour_manual(values = colors, guide = "none") +
    (if (sized) ggplot2::scale_size_area("Share", max_size = 4, labels = percent_labels)) +
    (if (!sized) ggplot2::labs(subtitle = "Squared loadings and correlation ratios")) +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(0.12)) +
    plot_theme()
}

draw_values <- function(data) {
  data$variable <- factor(data$variable, unique(data$variable))
  # Items may give the same words different places, so each row has a key of its own.
  data$key <- factor(seq_len(nrow(data)))
  ggplot2::ggplot(data, ggplot2::aes(.data$key, .data$value, group = .data$variable)) +
    ggplot2::geom_line(colour = plot_colors[["blue"]]) +
    ggplot2::geom_point(colour = plot_colors[["blue"]]) +
    ggplot2::facet_wrap(ggplot2::vars(.data$variable), scales = "free_x") +
    ggplot2::scale_x_discrete(
      "Level",
      labels = stats::setNames(data$level, data$key),
      guide = ggplot2::guide_axis(angle = if (max(nchar(data$level)) > 3L) 40 else 0)
    ) +
    ggplot2::labs(y = "Fitted value") +
    plot_theme()
}
