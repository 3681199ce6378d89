# The cases of the calibration benchmark. A case is a function that prepares a run, and a run is a
# function that returns named proportions.

fit_items <- function(data, ...) {
  if (is.matrix(data)) {
    return(pca_fit(data, ...))
  }
  columns <- colnames(if (inherits(data, "imputationList")) data$imputations[[1L]] else data)
  pca_fit(reformulate(grep("^v", columns, value = TRUE)), data, ...)
}

# Whether the intervals hold the values of the model `truth`.
covers <- function(intervals, fit, truth) {
  holds <- function(part, value) part$conf.low <= value & value <= part$conf.high
  k <- nrow(intervals$stability)
  cosines <- crossprod(fit$loadings[, seq_len(k)], truth$loadings[, seq_len(k)])
  match <- max.col(abs(cosines), "first")
  rank <- if (inherits(fit, "briskpca_rotated")) match else seq_len(k)
  loadings <- sweep(truth$loadings[, match], 2L, sign(cosines[cbind(seq_len(k), match)]), `*`)
  stable <- !intervals$stability$unstable
  held <- matrix(holds(intervals$loadings, c(loadings)), ncol = k)
  c(
    `first eigenvalue` = holds(intervals$eigenvalues, unname(truth$eigenvalues[rank]))[1L],
    shares = mean(holds(intervals$contributions, truth$contribution[rank])),
    cumulative = holds(intervals$cumulative, truth$cumulative[[k]])[k],
    `first loadings` = mean(held[, 1L]),
    `stable loadings` = mean(held[, stable]),
    `called rough` = !is.null(intervals$settings$caveat),
    `loadings called rough` = !is.null(intervals$settings$loadings_caveat)
  )
}

# `sample` is a number of rows or a function that draws them. `...` are arguments of every fit, and
# `own` those of the sample's alone.
coverage <- function(population, sample, k, ..., own = list(), rotation = NULL, scale. = TRUE) {
  function() {
    analyse <- function(data, own = list()) {
      fit <- do.call(fit_items, c(list(data, rank. = k, scale. = scale., ...), own))
      if (is.null(rotation)) fit else pca_rotate(fit, method = rotation)
    }
    truth <- analyse(population(4e5))
    function() {
      data <- if (is.function(sample)) sample(population) else population(sample)
      fit <- analyse(data, own)
      covers(pca_bootstrap(fit, data, times = 200L), fit, truth)
    }
  }
}

imputed_coverage <- function(share, n = 300L, gaps = with_missing, population = ten_items, k = 3L) {
  coverage(population, \(rows) gaps(rows(n), share), k, own = list(missing = "impute"))
}

cluster_coverage <- function(sizes, icc, ...) {
  coverage(ten_items, \(rows) clustered_rows(rows, sizes, icc), 3L, own = list(cluster = "id"), ...)
}

design_coverage <- function(convert, strata = 15L, units = 2L) {
  coverage(ten_items, k = 3L, function(population) {
    rows <- clustered_rows(population, rep(15L, strata * units), 0.1)
    rows$w <- exp(rnorm(nrow(rows), sd = 0.4))
    rows$age <- rnorm(nrow(rows))
    convert(survey::svydesign(~id, strata = ~ I(id %% strata), weights = ~w, data = rows))
  })
}

# Each run has a finite population of its own: 24 schools of 100 pupils.
two_stage_coverage <- function(schools, pupils = 15L) {
  function() {
    function() {
      all <- clustered_rows(ten_items, rep(100L, 24L), 0.1)
      taken <- outer(sample(100L, pupils), 100L * (sample(24L, schools) - 1L), `+`)
      rows <- data.frame(all, pupil = seq_len(2400L), N1 = 24, N2 = 100)[c(taken), ]
      design <- survey::svydesign(~ id + pupil, fpc = ~ N1 + N2, data = rows)
      fit <- fit_items(design, rank. = 3L, scale. = TRUE)
      covers(pca_bootstrap(fit, design, 200L), fit, fit_items(all, rank. = 3L, scale. = TRUE))
    }
  }
}

replicates_of <- function(...) function(design) survey::as.svrepdesign(design, ...)

