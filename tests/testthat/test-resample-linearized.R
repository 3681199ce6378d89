test_that("calibration takes from the standard error what it does in the survey package", {
  skip_if_not_installed("survey")
  withr::local_seed(1L)
  rows <- data.frame(psu = 1:100, group = c("x", "y", "z"), sex = rep(1:2, each = 300L), w = 1:4)
  rows$group <- sample(rows$group)
  rows$a <- rnorm(600L, c(x = -5, y = 0, z = 5)[rows$group], 0.3)
  design <- survey::svydesign(~psu, weights = ~w, data = rows)
  groups <- data.frame(group = c("x", "y", "z"), Freq = c(400, 600, 500))
  sexes <- data.frame(sex = 1:2, Freq = c(700, 800))
  calibrated <- survey::calibrate(design, ~group, c(1500, 600, 500))
  expect_design_error(calibrated)
  expect_design_error(subset(calibrated, sex == 1))
  expect_design_error(survey::postStratify(design, ~group, groups))
  expect_design_error(survey::rake(design, list(~group, ~sex), list(groups, sexes)))
})

test_that("PPS designs have the standard errors of the survey package", {
  withr::local_seed(1L)
  skip_if_not_installed("survey")
  utils::data("election", package = "survey", envir = environment())
  sample <- function(...) survey::svydesign(~1, fpc = ~p, data = election_pps, ...)
  joint <- survey::ppsmat(election_jointprob)
  designs <- list(sample(pps = "brewer"), sample(pps = joint), sample(pps = joint, variance = "YG"))
  for (design in designs) expect_design_error(design, ~ I(Bush / votes))
})

test_that("a two-phase design has intervals, or a remedy that works", {
  skip_if_not_installed("survey")
  withr::local_seed(1L)
  rows <- data.frame(a = rnorm(600L), case = runif(600L) < 0.1)
  rows$taken <- rows$case | runif(600L) < 0.3
  phases <- function(...) {
    survey::twophase(list(~1, ~1), strata = list(NULL, ~case), subset = ~taken, data = rows, ...)
  }
  expect_design_error(phases())
  design <- phases(method = "approx")
  expect_refusal(pca_bootstrap(pca_fit(~a, design), design), "design", "svydesign")
  expect_design_error(survey::svydesign(~1, weights = weights(design), data = model.frame(design)))
})
