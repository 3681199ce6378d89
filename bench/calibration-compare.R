# The error rate, power and coverage of pca_compare(), and the coverage of alpha's interval.
# Usage: bench/run calibration-compare [RUNS [PATTERN]], where PATTERN selects cases by name.

source("bench/common.R")
arguments <- commandArgs(TRUE)
runs <- as.integer(c(arguments, 1000L)[1L])
pattern <- c(arguments[-1L], "")[1L]
times <- 200L

# Ten items of two traits. The `moved` items belong to the other trait.
pattern_of <- function(moved = NULL, loading = 0.7) {
  home <- rep(1:2, each = 5L)
  home[moved] <- 3L - home[moved]
  loading * outer(home, 1:2, `==`)
}

population <- function(...) `diag<-`(tcrossprod(pattern_of(...)), 1)

draw <- function(n, ...) matrix(rnorm(10L * n), n) %*% chol(population(...))

# Every item has this correlation between the rows of a cluster.
clustered <- function(ids, share = 0.2) {
  sqrt(share) * draw(max(ids))[ids, ] + sqrt(1 - share) * draw(length(ids))
}

stack_groups <- function(..., others = list()) {
  parts <- list(...)
  group <- rep(letters[seq_along(parts)], vapply(parts, nrow, 1L))
  do.call(data.frame, c(list(do.call(rbind, parts), group = group), others))
}

items <- reformulate(paste0("X", 1:10))

# `method = NULL` leaves the components unrotated.
case <- function(make, ..., method = "varimax", k = 2L, truth = 1) {
  list(make = make, options = list(...), method = method, k = k, truth = truth)
}

# The congruences in the population, by plain algebra.
true_congruence <- function(a, b) {
  loadings <- function(r) with(eigen(r), vectors[, 1:2] %*% diag(sqrt(values[1:2])))
  pooled <- unclass(varimax(loadings((a + b) / 2), eps = 1e-12)$loadings)
  turned <- loadings(a) %*% with(svd(crossprod(loadings(a), pooled)), u %*% t(v))
  mean(colSums(turned * pooled) / sqrt(colSums(turned^2) * colSums(pooled^2)))
}

shifted <- function(x) t(t(x) * seq(0.5, 3, length.out = 10L) + 1:10)
heavy <- function(n) draw(n) / sqrt(rchisq(n, 6) / 6)
answers <- function(x) matrix(findInterval(x, c(-1, 0, 1)), nrow(x))
schools <- function() {
  ids <- c(rep(1:15, each = 30L), 15L + rep(1:40, each = 5L))
  x <- clustered(ids)
  stack_groups(x[1:450, ], x[-(1:450), ], others = list(id = ids, w = rlnorm(650L, sdlog = 0.5)))
}

cases <- list(
  "300 and 300" = case(\() stack_groups(draw(300), draw(300))),
  "30 and 30" = case(\() stack_groups(draw(30), draw(30))),
  "100 and 500, other means and SDs" = case(\() stack_groups(shifted(draw(100)), draw(500))),
  "The same, covariances, unrotated" = case(
    \() stack_groups(shifted(draw(100)), draw(500)),
    scale. = FALSE, method = NULL, truth = NA
  ),
  "Heavy tails in the group of 100" = case(\() stack_groups(heavy(100), draw(500))),
  "Four groups, promax" = case(
    \() stack_groups(draw(60), draw(100), draw(150), draw(300)),
    method = "promax"
  ),
  "One component too many" = case(\() stack_groups(draw(300), draw(300)), k = 3L, truth = NA),
  "15 clusters of 30, 40 of 5" = case(schools, cluster = "id"),
  "5 clusters of 20 in each" = case(function() {
    ids <- rep(1:5, each = 20L)
    stack_groups(clustered(ids), clustered(ids), others = list(id = c(ids, ids + 5L)))
  }, cluster = "id"),
  "The same 200 people twice, 50 lost" = case(function() {
    x <- clustered(c(1:200, 1:150), 0.6)
    stack_groups(x[1:200, ], x[-(1:200), ], others = list(id = c(1:200, 1:150)))
  }, cluster = "id"),
  "Weighted cluster design" = case(\() survey::svydesign(~id, weights = ~w, data = schools())),
  "Its jackknife" = case(
    \() survey::as.svrepdesign(survey::svydesign(~id, weights = ~w, data = schools()))
  ),
  "Pairwise, 30% missing in one" = case(function() {
    stack_groups(replace(draw(200), sample(2000L, 600L), NA), draw(300))
  }, missing = "pairwise"),
  "Polychoric, other means" = case(
    \() stack_groups(answers(draw(200) + 0.7), answers(draw(300))),
    correlation = "polychoric"
  ),
  "Differ: two items move, 300 and 300" = case(
    \() stack_groups(draw(300), draw(300, moved = c(1L, 6L))),
    truth = true_congruence(population(), population(c(1L, 6L)))
  ),
  "Differ: the same, 50 and 50" = case(
    \() stack_groups(draw(50), draw(50, moved = c(1L, 6L))),
    truth = true_congruence(population(), population(c(1L, 6L)))
  ),
  "Differ: one loading 0.4, not 0.7" = case(
    \() stack_groups(draw(300), draw(300, loading = c(0.4, rep(0.7, 9L)))),
    truth = NA
  )
)

