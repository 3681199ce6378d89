# Adjusted and two-level fits, and pca_drift(), against a known truth. Rates are in percent.
# Usage: bench/run calibration-clinical [RUNS]

source("bench/common.R")

runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000L)[1L])
options(briskpca.threads = 1L, cli.progress_show_after = Inf)
set.seed(1L)

items <- reformulate(paste0("X", 1:8))
pattern <- cbind(rep(c(0.8, 0), each = 4L), rep(c(0, 0.6), each = 4L))
draw <- function(n, structure) {
  noise <- matrix(rnorm(n * 8L, sd = 0.6), n)
  if (structure) noise + matrix(rnorm(n * 2L), n) %*% t(pattern) else noise
}

patients <- function(n, sites, structure = TRUE, missing = 0) {
  rows <- data.frame(age = rnorm(n), site = factor(rep_len(seq_len(sites), n)))
  x <- draw(n, structure) + outer(rows$age, 1:8 / 8) + outer(as.integer(rows$site), sin(1:8))
  # Whether the other values are missing depends on the first.
  x[, -1L][runif(n * 7L) < 2 * missing * pnorm(x[, 1L] - ave(x[, 1L], rows$site))] <- NA
  data.frame(x, rows)
}

visits <- function(n, structure = TRUE) {
  id <- rep(seq_len(n), sample(2:6, n, TRUE))
  data.frame(draw(n, structure)[id, ] + draw(length(id), structure), id = id)
}

study <- function(rows, n, ...) {
  analyse <- function(data) pca_fit(items, data, scale. = TRUE, ...)
  truth <- suppressMessages(analyse(rows(1e5)))
  holds <- function(part, value) part$conf.low <= value & value <= part$conf.high
  one_run <- function() {
    data <- rows(n)
    fit <- analyse(data)
    intervals <- pca_bootstrap(fit, data, 200L, k = 2L)
    noise <- rows(n, structure = FALSE)
    new <- pca_outliers(fit, rows(100L), k = 2L, new = TRUE)
    c(
      `first eigenvalue` = holds(intervals$eigenvalues, unname(truth$eigenvalues[1:2]))[1L],
      cumulative = holds(intervals$cumulative, unname(truth$cumulative[1:2]))[2L],
      `structure in noise` = pca_retain(analyse(noise), "parallel", data = noise)$k > 0L,
      `new rows past T2` = mean(new$t2 > new$t2_limit, na.rm = TRUE),
      `past Q` = mean(new$q > new$q_limit, na.rm = TRUE)
    )
  }
  count <- if ("missing" %in% ...names()) runs %/% 10L else runs
  rates <- replicate(count, suppressWarnings(suppressMessages(one_run())))
  data.frame(runs = count, as.list(round(100 * rowMeans(rates), 1L)), check.names = FALSE)
}

at_sites <- function(sites, ...) function(n, structure = TRUE) patients(n, sites, structure, ...)
cases <- list(
  "Age and 3 sites, n = 200" = study(at_sites(3L), 200L, adjust = ~ age + site),
  "Age and 12 sites, n = 80" = study(at_sites(12L), 80L, adjust = ~ age + site),
  "Age and 3 sites, n = 200, 20% missing" =
    study(at_sites(3L, 0.2), 200L, adjust = ~ age + site, missing = "impute"),
  "Within 60 patients" = study(visits, 60L, cluster = "id", level = "within"),
  "Between 60 patients" = study(visits, 60L, cluster = "id", level = "between")
)
print_table(Map(function(name, rates) cbind(case = name, rates), names(cases), cases))

trial <- survival::pbc[1:312, ]
panel <- ~ bili + chol + albumin + copper + alk.phos + ast + trig + platelet + protime
print_table(lapply(c(156L, 50L), function(size) {
  rates <- replicate(runs, {
    new <- sample(312L, size)
    fit <- suppressMessages(pca_fit(panel, trial[-new, ], scale. = TRUE, retx = FALSE))
    halved <- pca_drift(fit, transform(trial[new, ], copper = copper / 2))$variables
    c(any(pca_drift(fit, trial[new, ])$variables$flag), halved$flag[4L], !is.na(halved$factor[4L]))
  })
  rates <- round(100 * rowMeans(rates), 1L)
  data.frame(
    `new pbc patients` = size, runs = runs, `any flag` = rates[1L],
    `halved copper flagged` = rates[2L], `as a unit` = rates[3L], check.names = FALSE
  )
}))