interval_cases <- list(
  "10 items, n = 30" = coverage(ten_items, 30L, 3L),
  "10 items, n = 30, covariances" = coverage(ten_items, 30L, 3L, scale. = FALSE),
  "10 items, n = 300" = coverage(ten_items, 300L, 3L),
  "25 items, n = 1000" = coverage(questionnaire, 1000L, 5L),
  "25 items, n = 250" = coverage(questionnaire, 250L, 5L),
  "25 items, n = 100" = coverage(questionnaire, 100L, 5L),
  "25 items, n = 250, varimax" = coverage(questionnaire, 250L, 5L, rotation = "varimax"),
  "25 items of equal factors, n = 100" = coverage(equal_factors, 100L, 5L),
  "Two stages, 20 of 24 schools" = two_stage_coverage(20L),
  "30 clusters of 20" = cluster_coverage(rep(20L, 30L), 0.2),
  "Jackknife, 15 strata of 2" = design_coverage(replicates_of("JKn")),
  "Imputed, 10% missing" = imputed_coverage(0.1),
  "Imputed, 20% missing" = imputed_coverage(0.2),
  "Imputed, 30% missing" = imputed_coverage(0.3),
  "* Imputed, 20% missing by another item" = imputed_coverage(0.2, 200L, with_dependent_missing),
  "* Five imputations, 20% missing" = coverage(ten_items, \(rows) imputations(rows(200L), 0.2), 3L),
  "15 items, n = 60" = coverage(two_factors, 60L, 2L),
  "* 15 items, n = 150, oblimin" = coverage(two_factors, 150L, 2L, rotation = "oblimin"),
  "* 10 items, n = 100, promax" = coverage(ten_items, 100L, 3L, rotation = "promax"),
  "* Skewed answers, n = 200" = coverage(likert(two_factors), 200L, 2L),
  "* Skewed answers, Spearman" = coverage(likert(ten_items), 150L, 3L, correlation = "spearman"),
  "Binary items, n = 300" = coverage(binary(ten_items, 0.1), 300L, 3L),
  "Lognormal, n = 100" = coverage(lognormal(ten_items), 100L, 3L),
  "Lognormal, n = 100, covariances" = coverage(lognormal(ten_items), 100L, 3L, scale. = FALSE),
  "Informative weights, n = 300" =
    coverage(ten_items, \(rows) informative_rows(rows, 300L), 3L, own = list(weights = "w")),
  "* 40 unequal clusters" = cluster_coverage(unequal_sizes(40L, 10), 0.2),
  "* 12 clusters of 25" = cluster_coverage(rep(25L, 12L), 0.1),
  "* Two stages, every school" = two_stage_coverage(24L),
  "* Fay's replicates, 15 strata of 2" = design_coverage(replicates_of("Fay", fay.rho = 0.5)),
  "* Calibrated design" = design_coverage(\(d) survey::calibrate(d, ~age, c(500, 0)), 10L, 4L),
  "* Binary items of 20%, 15 items, n = 200" = coverage(binary(two_factors, 0.2), 200L, 2L),
  "Informative weights, 15 items, n = 150" =
    coverage(two_factors, \(rows) informative_rows(rows, 150L), 2L, own = list(weights = "w")),
  "* 15 items, n = 40" = coverage(two_factors, 40L, 2L),
  "* Skewed, 30% missing by another item" =
    imputed_coverage(0.3, 500L, with_dependent_missing, likert(ten_items)),
  "* 25 items, n = 30" = coverage(questionnaire, 30L, 5L),
  "* 5 clusters of 60" = cluster_coverage(rep(60L, 5L), 0.2)
)

# How often parallel analysis keeps a component of data that have none.
false_structure <- function(draw, ..., given = TRUE, scale. = TRUE) {
  function() {
    function() {
      data <- draw()
      fit <- fit_items(data, scale. = scale., ...)
      c(`structure found` = pca_retain(fit, "parallel", data = if (given) data)$k > 0L)
    }
  }
}

cluster_noise <- function(sizes, icc, change = identity, ...) {
  false_structure(cluster = "id", ..., function() {
    rows <- clustered_rows(noise(10L), sizes, icc)
    data.frame(change(as.matrix(rows[1:10])), id = rows$id)
  })
}

weighted_noise <- function(n, p = 10L, ...) {
  false_structure(\() informative_rows(noise(p), n), weights = "w", ...)
}

