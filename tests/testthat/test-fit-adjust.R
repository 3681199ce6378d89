clinic <- clinic_data()

test_that("an adjusted fit is prcomp() of what lm() leaves", {
  formulas <- c(covariates, ~ log(age) * sex, ~ site:age + splines::ns(age, 3), ~ age + I(2 * age))
  for (terms in formulas) {
    for (scaled in c(FALSE, TRUE)) {
      fit <- pca_fit(assays, clinic, adjust = terms, scale. = scaled)
      expect_like_prcomp(fit, prcomp(assay_residuals(clinic, terms), scale. = scaled))
      expect_within(predict(fit, clinic[5L, ]), fit$x[5L, , drop = FALSE], 1e-10)
    }
  }
  fit <- pca_fit(clinic, adjust = covariates, supplementary = c("id", "w"))
  expect_same_fit(fit, pca_fit(~ . - id - w, clinic, adjust = covariates))
  expect_equal(fit$center, colMeans(clinic[letters[1:4]]))
  expect_equal(
    fit$details$explained, 1 - apply(assay_residuals(clinic), 2L, var) / sapply(clinic[6:9], var)
  )
  expect_output(print(fit), "adjusted for `age`, `sex` and `site`")
})

test_that("weights, subsets, designs and every solver enter the regression", {
  left <- assay_residuals(clinic, weights = clinic$w)
  reference <- pca_fit(left, weights = clinic$w, rank. = 2)
  for (solver in solvers) {
    fit <- pca_fit(assays, clinic, weights = w, adjust = covariates, rank. = 2, solver = solver)
    expect_within(fit$x, reference$x, 1e-7)
  }
  older <- clinic[clinic$age > 40, ]
  expect_same_fit(
    pca_fit(assays, clinic, age > 40, adjust = covariates),
    pca_fit(assays, older, adjust = covariates)
  )
  skip_if_not_installed("survey")
  design <- survey::svydesign(~id, weights = ~w, data = clinic)
  expect_within(pca_fit(assays, design, adjust = covariates, rank. = 2)$x, reference$x, 1e-9)
})

test_that("labelled and ordered covariates are categories, and large means do no harm", {
  reference <- pca_fit(assays, clinic, adjust = covariates)
  codes <- c(north = 1, south = 2, east = 7)
  coded <- transform(clinic, sex = ordered(sex), age = age + 1e7)
  coded$site <- structure(unname(codes[clinic$site]), labels = codes, class = "haven_labelled")
  fit <- pca_fit(assays, coded, adjust = covariates)
  expect_within(fit$x, reference$x, 1e-7)
  expect_within(predict(fit, transform(clinic, age = age + 1e7)), reference$x, 1e-7)
})

test_that("a matrix, dense or sparse, takes covariates from its columns or the workspace", {
  x <- as.matrix(clinic[c("age", letters[1:4])])
  reference <- prcomp(assay_residuals(clinic, ~age))
  expect_like_prcomp(pca_fit(x, adjust = ~age), reference)
  years <- clinic$age
  expect_like_prcomp(pca_fit(x[, -1L], adjust = ~years), reference)
  skip_if_not_installed("Matrix")
  expect_like_prcomp(pca_fit(Matrix::Matrix(x, sparse = TRUE), adjust = ~age), reference)
})

test_that("each rule for missing values has its own regression", {
  data <- clinic
  data$a[data$b > quantile(data$b, 0.7)] <- NA
  data$age[1:3] <- NA
  complete <- complete.cases(data)
  expect_message(fit <- quietly(pca_fit(assays, data, adjust = covariates)), NA)
  expect_within(fit$x, oriented(prcomp(~., as.data.frame(assay_residuals(data)),
    na.action = na.exclude
  ))$x, 1e-9)
  expect_message(pca_fit(~ b + c, data, adjust = covariates), "3 rows for lack of `age`")
  expect_refusal(pca_fit(~ b + c, data, adjust = covariates, missing = "fail"), "missing", "`age`")

  singly <- sapply(letters[1:4], function(name) {
    residuals(lm(update(covariates, paste(name, "~ .")), data, na.action = na.exclude))
  })
  paired <- quietly(pca_fit(assays, data, adjust = covariates, missing = "pairwise"))
  expect_equal(paired$sdev^2, eigen(cov(singly, use = "pairwise"))$values)

  # With one incomplete column, the likelihood factors into two regressions.
  known <- data[-(1:3), ]
  step <- lm(a ~ b + c + d + age + sex + site, known)
  known$a <- ifelse(is.na(known$a), predict(step, known), known$a)
  expected <- crossprod(assay_residuals(known))
  expected[1L, 1L] <- expected[1L, 1L] + mean(residuals(step)^2) * sum(!complete[-(1:3)])
  imputed <- quietly(pca_fit(assays, data, adjust = covariates, missing = "impute"))
  expect_equal(imputed$sdev^2, eigen(expected / (nrow(known) - 1))$values, tolerance = 1e-6)
  expect_within(predict(imputed, data), imputed$x, 1e-9)
  filled <- pca_complete(imputed, data)
  expect_identical(filled[complete, ], as.matrix(data[6:9])[complete, ])
  expect_within(filled[-(1:3), "a"], pmin(known$a, imputed$scorer$domains$upper[1L]), 1e-4)
})

