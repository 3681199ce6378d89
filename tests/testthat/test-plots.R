geom_data <- function(plot, geom) {
  ggplot2::layer_data(
    plot,
    which(vapply(plot$layers, function(layer) inherits(layer$geom, geom), NA))[1L]
  )
}

arrests <- oriented(prcomp(USArrests, scale. = TRUE))
arrests_shares <- prop.table(arrests$sdev^2)

test_that("the scree plot shows contributions, the line, the cutoff and what is kept", {
  plot <- pca_plot_scree(pca_fit(USArrests, scale. = TRUE))
  bars <- geom_data(plot, "GeomCol")
  expect_equal(bars$y, arrests_shares)
  expect_identical(bars$fill == bars$fill[1L], c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(geom_data(plot, "GeomLine")$y, cumsum(arrests_shares))
  expect_identical(geom_data(plot, "GeomHline")$yintercept, 0.8)
  truncated <- pca_plot_scree(pca_fit(USArrests, scale. = TRUE, rank. = 1))
  expect_equal(geom_data(truncated, "GeomCol")$y, arrests_shares[1L])
})

test_that("the error plot shows the true reconstruction error", {
  fit <- pca_fit(USArrests, rank. = 3)
  errors <- sapply(1:3, function(k) {
    sqrt(mean((pca_reconstruct(fit, k = k) - as.matrix(USArrests))^2))
  })
  expect_equal(geom_data(pca_plot_error(fit), "GeomPoint")$y[-1L], errors)
})

test_that("the score plot shows scores, true percentages, groups and ellipses", {
  plot <- pca_plot_scores(pca_power(five_subjects[-1L], cutoff = 0.8))
  expect_identical(c(plot$labels$x, plot$labels$y), c("PC1 (58.0%)", "PC2 (24.6%)"))
  expect_identical(plot$coordinates$ratio, 1)

  fit <- pca_fit(iris, supplementary = "Species")
  plot <- pca_plot_scores(fit, c(1, 3), group = "Species", ellipse = TRUE, labels = 2)
  points <- geom_data(plot, "GeomPoint")
  expect_equal(cbind(points$x, points$y), unname(fit$x[, c(1L, 3L)]))
  expect_identical(match(points$colour, unique(points$colour)), as.integer(iris$Species))
  outline <- subset(geom_data(plot, "GeomPath"), group == 1L)
  setosa <- fit$x[1:50, c(1L, 3L)]
  expect_equal(
    mahalanobis(cbind(outline$x, outline$y), colMeans(setosa), cov(setosa)),
    rep(qchisq(0.95, 2), 101L)
  )
  expect_setequal(
    geom_data(plot, "GeomTextRepel")$label,
    order(-rowSums(fit$x[, c(1L, 3L)]^2))[1:2]
  )
})

test_that("crowded scores are thinned without losing a row or an outlier", {
  x <- rbind(random_matrix(50000, 2L), c(40, 0))
  plot <- pca_plot_scores(pca_fit(x))
  expect_lt(nrow(plot$data), 5000L)
  expect_identical(sum(plot$data$count), 50001L)
  expect_gt(max(abs(geom_data(plot, "GeomPoint")$x)), 39)
})

test_that("the variable plots show loadings, correlations and contributions", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  bars <- geom_data(pca_plot_loadings(fit, 1:2), "GeomCol")
  expect_equal(bars$xmin + bars$xmax, as.vector(arrests$rotation[, 1:2]))
  expect_equal(pca_plot_loadings(fit, style = "heatmap")$data$value, as.vector(arrests$rotation))
  expect_equal(
    geom_data(pca_plot_contributions(fit, 2), "GeomCol")$xmax,
    unname(arrests$rotation[, 2L]^2)
  )
  expect_equal(geom_data(pca_plot_contributions(fit, 1:2), "GeomVline")$xintercept, c(0.25, 0.25))

  arrows <- geom_data(pca_plot_circle(pca_fit(USArrests)), "GeomSegment")
  expect_equal(arrows$xend, as.vector(cor(USArrests, pca_fit(USArrests)$x[, 1L])))
  arrows <- geom_data(pca_plot_biplot(fit), "GeomSegment")
  stretch <- cbind(arrows$xend, arrows$yend) / arrests$rotation[, 1:2]
  expect_within(stretch, rep(abs(stretch[1L]), 8L), 1e-8)

  intervals <- data.frame(variable = "Rape", component = "PC1", conf.low = 0.4, conf.high = 0.6)
  expect_identical(
    geom_data(pca_plot_loadings(fit, intervals = intervals), "GeomLinerange")$xmax,
    0.6
  )
})

