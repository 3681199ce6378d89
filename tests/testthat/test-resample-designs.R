test_that("a clustered design has the standard error of its replicates", {
  withr::local_seed(1L)
  schools <- package_data("api", "survey")$apiclus2
  design <- survey::svydesign(~dnum, weights = ~pw, fpc = ~fpc1, data = schools)
  expect_design_error(design, ~api00)
  expect_design_error(subset(design, ell > 5), ~api00)
})

test_that("strata are resampled as the survey package does it", {
  withr::local_seed(1L)
  schools <- package_data("api", "survey")$apistrat
  stratified <- function(rows) survey::svydesign(~1, strata = ~stype, weights = ~pw, data = rows)
  expect_design_error(stratified(schools), ~ell)
  districts <- survey::svydesign(~dnum, strata = ~stype, weights = ~pw, data = schools, nest = TRUE)
  expect_design_error(districts, ~ell)
  # With strata far apart, drawing across them would multiply the error.
  many <- transform(schools[sample(200, 900, TRUE), ], ell = ell + 200 * as.integer(stype))
  expect_design_error(stratified(many), ~ell)
})

test_that("later stages count where the first leaves little or nothing to chance", {
  skip_if_not_installed("survey")
  withr::local_seed(1L)
  rows <- data.frame(school = rep(1:60, each = 12L), id = 1:720, a = rnorm(720), N2 = 100)
  for (schools in c(64, 60)) {
    rows$N1 <- schools
    expect_design_error(survey::svydesign(~ school + id, fpc = ~ N1 + N2, data = rows))
  }
  # Ten schools are certain, each in a stratum of its own.
  rows$stratum <- pmin(rows$school, 11L)
  rows$N1 <- ifelse(rows$stratum < 11L, 1, 80)
  design <- survey::svydesign(~ school + id, strata = ~stratum, fpc = ~ N1 + N2, data = rows)
  expect_design_error(design)
  expect_output(print(pca_bootstrap(pca_fit(~a, design), design, 50L)), "95% intervals")
})

test_that("a census has no sampling error", {
  skip_if_not_installed("survey")
  design <- survey::svydesign(~1, fpc = rep(50, 50), data = USArrests)
  found <- pca_bootstrap(pca_fit(~ Murder + Rape, design), design, 50L)$eigenvalues
  expect_equal(found$conf.low, found$estimate)
})

test_that("replicates that empty a domain are dropped and counted", {
  withr::local_seed(1L)
  skip_if_not_installed("survey")
  rows <- data.frame(psu = rep(1:20, each = 10L), a = rnorm(200))
  whole <- survey::svydesign(~psu, weights = rep(1, 200), data = rows)
  domain <- subset(survey::as.svrepdesign(whole, "bootstrap", replicates = 100), psu < 3)
  expect_warning(
    found <- pca_bootstrap(pca_fit(~a, domain), domain),
    class = "briskpca_warning_failed_draws"
  )
  expected <- suppressWarnings(survey::svyvar(~a, domain))
  expect_equal(found$eigenvalues$std.error, as.vector(survey::SE(expected)))
  expect_identical(found$settings$times, sum(colSums(weights(domain, "analysis")) > 0))
  expect_output(print(found), "Rough intervals")
})

test_that("the jackknife's bias is Quenouille's", {
  skip_if_not_installed("survey")
  design <- survey::as.svrepdesign(survey::svydesign(~1, weights = rep(1, 50), data = USArrests))
  first <- function(rows) eigen(cor(rows))$values[1L]
  left_out <- sapply(1:50, function(i) first(USArrests[-i, ]))
  found <- pca_bootstrap(pca_fit(~., design, scale. = TRUE), design)$eigenvalues
  expect_equal(found$bias[1L], 49 * (mean(left_out) - first(USArrests)))
})

test_that("many clusters are resampled with the design's corrections", {
  skip_if_not_installed("survey")
  set.seed(4)
  data <- data.frame(stratum = rep(c("all", "some", "lone"), c(100, 999, 1)))
  data$size <- c(all = 100, some = 2000, lone = 50)[data$stratum]
  common <- replace(rnorm(1100, sd = ifelse(data$stratum == "all", 10, 1)), 1100, 2)
  data[c("a", "b")] <- common + rnorm(2200, sd = 0.3)
  design <- survey::svydesign(~1, strata = ~stratum, fpc = ~size, data = data)
  fit <- pca_fit(~ a + b, design)
  squares <- update(design, square = fit$x[, 1L]^2)
  for (rule in c("adjust", "certainty", "average")) {
    withr::local_options(survey.lonely.psu = rule)
    expected <- as.vector(survey::SE(survey::svymean(~square, squares)))
    expect_equal(pca_bootstrap(fit, design, k = 1)$eigenvalues$std.error, expected, tolerance = 0.1)
  }
  withr::local_options(survey.lonely.psu = "fail")
  expect_refusal(pca_bootstrap(fit, design), "design", "lone")
})