answers <- function(x) likert(\(n) x)(nrow(x))
thirty <- rep(20L, 30L)

parallel_cases <- list(
  "Independent rows" = false_structure(\() noise(10L)(300L)),
  "Independent rows, without data" = false_structure(\() noise(10L)(300L), given = FALSE),
  "30 clusters of 20, ICC 0.1" = cluster_noise(thirty, 0.1),
  "30 clusters of 20, ICC 0.2" = cluster_noise(thirty, 0.2),
  "Informative weights" = weighted_noise(300L),
  "Informative weights, without data" = weighted_noise(300L, given = FALSE),
  "Informative weights, n = 80, 20 items" = weighted_noise(80L, 20L),
  "25 unequal clusters, ICC 0.3" = cluster_noise(unequal_sizes(25L, 12), 0.3),
  "8 clusters of 30, ICC 0.5" = cluster_noise(rep(30L, 8L), 0.5),
  "* 100 patients with 3 visits, ICC 0.7" = cluster_noise(rep(3L, 100L), 0.7),
  "* 50 unequal clusters, ICC 0.15" = cluster_noise(unequal_sizes(50L, 8), 0.15),
  "* 20 rows, 10 items" = false_structure(\() noise(10L)(20L)),
  "* 30 rows, 300 columns" = false_structure(\() noise(300L)(30L)),
  "* Lognormal, covariances" = false_structure(\() lognormal(noise(10L), 1)(200L), scale. = FALSE),
  "* Binary items" = false_structure(\() binary(noise(15L), 0.1)(200L)),
  "Spearman, clustered" = cluster_noise(thirty, 0.2, answers, correlation = "spearman"),
  "* Polychoric" = false_structure(\() likert(noise(10L))(200L), correlation = "polychoric"),
  "Polychoric, clustered" = cluster_noise(thirty, 0.2, answers, correlation = "polychoric"),
  "* Polychoric, binary items" =
    false_structure(\() binary(noise(10L), 0.1)(400L), correlation = "polychoric"),
  "* Pairwise, 20% missing, clustered" =
    cluster_noise(thirty, 0.2, \(x) with_missing(x, 0.2), missing = "pairwise"),
  "* Five imputations, 20% missing" = false_structure(\() imputations(noise(8L)(150L), 0.2)),
  "* Imputed, 20% missing by another item" =
    false_structure(\() with_dependent_missing(noise(8L)(150L), 0.2), missing = "impute")
)

# How many clean rows pass each limit. `change` is applied to the rows that are fitted, of which
# the complete ones are counted. One further new row has a value 8 SDs out.
false_outliers <- function(population, n, k, ..., change = identity) {
  function() {
    function() {
      rows <- change(population(n))
      fit <- fit_items(rows, scale. = TRUE, ...)
      fresh <- population(101L)
      fresh[101L, 1L] <- fit$center[1L] + 8 * fit$scale[1L]
      own <- pca_outliers(fit, rows, k)[complete.cases(rows), ]
      new <- pca_outliers(fit, fresh, k, new = TRUE)
      passed <- function(found) with(found, c(mean(t2 > t2_limit), mean(q > q_limit)))
      printed <- utils::capture.output(print(new[0L, ]))
      clean <- new[-101L, ]
      extreme <- function(found) mean(found$extreme > found$extreme_limit)
      c(
        setNames(passed(own), c("T2, fitted", "Q, fitted")),
        setNames(passed(clean), c("T2, new", "Q, new")),
        `value, fitted` = extreme(own), `value, new` = extreme(clean),
        `8 SDs found` = new$outlier[101L],
        `missed in silence` = !new$outlier[101L] && !any(grepl("unnoticed", printed)),
        `called rough` = !startsWith(printed[1L], "99%")
      )
    }
  }
}

add_weights <- function(x) data.frame(x, w = exp(rnorm(nrow(x))))

