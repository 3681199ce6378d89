# Saves one object of every kind in the format of the installed package, with what it gave then.
# Run it from the package root after raising the format version. It never replaces a fixture.

library(briskpca)
set.seed(1)

rows <- data.frame(
  mpg = mtcars$mpg, wt = mtcars$wt, hp = mtcars$hp,
  gear = ordered(mtcars$gear, labels = c("three", "four", "five")),
  time = as.difftime(mtcars$qsec, units = "secs"),
  site = factor(mtcars$cyl)
)
rows$carb <- structure(replace(mtcars$carb, 5L, 99), na_values = 99, label = "Carburettors")
rows$size <- cbind(disp = mtcars$disp, drat = mtcars$drat)
numbers <- rows[c("mpg", "wt", "hp", "carb")]
squash <- function(x) log(x + 1)

plain <- pca_fit(rows, scale. = TRUE, supplementary = "site")
models <- list(
  plain = plain,
  bare = pca_fit(rows, weights = "wt", supplementary = "site", rank. = 2, retx = FALSE),
  formula = pca_fit(~ log(carb) + poly(hp, 2) + wt:mpg + as.numeric(site) + gear, rows),
  own_function = pca_fit(~ squash(hp) + I(wt - mean(wt)) + as.numeric(time), rows),
  imputed = pca_fit(numbers, scale. = TRUE, missing = "impute", rank. = 2),
  pairwise = pca_fit(numbers, scale. = TRUE, missing = "pairwise"),
  polychoric = pca_fit(rows[c("mpg", "gear", "carb")], correlation = "polychoric"),
  published = pca_cov(cov(rows[1:3]), 32, colMeans(rows[1:3])),
  merged = pca_fit(pca_merge(pca_moments(numbers[1:9, ]), pca_moments(numbers[10:32, ]))),
  rotated = pca_rotate(plain, 3, "oblimin"),
  rotated_ranks = pca_rotate(pca_fit(numbers, correlation = "spearman"), 2),
  kernel = pca_kernel(numbers, scale. = TRUE, rank. = 2),
  robust = pca_robust(numbers, scale. = TRUE, rank. = 2),
  sparse = pca_sparse(numbers, c(2, 2), scale. = TRUE, missing = "impute"),
  probabilistic = pca_probabilistic(numbers, 2, scale. = TRUE),
  mixed = pca_mixed(rows[c("mpg", "wt", "gear", "site")]),
  optimal = pca_mixed(rows[c("mpg", "wt", "gear", "site")], ordinal = "optimal", rank. = 2)
)
recipe <- step_briskpca(recipes::recipe(~ mpg + wt + hp, rows[1:3]), mpg, wt, hp, num_comp = 2)
recipe$steps[[1L]]$terms <- lapply(recipe$steps[[1L]]$terms, rlang::quo_set_env, globalenv())
step <- recipes::prep(recipe)

saved <- list(
  rows = rows,
  models = models,
  scores = lapply(models, function(model) predict(model, rows)),
  moments = pca_moments(rows[1:20, ], supplementary = "site", screen = FALSE),
  recipe = step,
  baked = as.data.frame(recipes::bake(step, rows[1:3])),
  others = list(
    summary = summary(plain),
    robust_summary = summary(models$robust),
    rotated_matrix = pca_rotate(pca_loadings(plain, "scaled")[, 1:2]),
    table = pca_table(models$rotated),
    adequacy = pca_adequacy(plain),
    retention = pca_retain(plain, "all", data = rows),
    bootstrap = pca_bootstrap(plain, rows, 50, k = 2),
    outliers = pca_outliers(plain, rows, 2),
    scales = pca_scales(pca_rotate(plain, 2), rows, times = 50),
    comparison = pca_compare(pca_fit(iris[1:4]), iris, "Species", 50, k = 2)
  )
)
save_once <- function(objects, name) {
  path <- sprintf("tests/testthat/fixtures/%s-v%d.rds", name, plain$format_version)
  if (!file.exists(path)) saveRDS(objects, path, compress = "xz")
}
save_once(saved, "objects")

panel <- ~ mpg + log(hp) + carb
summarised <- pca_moments(~ mpg + log(hp) + wt + site, rows)
adjusted <- list(
  covariates = pca_fit(panel, rows, adjust = ~ wt + site, missing = "impute"),
  within = pca_fit(panel, rows, adjust = ~wt, cluster = "site", level = "within"),
  shared = pca_share(pca_fit(pca_share(summarised), adjust = ~ wt + site))
)
pairs <- pca_moments(panel, rows, missing = "pairwise")
save_once(name = "clinical", list(
  rows = rows, models = adjusted, scores = lapply(adjusted, predict, rows), pairs = pairs,
  pairs_sdev = pca_fit(pairs)$sdev, drift = pca_drift(adjusted$shared, rows)
))
