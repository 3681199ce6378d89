test_that("version 1 fits open whole", {
  saved <- readRDS(test_path("fixtures", "fits-v1.rds"))
  plain <- oriented(prcomp(USArrests, scale. = TRUE, rank. = 2))
  expect_equal(saved$plain$x, plain$x)
  expect_equal(predict(saved$plain, USArrests), plain$x)
  expect_equal(predict(saved$published, USArrests), plain$x)
  expect_equal(predict(saved$imputed, airquality), saved$imputed$x, ignore_attr = TRUE)
  expect_equal(predict(saved$survey, esoph), saved$survey$x, ignore_attr = TRUE)
  expect_identical(pca_supplementary(saved$survey)$centers$level, levels(esoph$tobgp))
  for (fit in saved[c("plain", "published", "imputed", "survey")]) {
    expect_output(print(fit), "PCA of the")
    expect_s3_class(pca_plot_circle(fit), "ggplot")
    expect_equal(tidy(fit, "eigenvalues")$percent[1L], fit$sdev[1L]^2 / fit$total_variance)
  }
  expect_output(print(saved$summary), "keeps 2 components")
})

test_that("a newer format is refused wherever a fit is used", {
  fit <- pca_fit(USArrests)
  fit$format_version <- 3L
  expect_snapshot(predict(fit), error = TRUE)
  for (use in list(
    print,
    summary,
    coef,
    pca_formula,
    pca_loadings,
    pca_reconstruct,
    tidy,
    glance,
    autoplot,
    biplot
  )) {
    expect_refusal(use(fit), "newer_format")
  }
})

# Analyses of pca_fit(USArrests, scale. = TRUE).
saved <- readRDS(test_path("fixtures", "analyses-v1.rds"))

test_that("analyses saved in version 1 still open", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_within(predict(saved$rotated, USArrests), pca_rotate(fit, 2, "promax")$x, 1e-9)
  expect_within(
    predict(saved$spearman, USArrests),
    pca_fit(USArrests, correlation = "spearman")$x,
    1e-9
  )
  expect_equal(as.data.frame(saved$table), as.data.frame(pca_table(fit)))
  for (result in saved) {
    expect_output(print(result), "Murder|PC1|Kaiser|limits")
  }
  for (result in saved[c("rotated", "retention", "bootstrap", "outliers")]) {
    expect_s3_class(autoplot(result), "ggplot")
  }
})

test_that("a newer format is refused", {
  for (result in saved) {
    if (is.data.frame(result)) {
      attr(result, "format_version") <- 99L
    } else {
      result$format_version <- 99L
    }
    expect_refusal(print(result), "newer_format")
  }
})

# These come from data-raw/fixtures.R.
for (version in seq_len(format_version)) {
  objects <- readRDS(test_path("fixtures", sprintf("objects-v%d.rds", version)))
  rows <- objects$rows

  test_that(paste("every model of format", version, "scores as it did, and takes the verbs"), {
    # Format 1 looked for this where it was asked for scores.
    if (version == 1L) squash <- function(x) log(x + 1)
    for (name in names(objects$models)) {
      model <- objects$models[[name]]
      scores <- objects$scores[[name]]
      expect_identical(model$format_version, version)
      expect_equal(predict(model, rows), scores, tolerance = 1e-12, label = name)
      expect_equal(predict(model, rows[7L, ])[1L, ], scores[7L, ], tolerance = 1e-12, label = name)
      expect_identical(.subset2(open_model(model), "x"), model$x)
      expect_equal(predict(pca_flip(model, 1), rows)[, 1L], -scores[, 1L], label = name)
      expect_output(print(summary(model)), "Cumulative")
      expect_identical(glance(model)$components, ncol(scores))
      if (name == "kernel") next
      written <- eval(str2lang(pca_formula(model, 17L)[[2L]]), rows)
      expect_equal(as.vector(written)[-5L], unname(scores[-5L, 2L]), label = name)
      expect_s3_class(pca_plot_loadings(model), "ggplot")
    }
    rotated <- objects$models$rotated
    centers <- rowsum(rotated$x[-5L, ], rows$site[-5L]) / tabulate(rows$site[-5L])
    expect_equal(as.matrix(pca_supplementary(rotated)$centers[-(1:3)]), centers, ignore_attr = TRUE)
    for (model in objects$models[c("plain", "rotated", "robust", "probabilistic")]) {
      expect_gt(pca_outliers(model, rows)$t2[1L], 0)
    }
  })

  test_that(paste("summaries, analyses and recipes of format", version, "open"), {
    later <- pca_moments(rows[21:32, ], supplementary = "site")
    fit <- pca_fit(pca_merge(objects$moments, later), scale. = TRUE)
    reference <- pca_fit(rows[1:32, ], scale. = TRUE, supplementary = "site", screen = FALSE)
    expect_equal(fit$sdev, reference$sdev)
    expect_equal(predict(fit, rows[1:32, ], screen = FALSE), reference$x)
    for (other in objects$others) expect_output(print(other), "mpg|PC1|Kaiser|limits")
    skip_if_not_installed("recipes")
    step <- objects$recipe$steps[[1L]]
    expect_equal(recipes::bake(step, rows[1:3]), objects$baked, ignore_attr = TRUE)
    expect_identical(tidy(step)$component, rep(c("PC1", "PC2"), 3L))
  })
}

test_that("what format 1 did not store is refused, with a remedy", {
  objects <- readRDS(test_path("fixtures", "objects-v1.rds"))
  expect_refusal(update(objects$models$plain, data = objects$rows), "older_format", "again")
  expect_refusal(pca_table(objects$models$sparse), "older_format", "again")
})

test_that("adjusted and shared fits and pairwise summaries of version 2 open whole", {
  saved <- readRDS(test_path("fixtures", "clinical-v2.rds"))
  for (name in names(saved$models)) {
    expect_within(predict(saved$models[[name]], saved$rows), saved$scores[[name]], 1e-9)
    expect_output(print(saved$models[[name]]), "adjusted for")
  }
  expect_equal(quietly(pca_fit(pca_merge(saved$pairs)))$sdev, saved$pairs_sdev)
  expect_output(print(saved$drift), "No variable differs")
})
