# Every exported function, for bench/features.R.

# What the features work on. Each is made on first use, outside the timing.
materials <- function(n, p) {
  x <- factor_data(n, p, factors = 7L, seed = 5L)
  colnames(x) <- paste0("v", seq_len(p))
  data <- x
  model <- function(fitter, ...) fitter(x, ...)
  delayedAssign("gappy", replace(x, sample(length(x), 0.08 * length(x)), NA))
  delayedAssign("scale_points", apply(x, 2L, function(v) findInterval(v, quantile(v, 1:4 / 5))))
  delayedAssign("fit", pca_fit(x, scale. = TRUE))
  delayedAssign("first", pca_fit(x, rank. = 1L)$eigenvalues[[1L]])
  delayedAssign("mean_variance", mean(apply(x, 2L, var)))
  delayedAssign("frame", as.data.frame(x))
  delayedAssign("one_row", frame[1L, ])
  delayedAssign("grouped", cbind(frame, site = sample(letters[1:5], n, TRUE), age = runif(n)))
  delayedAssign("recipe", recipes::recipe(frame, vars = names(frame), roles = rep("predictor", p)))
  delayedAssign("covariance", cov(x))
  delayedAssign("moments", pca_moments(x))
  delayedAssign("imputing", pca_fit(gappy, missing = "impute", rank. = 5L))
  delayedAssign("reference", prcomp(x, scale. = TRUE))
  delayedAssign("loadings", pca_loadings(fit, "scaled")[, 1:5])
  delayedAssign("outliers", pca_outliers(fit, x, 5L))
  delayedAssign("robust", pca_robust(x, rank. = 5L))
  delayedAssign("five", pca_fit(x, scale. = TRUE, rank. = 5L))
  delayedAssign("patient", sort(sample(n %/% 5L, n, TRUE)))
  delayedAssign("visits", cbind(grouped, patient))
  delayedAssign("answers", list2DF(lapply(as.data.frame(scale_points), ordered)))
  delayedAssign("words", list2DF(lapply(answers, function(v) month.name[v])))
  delayedAssign("mixed", pca_mixed(grouped, rank. = 5L))
  delayedAssign("adjusted", pca_fit(grouped, adjust = ~ age + site, rank. = 5L))
  delayedAssign("within", pca_fit(visits[-(p + 1L)], cluster = "patient", level = "within"))
  environment()
}

draw <- function(plot) {
  grDevices::png(tempfile(), 900L, 600L)
  on.exit(grDevices::dev.off())
  print(plot)
}

show <- function(x) {
  sink(nullfile())
  on.exit(sink())
  print(x)
  TRUE
}

