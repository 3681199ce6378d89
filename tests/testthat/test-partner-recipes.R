skip_if_not_installed("recipes")

baked_with <- function(..., data = iris) {
  recipe <- recipes::recipe(Species ~ ., data) |>
    step_briskpca(recipes::all_numeric_predictors(), ...)
  as.data.frame(recipes::bake(recipes::prep(recipe), data, recipes::all_predictors()))
}

test_that("num_comp and threshold mean what they do in step_pca()", {
  expect_named(baked_with(num_comp = 2), c("PC1", "PC2"))
  expect_identical(baked_with(num_comp = 0), iris[1:4])
  expect_identical(baked_with(num_comp = 0, threshold = 0.9), iris[1:4])
  expect_length(baked_with(num_comp = 9, threshold = NA), 4L)
  expect_length(baked_with(num_comp = 1, threshold = 0.99), 3L)
  expect_length(baked_with(threshold = 0), 1L)
})

test_that("errors name the arguments of the step", {
  expect_error(baked_with(num_comp = -1), "`num_comp` must be")
  expect_error(baked_with(threshold = 80), "`threshold` must be")
  expect_refusal(baked_with(options = list(scaled = TRUE)), "argument", "`options` has `scaled`")
  expect_refusal(baked_with(prefix = 1), "argument", "`prefix`")
})

test_that("importance weights count only when asked, and covariates stay", {
  data <- transform(iris, w = 1)
  data$w <- recipes::importance_weights(rep(1:3, 50L))
  expect_identical(baked_with(data = data), baked_with())
  weighted <- baked_with(data = data, options = list(weight_type = "sampling"))
  expect_equal(as.matrix(weighted), pca_fit(iris[1:4], weights = rep(1:3, 50L))$x)
  adjusted <- baked_with(options = list(adjust = ~Sepal.Length))
  expect_equal(as.matrix(adjusted[-1L]), pca_fit(iris[1:4], adjust = ~Sepal.Length)$x)
  expect_identical(adjusted[1L], iris[1L])
})

test_that("tune_grid() tunes the step, and finalize_workflow() settles it", {
  for (package in c("dials", "parsnip", "rsample", "tune", "workflows")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(1L)
  folds <- rsample::vfold_cv(mtcars, 3L)
  options <- list(scale. = TRUE, screen = FALSE)
  workflow_with <- function(...) {
    recipes::recipe(mpg ~ ., mtcars) |>
      step_briskpca(recipes::all_predictors(), ..., options = options) |>
      workflows::workflow(parsnip::linear_reg())
  }
  by_count <- workflow_with(num_comp = tune::tune())
  tuned <- tune::tune_grid(by_count, folds, grid = data.frame(num_comp = c(0L, 1L, 3L)))
  errors <- tune::show_best(tuned, metric = "rmse")
  expect_setequal(errors$num_comp, c(0L, 1L, 3L))
  expect_length(unique(errors$mean), 3L)
  final <- generics::fit(tune::finalize_workflow(by_count, list(num_comp = 3L)), mtcars)
  scores <- prcomp(mtcars[-1L], scale. = TRUE)$x[, 1:3]
  expect_equal(predict(final, mtcars)$.pred, unname(fitted(lm(mtcars$mpg ~ scores))))

  by_share <- workflow_with(threshold = tune::tune())
  tuned <- tune::tune_grid(by_share, folds, grid = 3L)
  best <- tune::select_best(tuned, metric = "rmse")
  final <- generics::fit(tune::finalize_workflow(by_share, best), mtcars)
  kept <- workflows::extract_recipe(final)$steps[[1L]]$fit$cumulative
  expect_gte(kept[[length(kept)]], best$threshold)
  expect_identical(nrow(tune::collect_metrics(tuned)), 6L)
})