test_that("the model that fills wide residuals finds no components in noise", {
  site <- gl(4L, 10L)
  x <- with_gaps(random_matrix(40L, 1000L), 0.005)
  fit <- quietly(pca_fit(x, adjust = ~site, missing = "impute", rank. = 2))
  expect_length(fit$scorer$imputer$shrinkage, 1L)
})

test_that("imputations are adjusted one by one, and scored by their mean regression", {
  sets <- lapply(1:3, \(i) withr::with_seed(i, transform(clinic, age = age + rnorm(length(age)))))
  imputations <- structure(list(imputations = sets), class = "imputationList")
  fit <- pca_fit(assays, imputations, adjust = covariates)
  expect_equal(fit$sdev^2, eigen(mean_of(lapply(sets, \(set) cov(assay_residuals(set)))))$values)
  expect_within(predict(fit, imputations), fit$x, 1e-9)
  intervals <- withr::with_seed(1L, pca_bootstrap(fit, imputations, 150L, k = 1L))$eigenvalues
  expect_true(with(intervals, conf.low < estimate && estimate < conf.high))
})

test_that("every replicate repeats the regression", {
  skip_if_not_installed("survey")
  design <- survey::as.svrepdesign(survey::svydesign(~id, weights = ~w, data = clinic), "JK1")
  fit <- pca_fit(assays, design, adjust = covariates)
  first <- function(weights, data) {
    left <- assay_residuals(data, weights = weights)
    eigen(cov.wt(left, weights, method = "ML")$cov)$values[1L] * nrow(data) / (nrow(data) - 1)
  }
  expected <- survey::SE(survey::withReplicates(design, first))
  expect_equal(pca_bootstrap(fit, design, k = 1L)$eigenvalues$std.error, as.vector(expected))
})

test_that("parallel analysis allows for the degrees of freedom that covariates take", {
  withr::local_seed(1L)
  found <- replicate(40L, {
    data <- data.frame(matrix(rnorm(600L), 60L), site = rep(letters[1:20], 3L))
    fit <- pca_fit(data, adjust = ~site, scale. = TRUE)
    c(pca_retain(fit, "parallel")$k, pca_retain(fit, "parallel", data = data)$k)
  })
  expect_lte(max(rowMeans(found > 0L)), 0.15)
})

test_that("the adjustment is part of equations, SQL, updates and derived models", {
  fit <- pca_fit(assays, clinic, adjust = ~ log(age) * sex + site, scale. = TRUE)
  models <- list(
    fit, pca_flip(pca_rotate(fit, 2), 1), pca_sparse(fit, nonzero = 2),
    pca_probabilistic(assays, clinic, adjust = covariates, missing = "omit")
  )
  for (model in models) {
    expect_within(predict(model, clinic), model$x, 1e-9)
    written <- sapply(pca_formula(model, 17L), \(text) eval(str2lang(text), clinic))
    expect_within(written, model$x, 1e-9)
    expect_within(update(model, data = clinic)$x, model$x, 1e-7)
  }
  expect_within(pca_reconstruct(fit, clinic), as.matrix(clinic[6:9]), 1e-9)
  expect_refusal(pca_reconstruct(fit), "no_data")
  expect_same_fit(update(fit, data = clinic, adjust = NULL), pca_fit(assays, clinic, scale. = TRUE))
  whitened <- unname(predict(fit, whiten = TRUE)[, 1:2])
  expect_equal(pca_outliers(fit, clinic, 2L)$t2, rowSums(whitened^2))
  expect_match(report_words(fit, clinic, k = 2L), "adjusted for")
  expect_equal(
    abs(pca_kernel(assays, clinic, adjust = covariates, kernel = "linear")$x),
    abs(prcomp(assay_residuals(clinic))$x),
    ignore_attr = TRUE
  )
})

test_that("new rows need their covariates, and a site that was fitted", {
  fit <- pca_fit(assays, clinic, adjust = covariates)
  expect_refusal(predict(fit, transform(clinic, site = "west")), "unknown_level", "\"west\"")
  expect_refusal(predict(fit, clinic[names(clinic) != "sex"]), "absent_column", "`sex`")
  expect_refusal(predict(fit, transform(clinic, age = Inf)), "infinite", "`age`")
  expect_true(all(is.na(predict(fit, transform(clinic, site = NA)))))
  # Nothing is known of a site whose rows were all left out.
  data <- transform(clinic, w = w * (site != "east"))
  expect_message(fit <- pca_fit(assays, data, weights = w, adjust = covariates), "`site.east`")
  expect_identical(unname(is.na(predict(fit, clinic)[, 1L])), clinic$site == "east")
  expect_within(predict(fit, clinic), fit$x, 1e-9)
})