# Ours, and then its peer if it has one.
features <- list(
  fit = alist(model(pca_fit), prcomp(x)),
  "fit of 5 components" = alist(model(pca_fit, rank. = 5L), irlba::prcomp_irlba(x, 5L)),
  "fit by svd" = alist(model(pca_svd), prcomp(x)),
  "fit by power" = alist(model(pca_power, rank. = 3L), irlba::prcomp_irlba(x, 3L)),
  "fit pairwise" = alist(
    pca_fit(gappy, missing = "pairwise", retx = FALSE),
    eigen(cov(gappy, use = "pairwise"), symmetric = TRUE)
  ),
  "fit with supplementary" = alist(
    pca_supplementary(pca_fit(grouped, supplementary = c("site", "age"))),
    FactoMineR::PCA(grouped, FALSE, quanti.sup = p + 2L, quali.sup = p + 1L, graph = FALSE)
  ),
  "fit of a covariance" = alist(pca_cov(covariance), eigen(covariance, symmetric = TRUE)),
  "fit in a recipe" = alist(
    recipes::prep(step_briskpca(recipe, recipes::all_predictors(), num_comp = 5L)),
    recipes::prep(recipes::step_pca(recipe, recipes::all_predictors()))
  ),
  "fit adjusted" = alist(
    pca_fit(grouped, adjust = ~ age + site),
    prcomp(residuals(lm(x ~ age + site, grouped)))
  ),
  "fit adjusted and imputed" = alist(
    pca_fit(cbind(grouped[p + 1:2], gappy), adjust = ~ age + site, missing = "impute", rank. = 5L)
  ),
  "fit within" = alist(
    pca_fit(visits[-(p + 1L)], cluster = "patient", level = "within"),
    prcomp(x - (rowsum(x, patient) / c(table(patient)))[factor(patient), ])
  ),
  "mixed fit" = alist(
    pca_mixed(grouped, rank. = 5L),
    PCAmixdata::PCAmix(grouped[-(p + 1L)], grouped[p + 1L], graph = FALSE)
  ),
  "mixed fit of factors" = alist(
    pca_mixed(answers, ordinal = "nominal", rank. = 5L),
    MASS::mca(answers, 5L)
  ),
  "mixed fit of text" = alist(pca_mixed(words, rank. = 5L)),
  "mixed fit, optimal" = alist(if (p < 100L) pca_mixed(answers, ordinal = "optimal")),
  "mixed categories" = alist(pca_categories(mixed)),
  "mixed predict" = alist(predict(mixed, grouped)),
  "predict adjusted" = alist(predict(adjusted, grouped)),
  "predict within" = alist(predict(within, visits)),
  "bootstrap adjusted" = alist(pca_bootstrap(adjusted, grouped, 100L)),
  "bootstrap within" = alist(pca_bootstrap(within, visits, 100L, k = 5L)),
  "bootstrap mixed" = alist(pca_bootstrap(mixed, grouped, 100L)),
  "random signs adjusted" = alist(pca_retain(adjusted, "parallel", data = grouped)),
  screen = alist(pca_screen(data)),
  scales = alist(pca_scales(pca_rotate(fit, 3L), data, times = 100L)),
  compare = alist(pca_compare(fit, data, grouped$site, 100L, k = 3L)),
  drift = alist(pca_drift(fit, data)),
  share = alist(pca_share(five)),
  quantiles = alist(pca_quantiles(fit)),
  update = alist(update(fit, data = data, rank. = 2L)),
  matrix = alist(pca_matrix(fit), cor(x)),
  "pairwise moments" = alist(pca_moments(gappy, missing = "pairwise"), cov(gappy, use = "pair")),
  moments = alist(pca_moments(data), cov(x)),
  merge = alist(pca_merge(moments, moments)),
  print = alist(show(fit), show(reference)),
  summary = alist(show(summary(fit)), show(summary(reference))),
  predict = alist(predict(fit, data), predict(reference, x)),
  "predict one row" = alist(predict(fit, one_row), predict(reference, one_row)),
  augment = alist(augment(fit, frame), broom::augment(reference, newdata = frame)),
  tidy = alist(tidy(fit), broom::tidy(reference)),
  glance = alist(glance(fit)),
  loadings = alist(pca_loadings(fit, "correlation")),
  cos2 = alist(pca_cos2(fit, "rows"), factoextra::get_pca_ind(reference)),
  contributions = alist(pca_contributions(fit, "rows"), factoextra::get_pca_ind(reference)),
  reconstruct = alist(pca_reconstruct(fit, data, k = 5L)),
  complete = alist(pca_complete(imputing, gappy)),
  equations = alist(pca_formula(fit)),
  sql = alist(pca_sql(fit, DBI::ANSI())),
  adequacy = alist(pca_adequacy(fit, data), psych::KMO(x)),
  "random signs" = alist(
    pca_retain(fit, "parallel", data = data),
    replicate(200L, svd(scale(apply(x, 2L, sample)), 0L, 0L)$d)
  ),
  "normal draws" = alist(pca_retain(fit, "parallel")),
  "cross-validation" = alist(pca_retain(fit, "cv", data = data)),
  bootstrap = alist(
    pca_bootstrap(fit, data, 100L, k = 5L),
    boot::boot(x, function(x, i) c(prcomp(x[i, ], FALSE, TRUE, TRUE, rank. = 5L)$rotation), 100L)
  ),
  varimax = alist(pca_rotate(loadings), varimax(loadings)),
  oblimin = alist(
    pca_rotate(loadings, method = "oblimin"),
    GPArotation::oblimin(loadings, normalize = TRUE)
  ),
  outliers = alist(pca_outliers(fit, data, 5L)),
  table = alist(format(pca_table(fit, 5L))),
  spearman = alist(
    pca_fit(x, correlation = "spearman", rank. = 5L),
    eigen(cor(x, method = "spearman"), symmetric = TRUE)
  ),
  polychoric = alist(if (p < 100L) pca_fit(scale_points, correlation = "polychoric")),
  imputation = alist(pca_fit(gappy, missing = "impute", rank. = 5L)),
  probabilistic = alist(pca_probabilistic(gappy, 5L), pcaMethods::pca(gappy, "ppca", nPcs = 5L)),
  robust = alist(model(pca_robust, rank. = 5L), rrcov::PcaHubert(x, k = 5L)),
  "sparse by count" = alist(
    model(pca_sparse, nonzero = c(5L, 5L, 5L)),
    elasticnet::spca(x, 3L, c(5L, 5L, 5L), sparse = "varnum")
  ),
  # The same criterion; bench/models.R has the units.
  "sparse by penalty" = alist(
    model(pca_sparse, penalty = 2e-3 * first, rank. = 3L, ridge = 1e-4 * first / mean_variance),
    sparsepca::spca(x, 3L, alpha = 1e-3, verbose = FALSE)
  ),
  kernel = alist(if (n < 2e4) model(pca_kernel)),
  landmarks = alist(model(pca_kernel, landmarks = 200L)),
  "scree plot" = alist(draw(pca_plot_scree(fit)), draw(factoextra::fviz_eig(reference))),
  "score plot" = alist(
    draw(pca_plot_scores(fit)),
    draw(factoextra::fviz_pca_ind(reference, geom = "point"))
  ),
  biplot = alist(
    draw(pca_plot_biplot(fit)),
    draw(factoextra::fviz_pca_biplot(reference, label = "var", repel = p < 100L))
  ),
  "circle plot" = alist(
    draw(pca_plot_circle(fit)),
    draw(factoextra::fviz_pca_var(reference, repel = p < 100L))
  ),
  "contribution plot" = alist(
    draw(pca_plot_contributions(fit, 1L)),
    draw(factoextra::fviz_contrib(reference, "var", top = 30L))
  ),
  "loading plot" = alist(draw(pca_plot_loadings(fit))),
  "error plot" = alist(draw(pca_plot_error(fit))),
  "outlier plot" = alist(draw(autoplot(outliers))),
  "outlier map" = alist(draw(pca_plot_outlier_map(robust))),
  report = alist(pca_report(fit, data, tempfile(fileext = ".html"), k = 5L)),
  "report in Word" = alist(pca_report(fit, data, tempfile(fileext = ".docx"), k = 5L))
)