outlier_cases <- list(
  "10 items, n = 300" = false_outliers(ten_items, 300L, 3L),
  "10 items, n = 30" = false_outliers(ten_items, 30L, 3L),
  "120 x 8,000 noise, default k" = false_outliers(noise(8000L), 120L, NULL),
  "Binary items, n = 500" = false_outliers(binary(ten_items, 0.1), 500L, 3L),
  "Weighted, n = 100" = false_outliers(ten_items, 100L, 3L, weights = "w", change = add_weights),
  "Imputed, 30% missing" =
    false_outliers(ten_items, 500L, 3L, missing = "impute", change = \(x) with_missing(x, 0.3)),
  "Binary items, n = 100" = false_outliers(binary(two_factors, 0.1), 100L, 2L),
  "Binary items of 3%, default k" = false_outliers(binary(questionnaire, 0.03), 1000L, NULL),
  "* Binary items, no scores" = false_outliers(binary(ten_items, 0.1), 500L, 3L, retx = FALSE),
  "* Binary items of 20%, n = 150" = false_outliers(binary(questionnaire, 0.2), 150L, 5L),
  "* 80 x 200, three factors" = false_outliers(wide_factors(200L), 80L, 3L),
  "* Skewed answers, n = 200" = false_outliers(likert(questionnaire), 200L, 5L),
  "* Lognormal, n = 300" = false_outliers(lognormal(ten_items), 300L, 3L),
  "50 x 500, three factors" = false_outliers(wide_factors(500L), 50L, 3L),
  "50 x 500, default k" = false_outliers(wide_factors(500L), 50L, NULL),
  "50 x 500, a fit of three components" =
    false_outliers(wide_factors(500L), 50L, NULL, rank. = 3L),
  "50 x 500, binary items" = false_outliers(binary(wide_factors(500L), 0.3), 50L, 3L),
  "80 x 200, lognormal, default k" = false_outliers(lognormal(noise(200L)), 80L, NULL),
  "80 x 200, lognormal, a fit of three components" =
    false_outliers(lognormal(noise(200L)), 80L, NULL, rank. = 3L),
  "25 items, n = 250, default k" = false_outliers(questionnaire, 250L, NULL),
  "25 items, n = 250, a fit that reaches 80%" =
    false_outliers(questionnaire, 250L, NULL, cutoff = 0.8),
  "Binary items, a fit of three components" =
    false_outliers(binary(ten_items, 0.1), 200L, NULL, rank. = 3L),
  "Binary items of 3%, a fit of five components" =
    false_outliers(binary(questionnaire, 0.03), 500L, NULL, rank. = 5L),
  "* 50 noise columns, n = 1500, default k" = false_outliers(noise(50L), 1500L, NULL),
  "* 30 x 2,000, default k" = false_outliers(wide_factors(2000L), 30L, NULL),
  "200 x 150, default k" = false_outliers(wide_factors(150L), 200L, NULL),
  "* 100 x 300, skewed answers, default k" = false_outliers(likert(wide_factors(300L)), 100L, NULL),
  "* 40 x 60, default k" = false_outliers(wide_factors(60L), 40L, NULL),
  "* Binary items of 5%, n = 400" = false_outliers(binary(two_factors, 0.05), 400L, NULL),
  "* Weighted, 80 x 200, five components" =
    false_outliers(wide_factors(200L), 80L, 5L, weights = "w", change = add_weights),
  "* Weighted, n = 60, 25 items" =
    false_outliers(questionnaire, 60L, 5L, weights = "w", change = add_weights)
)

robust_flags <- function(population, n, ...) {
  function() {
    function() {
      fit <- pca_robust(population(n), ...)
      new <- predict(fit, population(50L), type = "distances")
      c(`new rows` = mean(new$outlier), `fitted rows` = mean(fit$distances$outlier))
    }
  }
}

robust_cases <- list(
  "40 x 100, three factors" = robust_flags(wide_factors(100L), 40L, rank. = 3L),
  "40 x 100 noise" = robust_flags(noise(100L), 40L),
  "120 x 8,000 noise" = robust_flags(noise(8000L), 120L),
  "10 items, n = 50" = robust_flags(ten_items, 50L, rank. = 3L),
  "* 10 items, n = 20" = robust_flags(ten_items, 20L, rank. = 2L),
  "* 10 items, n = 500" = robust_flags(ten_items, 500L, rank. = 3L),
  "* 25 items, n = 100, default rank" = robust_flags(questionnaire, 100L),
  "* 60 x 1,000, scaled" = robust_flags(wide_factors(1000L), 60L, rank. = 3L, scale. = TRUE)
)

cases <- list(
  intervals = interval_cases, parallel = parallel_cases, outliers = outlier_cases,
  robust = robust_cases
)