test_that("every plot draws, with gaps, many variables and awkward names", {
  withr::local_pdf(NULL)
  x <- correlated_data(60, 200)
  x[1L, 1L] <- NA
  x[, 2L] <- 1
  colnames(x) <- c(rep(strrep("long name ", 9L), 100L), rep("", 100L))
  fit <- quietly(pca_fit(x))
  for (type in c("scree", "scores", "loadings", "biplot", "circle", "contributions", "error")) {
    expect_silent(plot <- plot(fit, type))
    expect_s3_class(plot, "ggplot")
  }
  expect_refusal(autoplot(fit, "screen"), "argument", "scree")
  expect_refusal(pca_plot_scores(pca_fit(cars, rank. = 1)), "too_few_components")
  expect_refusal(pca_plot_scores(fit, group = "site"), "absent_column")
})

test_that("weights shape an ellipse as repeated rows would, and zero ones get open circles", {
  data <- data.frame(a = c(1, 2, 3, 2, 5, 9), b = c(1, 3, 2, 2, 4, 0))
  counts <- c(5, 5, 5, 200, 5, 0)
  fit <- pca_fit(data, weights = counts, weight_type = "frequency")
  plot <- pca_plot_scores(fit, ellipse = TRUE)
  repeated <- pca_plot_scores(pca_fit(data[rep(1:6, counts), ]), ellipse = TRUE)
  expect_equal(range(geom_data(plot, "GeomPath")$x), range(geom_data(repeated, "GeomPath")$x))
  expect_identical(nrow(geom_data(plot, "GeomPoint")), 5L)
  expect_equal(ggplot2::layer_data(plot, 4L)$shape, 1L)
})

test_that("a legend shows dates as dates", {
  data <- transform(cars, seen = as.Date("2020-01-01") + 7 * 1:50)
  plot <- pca_plot_scores(pca_fit(data, supplementary = "seen"), group = "seen")
  labels <- ggplot2::ggplot_build(plot)$plot$scales$get_scales("colour")$get_labels()
  expect_match(na.omit(labels), "^2020-")
})

test_that("crowded arrows carry names, and a rotated fit shows the pattern of its table", {
  data <- as.data.frame(correlated_data(60, 20L))
  data[] <- Map(structure, data, label = paste(1:20, "is a question with long wording"))
  fit <- pca_fit(data)
  expect_setequal(geom_data(pca_plot_circle(fit), "GeomTextRepel")$label, names(data))
  expect_match(geom_data(pca_plot_circle(fit, top = 5), "GeomTextRepel")$label, "question")

  rotated <- pca_rotate(pca_fit(USArrests), 2)
  shown <- pca_plot_loadings(rotated, type = "correlation")$data$value
  expect_equal(shown, as.vector(rotated$loadings / sapply(USArrests, sd)))
})

test_that("intervals find their bars when columns share a name", {
  x <- `colnames<-`(as.matrix(USArrests), c("a", "a", "b", "c"))
  intervals <- withr::with_seed(1, pca_bootstrap(pca_fit(x), x, 50L, k = 1))
  bars <- geom_data(autoplot(intervals, "loadings"), "GeomLinerange")
  expect_setequal(bars$xmin, intervals$loadings$conf.low)
})

test_that("labels keep the part that differs, and wrap", {
  parts <- c("[Price]", "[Product range]", "[Staff]")
  question <- paste("How satisfied are you with each part of the service?", parts)
  x <- `colnames<-`(correlated_data(30L, 4L), c(question, strrep("\u6e80\u8db3", 15L)))
  labels <- plot_labels(pca_fit(x))
  expect_identical(labels[1:3], paste("...", parts))
  expect_identical(nchar(strsplit(labels[4L], "\n")[[1L]]), c(15L, 15L))
})

test_that("plots say what they leave out, and a heat map has the table's order and numbers", {
  fit <- pca_fit(mtcars, scale. = TRUE)
  expect_match(pca_plot_loadings(fit)$labels$caption, "4 first components, of 11")
  rotated <- pca_rotate(fit, 5)
  plot <- pca_plot_loadings(rotated, style = "heatmap")
  expect_identical(rev(levels(plot$data$label)), pca_table(rotated)$variables)
  expect_equal(as.double(geom_data(plot, "GeomText")$label), round(c(rotated$loadings), 2L))

  flat <- pca_plot_scree(pca_fit(random_matrix(60L, 500L)))
  expect_lt(max(ggplot2::layer_scales(flat)$y$range$range), 0.05)
  data <- transform(cars, site = structure(rep(c("a", "b"), 25L), label = "Clinic"))
  plot <- pca_plot_scores(pca_fit(data, supplementary = "site"), group = "site")
  expect_identical(plot$labels$colour, "Clinic")
})
