# Times what users do with a fit, beside base R or broom where they do the same.

source("bench/common.R")

frame <- as.data.frame(factor_data(1e6, 20))
grouped <- cbind(frame, site = sample(letters[1:5], 1e6, TRUE), age = runif(1e6))
wide <- as.data.frame(factor_data(200, 5000))
long_formula <- reformulate(names(wide))
covariance <- cov(factor_data(2000, 1000))
one_row <- frame[1L, ]

fit <- pca_fit(frame)
wide_fit <- pca_fit(wide)
reference <- prcomp(frame)
wide_reference <- prcomp(wide)
draw <- function(plot) ggplot2::ggsave(tempfile(fileext = ".png"), plot, width = 7, height = 5)

jobs <- list(
  "predict, one row x 1000" = alist(
    for (i in 1:1000) predict(fit, one_row), for (i in 1:1000) predict(reference, one_row)
  ),
  "predict, 1e6 x 20" = alist(predict(fit, frame), predict(reference, frame)),
  "augment, 1e6 x 20" = alist(augment(fit, frame), broom::augment(reference, newdata = frame)),
  "tidy scores, 1e6 x 20" = alist(tidy(fit)),
  "reconstruct, 1e6 x 20" = alist(pca_reconstruct(fit, k = 5)),
  "whiten, 1e6 x 20" = alist(predict(fit, whiten = TRUE)),
  "cos2 of rows, 1e6 x 20" = alist(pca_cos2(fit, "rows")),
  "fit, 1e6 x 20" = alist(pca_fit(frame)),
  "fit with 2 supplementary" = alist(pca_fit(grouped, supplementary = c("site", "age"))),
  "score plot, 1e6 rows" = alist(draw(pca_plot_scores(fit))),
  "fit, 200 x 5000 matrix" = alist(pca_fit(wide_matrix)),
  "fit, 200 x 5000 data frame" = alist(pca_fit(wide), prcomp(wide)),
  "formula of 5000 terms" = alist(pca_fit(long_formula, wide)),
  "formula with a dot" = alist(pca_fit(~., wide)),
  "print, 5000 variables" = alist(capture.output(print(wide_fit))),
  "summary, 5000 variables" = alist(capture.output(print(summary(wide_fit)))),
  "equations, 5000 x 200" = alist(pca_formula(wide_fit)),
  "loadings plot, 5000 variables" = alist(draw(pca_plot_loadings(wide_fit))),
  "pca_cov, 1000 x 1000" = alist(pca_cov(covariance), eigen(covariance, symmetric = TRUE))
)
wide_matrix <- as.matrix(wide)
milliseconds <- function(job) {
  signif(1000 * best_time(function() eval(job, globalenv()), 3L, 0.3), 3L)
}
print_table(Map(function(name, job) {
  data.frame(
    job = name,
    ms = milliseconds(job[[1L]]),
    peer_ms = if (length(job) > 1L) milliseconds(job[[2L]]) else NA
  )
}, names(jobs), jobs))