test_that("the two levels are what the clusters' means leave and take", {
  x <- as.matrix(clinic[6:9])
  means <- apply(x, 2L, ave, clinic$id)
  fit_at <- function(level, ...) pca_fit(assays, clinic, cluster = "id", level = level, ...)
  for (scaled in c(FALSE, TRUE)) {
    within <- fit_at("within", scale. = scaled)
    expect_like_prcomp(within, prcomp(x - means, scale. = scaled))
    expect_like_prcomp(fit_at("between", scale. = scaled), prcomp(means, scale. = scaled))
    sizes <- if (scaled) apply(x, 2L, var) else 1
    share <- sum(apply(means, 2L, var) / sizes) / sum(apply(x, 2L, var) / sizes)
    expect_equal(within$details$level_shares, c(between = share, within = 1 - share))
  }
  expect_output(print(within), "within the 60 clusters of `id`")
  one <- clinic$id == clinic$id[100L]
  expect_within(predict(within, clinic[rev(which(one)), ]), within$x[rev(which(one)), ], 1e-9)
  expect_refusal(predict(within, clinic[6:9]), "absent_column", "`id`")
  expect_refusal(pca_formula(within), "unsupported", "other rows")

  # Sex is constant within a patient, and drops out.
  both <- fit_at("within", adjust = ~ age + sex, weights = "w")
  left <- assay_residuals(clinic, ~ id + age, clinic$w)
  expect_within(both$x, pca_fit(left, weights = clinic$w)$x, 1e-8)
  expect_within(predict(both, clinic), both$x, 1e-9)
  expect_refusal(predict(both, clinic[names(clinic) != "w"]), "weights", "`w`")
  # New rows need no weight to be scored, and there may be none.
  visits <- clinic[clinic$id == clinic$id[1L], ]
  expect_equal(predict(both, transform(visits, w = 0)), predict(both, transform(visits, w = 1)))
  expect_identical(nrow(expect_silent(predict(both, clinic[0L, ]))), 0L)
  averaged <- data.frame(means, age = ave(clinic$age, clinic$id), sex = clinic$sex)
  between <- fit_at("between", adjust = ~ age + sex)
  expect_like_prcomp(between, prcomp(assay_residuals(averaged, ~ age + sex)))
  for (fit in list(both, between)) {
    expect_identical(withr::with_seed(1L, pca_retain(fit, "parallel", data = clinic))$k, 1L)
    intervals <- withr::with_seed(1L, pca_bootstrap(fit, clinic, 100L, k = 1L))$eigenvalues
    expect_true(with(intervals, conf.low < estimate && estimate < conf.high))
  }
})

test_that("only complete rows enter the means of a cluster", {
  data <- clinic
  data$b[c(2L, 9L, 40L)] <- NA
  fit <- quietly(pca_fit(assays, data, cluster = "id", level = "between"))
  reference <- pca_fit(assays, na.omit(data), cluster = "id", level = "between")
  expect_within(fit$x[!is.na(data$b), ], reference$x, 1e-9)
  expect_identical(fit$gaps$cells, c(a = 0L, b = 3L, c = 0L, d = 0L))
  expect_within(predict(fit, data), fit$x, 1e-9)
  expect_refusal(
    pca_fit(assays, data, cluster = "id", level = "within", missing = "impute"), "unsupported"
  )
})

test_that("what cannot be adjusted is refused for its reason", {
  refused <- function(cause, pattern, ...) expect_refusal(pca_fit(...), cause, pattern)
  refused("argument", "one-sided", assays, clinic, adjust = "age")
  refused("formula", "dot", assays, clinic, adjust = ~.)
  refused("formula", "random effects", assays, clinic, adjust = ~ age + (1 | site))
  refused("absent_column", "`agee`", assays, clinic, adjust = ~agee)
  refused("argument", "cluster", assays, clinic, level = "within")
  refused("explained", "`age`", ~ a + age, clinic, adjust = ~age, scale. = TRUE)
  refused("explained", "`a`", assays, clinic[c(1L, 20L, 40L), ], adjust = ~ age + w)
  refused("unsupported", "ranks", assays, clinic, adjust = ~age, correlation = "spearman")
  refused("unsupported", "centred", assays, clinic, adjust = ~age, center = FALSE)
  refused(
    "constant", "does not vary within", ~ a + I(sex == "m"), clinic,
    cluster = "id", level = "within", scale. = TRUE
  )
  coded <- transform(clinic, age = replace(round(age), 1:4, 999))
  refused("screen", "999", assays, coded, adjust = ~age)
  expect_refusal(pca_mixed(~ a + b + sex, clinic, adjust = ~age), "unsupported", "categories")
  expect_refusal(pca_robust(assays, clinic, adjust = ~age), "unsupported", "outliers")
  expect_refusal(pca_scales(pca_fit(assays, clinic, adjust = ~age), clinic, k = 1L), "unsupported")
})