compare_once <- function(case) {
  data <- case$make()
  options <- utils::modifyList(list(scale. = TRUE, rank. = case$k), case$options)
  fit <- suppressMessages(do.call(pca_fit, c(list(items, data), options)))
  if (!is.null(case$method)) fit <- pca_rotate(fit, method = case$method)
  found <- suppressWarnings(pca_compare(fit, data, "group", times))
  c(
    found$test$p.value <= 0.05,
    with(found$congruence, mean(conf.low <= case$truth & case$truth <= conf.high)),
    setequal(found$items$variable[1:2], c("X1", "X6"))
  )
}

# The usual alternative, for contrast: standardise within the groups, and shuffle their labels.
shuffle_once <- function() {
  x <- rbind(scale(heavy(100)), scale(draw(500)))
  gap <- function(rows) {
    both <- lapply(list(x[rows, ], x[-rows, ]), function(part) {
      with(eigen(cor(part), TRUE), vectors[, 1:2] %*% diag(sqrt(values[1:2])))
    })
    turned <- both[[1L]] %*% with(svd(crossprod(both[[1L]], both[[2L]])), u %*% t(v))
    -sum(turned * both[[2L]]) / sqrt(sum(turned^2) * sum(both[[2L]]^2))
  }
  gap(1:100) > max(replicate(19L, gap(sample(600L, 100L))))
}

# Five items that correlate 0.49.
true_alpha <- 5 * 0.49 / (1 + 4 * 0.49)
alpha_cases <- list(
  "Alpha, n = 300" = case(\() stack_groups(draw(300))),
  "Alpha, n = 30" = case(\() stack_groups(draw(30))),
  "Alpha, heavy tails" = case(\() stack_groups(heavy(300))),
  "Alpha, clusters" = case(schools, cluster = "id"),
  "Alpha, jackknife" = cases[["Its jackknife"]],
  "Alpha, pairwise" = cases[["Pairwise, 30% missing in one"]],
  "Alpha, ordinal" = case(\() stack_groups(answers(draw(300))), correlation = "polychoric")
)

alpha_once <- function(case) {
  data <- case$make()
  fit <- suppressMessages(do.call(pca_fit, c(list(items, data), case$options)))
  found <- pca_scales(fit, data, list(first = paste0("X", 1:5)), times = times)$reliability
  found$conf.low <= true_alpha && true_alpha <= found$conf.high
}

percentages <- function(name, once) {
  if (grepl(pattern, name)) {
    set.seed(1L)
    shares <- 100 * rowMeans(replicate(runs, once()))
    data.frame(
      case = name, rejected = shares[1L], covered = shares[2L],
      "moved items first" = if (grepl("move|same, 50", name)) shares[3L] else NA,
      check.names = FALSE
    )
  }
}

options(knitr.kable.NA = "")
print_table(c(
  Map(function(name, case) percentages(name, \() compare_once(case)), names(cases), cases),
  list(percentages("Shuffled labels, heavy tails", \() c(shuffle_once(), NA, NA))),
  lapply(names(alpha_cases), function(name) {
    percentages(name, \() c(NA, alpha_once(alpha_cases[[name]]), NA))
  })
))
