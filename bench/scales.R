# Reliability and the comparison of groups, against psych.

source("bench/common.R")
options(mc.cores = 2L)

answers <- psych::bfi
items <- answers[1:25]
complete <- na.omit(answers[c(1:25, 26L)])
draws <- 200L

compare <- function(workload, ours, peer, agree) {
  stopifnot(agree(ours(), peer()))
  seconds <- c(best_time(ours), best_time(peer, runs = 2L))
  ratio <- seconds[2L] / seconds[1L]
  data.frame(workload, briskpca = seconds[1L], peer = seconds[2L], ratio)
}

# psych is given the keys, so the fit that finds them is not timed.
rotated <- pca_rotate(suppressMessages(pca_fit(items, scale. = TRUE, missing = "pairwise")), 5L)
scales_here <- function() pca_scales(rotated, items, times = draws)

keyed <- scales_here()$items
scales_by_psych <- function() {
  lapply(split(keyed, keyed$component), function(scale) {
    psych::alpha(items[scale$variable], keys = scale$key, n.iter = draws, warnings = FALSE)
  })
}

same_scales <- function(ours, peer) {
  alphas <- vapply(peer, function(scale) scale$total$raw_alpha, 1)
  widths <- vapply(peer, function(scale) diff(range(scale$boot.ci)), 1)
  max(abs(ours$reliability$alpha - alphas)) < 1e-10 &&
    max(abs(log(with(ours$reliability, conf.high - conf.low) / widths))) < 0.3
}

groups_here <- function() {
  fit <- pca_fit(complete, scale. = TRUE, supplementary = "gender")
  pca_compare(pca_rotate(fit, 5L), complete, "gender", times = draws)
}

# Each group's components, turned to those of the pooled rows; then with shuffled labels.
groups_by_psych <- function() {
  loadings <- function(rows) unclass(psych::principal(rows[1:25], 5L, scores = FALSE)$loadings)
  turned <- function(own, target) own %*% with(svd(crossprod(own, target)), u %*% t(v))
  within <- as.data.frame(lapply(complete[1:25], \(x) ave(1 * x, complete$gender, FUN = scale)))
  pooled <- turned(loadings(within), loadings(complete))
  congruence <- function(groups) {
    unlist(lapply(split(within, groups), function(rows) {
      diag(psych::factor.congruence(turned(loadings(rows), pooled), pooled, digits = 12L))
    }))
  }
  observed <- congruence(complete$gender)
  shuffled <- replicate(draws, mean(congruence(sample(complete$gender))))
  list(congruence = observed, p = mean(c(shuffled, -Inf) <= mean(observed)))
}

# psych stops its varimax rotation sooner.
same_groups <- function(ours, peer) {
  max(abs(ours$congruence$estimate - peer$congruence)) < 1e-3 &&
    (ours$test$p.value < 0.05) == (peer$p < 0.05)
}

set.seed(1L)
print_table(list(
  compare("Five scales of bfi, 200 draws", scales_here, scales_by_psych, same_scales),
  compare("Two groups of bfi, 200 draws", groups_here, groups_by_psych, same_groups)
))
