# How rows are resampled. A scheme has:
#
# draws    The number of replicates.
# stages   The stages of sampling to draw from, as in src/resampling/bootstrap.h; or else
# weights  A matrix of weights, with one column per replicate.
# scale, rscales, mse  As in survey::svrVar(). Without `rscales`, the replicates are independent
#          draws, and `scale` multiplies their variance.
# degf     The degrees of freedom of that variance.
# type     The name of a survey design's replicates.
resampling_scheme <- function(fit, data, rows, times) {
  if (is_survey_design(data)) {
    check_cluster_source(fit, data)
    return(survey_scheme(data, rows$used, times))
  }
  clusters <- fitted_clusters(fit, data, rows$used)
  weights <- rows$options$weights
  if (is.null(clusters) && !is.null(weights) && rows$options$weight_type == "frequency") {
    return(frequency_scheme(replace(weights, -rows$used, 0), times))
  }
  units <- clusters %||% seq_along(rows$used)
  count <- max(units)
  list(
    draws = times, stages = list(list(units = units, strata = count, reach = rep(1, count))),
    scale = 1, degf = max(effective_units(units, weights[rows$used]) - 1, 1),
    clusters = if (!is.null(clusters)) count
  )
}

frequency_scheme <- function(counts, times) {
  check_frequencies(counts, .Machine$integer.max)
  check_draw_size(times, length(counts))
  weights <- 1 * stats::rmultinom(times, sum(counts) - 1, counts)
  list(draws = times, weights = weights, scale = 1, degf = sum(counts) - 1)
}

survey_scheme <- function(design, used, times) {
  if (inherits(design, "svyrep.design")) {
    return(stored_scheme(design))
  }
  if (!inherits(design, "survey.design2")) {
    deviations <- joint_deviations(design, times)
    units <- design_clusters(design)[used]
    evenness <- effective_units(units, unpack_design(design)$weights[used]) / length(unique(units))
    return(linearized_scheme(design, deviations, evenness * survey::degf(design)))
  }
  stages <- design_stages(design)
  degf <- stage_freedom(stages, used, unpack_design(design)$weights)
  if (!is.null(design$postStrata) || isTRUE(design$pps)) {
    return(linearized_scheme(design, stage_deviations(stages, times), degf, stages[[1L]]$scale))
  }
  list(
    draws = times, scale = stages[[1L]]$scale, degf = degf, type = "subbootstrap",
    stages = lapply(stages, function(stage) overlay(stage, list(units = stage$units[used])))
  )
}

# The stages that add to the variance in survey::svyrecvar(). There, a stage counts for one less
# its sampling fraction, times the fractions of the stages before it. Here the factors of the
# stages multiply, so each is also divided by the mean squares of those before it.
design_stages <- function(design) {
  fpc <- design$fpc
  ultimate <- is.null(fpc$popsize) || isTRUE(getOption("survey.ultimate.cluster"))
  stages <- vector("list", if (ultimate) 1L else ncol(design$cluster))
  parents <- inherited <- rep(1, nrow(design$cluster))
  for (s in seq_along(stages)) {
    sampled <- if (is.null(fpc$popsize)) 0 else fpc$sampsize[, s] / fpc$popsize[, s]
    sampled <- ifelse(sampled > 1 - 1e-7, 1, sampled)
    strata <- group_numbers(parents, design$strata[[s]])
    stage <- new_stage(strata, design$cluster[[s]], fpc$sampsize[, s], (1 - sampled) * inherited)
    stage <- settle_lonely_units(stage, design$strata[[s]][!duplicated(strata)])
    # The rows for which this is the first stage that is left to chance.
    stage$primary <- inherited == 1 & sampled < 1
    inherited <- inherited * sampled / (1 + stage$reach[stage$units]^2)
    parents <- stage$units
    stages[[s]] <- stage
  }
  stages
}

# The arguments are by row. A stratum keeps its `size`, though a domain may lack some of its units.
new_stage <- function(strata, clusters, size, variance) {
  leaders <- !duplicated(strata)
  sizes <- as.integer(size[leaders])
  clusters <- group_numbers(strata, clusters)
  own <- strata[!duplicated(clusters)]
  place <- order(order(own)) - c(0L, cumsum(tabulate(own)))[own]
  units <- (c(0L, cumsum(sizes))[own] + place)[clusters]
  list(
    units = units, strata = sizes,
    reach = sqrt(replace(rep(variance[leaders], sizes), units, variance))
  )
}

# A stratum with one sampled unit has no variance of its own. `names` are those of the strata.
settle_lonely_units <- function(stage, names) {
  lonely <- stage$strata == 1L & stage$reach[cumsum(stage$strata)] > 0
  rule <- getOption("survey.lonely.psu")
  if (any(lonely) && !isTRUE(rule %in% c("adjust", "average", "certainty", "remove"))) {
    strata <- as.character(names[lonely])
    abort_briskpca("design", c(
      "There is only one cluster in {?stratum/strata} {.val {strata}}.",
      i = "Merge such strata, or set {.code options(survey.lonely.psu = \"adjust\")}."
    ))
  }
  if (!identical(rule, "adjust")) stage$reach[rep(lonely, stage$strata)] <- 0
  stage$scale <- if (identical(rule, "average") && !all(lonely)) 1 / mean(!lonely) else 1
  stage
}

# The primary units less their strata, and fewer if their weights are unequal.
stage_freedom <- function(stages, used, weights) {
  freedom <- vapply(stages, function(stage) {
    rows <- used[stage$primary[used]]
    if (length(rows) == 0L) {
      return(0)
    }
    units <- unique(stage$units[rows])
    strata <- unique(rep(seq_along(stage$strata), stage$strata)[units])
    effective_units(stage$units[rows], weights[rows]) * (1 - length(strata) / length(units))
  }, 1)
  max(sum(freedom), 1)
}

stored_scheme <- function(design) {
  weights <- 1 * as.matrix(stats::weights(design, "analysis"))
  if (!all(is.finite(weights))) {
    abort_briskpca("design", c(
      "Some replicate weights are missing or infinite.",
      i = "Give a row the weight 0 in the replicates that leave it out."
    ))
  }
  if (ncol(weights) < 2L) {
    abort_briskpca("design", c(
      "This design has fewer than two replicates.",
      i = "Give the design from {.fn survey::svydesign} that it was made from."
    ))
  }
  list(
    draws = ncol(weights), weights = weights, scale = design$scale,
    rscales = rep_len(design$rscales, ncol(weights)), mse = design$mse,
    degf = max(survey::degf(design), 1), type = design$type
  )
}
