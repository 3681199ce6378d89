# Usage: bench/run analyses PART [PATTERN], where PATTERN selects features and PART is one of
#   bfi     polychoric correlations, parallel analysis and the bootstrap, against the usual tools
#   sizes   every feature at a small, a usual and a tenfold size, and on wide data
#   memory  their peak memory; set MALLOC_MMAP_THRESHOLD_=65536, or freed memory hides it
#   peers   the same beside its peer, at the usual size and on wide data
#   inputs  the same through each kind of input, relative to a matrix

source("bench/common.R")
options(mc.cores = 2L)

items <- na.omit(psych::bfi[1:25])
x <- as.matrix(items)

compare <- function(workload, ours, peer, agree) {
  stopifnot(agree(ours(), peer()))
  seconds <- c(best_time(ours), best_time(peer, runs = 2L))
  data.frame(
    workload,
    briskpca = seconds[1L],
    peer = seconds[2L],
    ratio = seconds[2L] / seconds[1L]
  )
}

parallel_by_psych <- function() {
  utils::capture.output(result <- psych::fa.parallel(items, fa = "pc", n.iter = 200L, plot = FALSE))
  result$ncomp
}

bootstrap_by_boot <- function() {
  statistic <- function(x, rows) {
    with(prcomp(x[rows, ], retx = FALSE, scale. = TRUE), c(sdev^2, rotation))
  }
  boot::boot(x, statistic, 1000L, parallel = "multicore", ncpus = 2L)
}

on_bfi <- function() {
  set.seed(1L)
  list(
    compare(
      "Polychoric matrix",
      function() pca_fit(items, correlation = "polychoric"),
      function() psych::polychoric(items, correct = 0, progress = FALSE),
      function(ours, peer) max(abs(ours$details$correlations - peer$rho)) < 1e-4
    ),
    compare(
      "Parallel analysis, 200 shuffles",
      function() {
        pca_retain(pca_fit(items, scale. = TRUE), "parallel", data = items)$k
      },
      parallel_by_psych,
      `==`
    ),
    compare(
      "Bootstrap, 1000 draws",
      function() pca_bootstrap(pca_fit(items, scale. = TRUE), items),
      bootstrap_by_boot,
      function(ours, peer) {
        abs(ours$eigenvalues$std.error[1L] / sd(peer$t[, 1L]) - 1) < 0.15
      }
    )
  )
}

# What the features work on. Each is made on first use, outside the timing.
materials <- function(n, p) {
  x <- factor_data(n, p, factors = 7L, seed = 5L)
  colnames(x) <- paste0("v", seq_len(p))
  data <- x
  model <- function(fitter, ...) fitter(x, ...)
  delayedAssign("gappy", replace(x, sample(length(x), 0.08 * length(x)), NA))
  delayedAssign("scale_points", apply(x, 2L, function(v) findInterval(v, quantile(v, 1:4 / 5))))
  delayedAssign("fit", pca_fit(x, scale. = TRUE))
  delayedAssign("reference", prcomp(x, scale. = TRUE))
  delayedAssign("loadings", pca_loadings(fit, "scaled")[, 1:5])
  delayedAssign("outliers", pca_outliers(fit, x, 5L))
  delayedAssign("robust", pca_robust(x, rank. = 5L))
  environment()
}

draw <- function(plot) {
  grDevices::png(tempfile(), 900L, 600L)
  on.exit(grDevices::dev.off())
  print(plot)
}

# Ours, and then its peer if it has one.
features <- list(
  adequacy = alist(pca_adequacy(fit, data), psych::KMO(x)),
  shuffles = alist(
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
  sparse = alist(
    model(pca_sparse, nonzero = c(5L, 5L, 5L)),
    sparsepca::spca(x, 3L, verbose = FALSE)
  ),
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
  "outlier plot" = alist(draw(autoplot(outliers))),
  "outlier map" = alist(draw(pca_plot_outlier_map(robust))),
  report = alist(pca_report(fit, data, tempfile(), k = 5L))
)

# Milliseconds, or the megabytes added at the peak; NA for what does not apply.
measure <- function(call, env, memory = FALSE) {
  job <- function() suppressWarnings(suppressMessages(eval(call, env)))
  first <- system.time(result <- tryCatch(job(), briskpca_error = function(error) NULL))[[3L]]
  if (is.null(result)) {
    return(NA_real_)
  }
  if (memory) {
    return(extra_memory(job, function(result) 0))
  }
  1000 * if (first > 1) first else best_time(job, runs = 2L)
}

by_feature <- function(chosen, row) {
  lapply(chosen, function(name) {
    data.frame(feature = name, t(row(features[[name]])))
  })
}

by_size <- function(chosen, memory = FALSE) {
  shapes <- list(
    small = materials(211L, 13L),
    usual = materials(10007L, 37L),
    tenfold = materials(100070L, 37L),
    wide = materials(83L, 2100L)
  )
  by_feature(chosen, function(calls) {
    round(vapply(shapes, measure, 0, call = calls[[1L]], memory = memory), 1L)
  })
}

by_peer <- function(chosen) {
  shapes <- list(usual = materials(10007L, 37L), wide = materials(83L, 2100L))
  by_feature(intersect(chosen, names(features)[lengths(features) > 1L]), function(calls) {
    round(
      digits = 1L,
      unlist(lapply(shapes, function(env) {
        ours <- measure(calls[[1L]], env)
        c(ours = ours, peer = if (is.na(ours)) NA else measure(calls[[2L]], env))
      }))
    )
  })
}

by_input <- function(chosen) {
  x <- materials(10007L, 37L)$x
  x[sample(length(x), 0.5 * length(x))] <- 0
  frame <- as.data.frame(x)
  weights <- runif(nrow(x), 1, 3)
  design <- survey::svydesign(~1, weights = weights, data = frame)
  gappy <- replace(x, sample(length(x), 0.002 * length(x)), NA)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  given <- function(rows, ...) {
    arguments <- list(...)
    model <- function(fitter, ...) do.call(fitter, c(arguments, list(...)))
    list2env(list(
      data = rows,
      model = model,
      fit = suppressMessages(model(pca_fit, scale. = TRUE))
    ))
  }
  inputs <- list(
    matrix = given(x, x),
    frame = given(frame, frame),
    formula = given(frame, ~., data = frame),
    weights = given(x, x, weights = weights),
    missing = given(gappy, gappy),
    sparse = given(sparse, sparse),
    design = given(design, ~., data = design)
  )
  takes_rows <- vapply(features, function(x) any(c("data", "model") %in% all.names(x[[1L]])), NA)
  by_feature(intersect(chosen, names(features)[takes_rows]), function(calls) {
    times <- vapply(inputs, measure, 0, call = calls[[1L]])
    round(c(matrix_ms = times[[1L]], times[-1L] / times[[1L]]), 1L)
  })
}

arguments <- commandArgs(trailingOnly = TRUE)
chosen <- grep(c(arguments[-1L], "")[1L], names(features), value = TRUE)
print_table(switch(
  c(arguments, "bfi")[1L],
  bfi = on_bfi(),
  sizes = by_size(chosen),
  memory = by_size(chosen, memory = TRUE),
  peers = by_peer(chosen),
  inputs = by_input(chosen)
))
