# Resampling by replicate weights: those of a survey design, or redrawn counts.

# NULL unless the rows have frequency weights.
frequency_replicates <- function(rows, times) {
  counts <- rows$options$weights
  if (is.null(counts) || rows$options$weight_type != "frequency") {
    return(NULL)
  }
  counts[-rows$used] <- 0
  check_frequencies(counts, .Machine$integer.max)
  check_draw_size(times, length(counts))
  1 * stats::rmultinom(times, sum(counts), counts)
}

# How a design is resampled: its `type`, the `scale`, `rscales`, `mse` and `degf` of its variance,
# and its `weights`, `clusters`, `strata` and `reach`, as in src/resampling/bootstrap.h.
survey_replicates <- function(design, times) {
  if (inherits(design, "svyrep.design")) {
    return(stored_replicates(design))
  }
  if (!is.null(design$postStrata)) {
    refuse_design(
      "New replicate weights would not repeat this design's calibration."
    )
  }
  if (!inherits(design, "survey.design2")) {
    refuse_design("Only a design from {.fn svydesign} can be resampled.")
  }
  codes <- function(x) {
    x <- unclass(x)
    match(x, sort(unique(x)))
  }
  strata <- codes(design$strata[[1L]])
  # Clusters are numbered stratum by stratum.
  clusters <- codes(
    as.double(strata) * length(strata) + codes(design$cluster[[1L]])
  )
  sizes <- tabulate(strata[!duplicated(clusters)])
  if (any(sizes[strata] < design$fpc$sampsize[, 1L])) {
    refuse_design("This design has lost clusters to a subset.")
  }
  if (sum(sizes) <= times) {
    return(jackknife_replicates(design, clusters))
  }
  rao_wu_replicates(design, clusters, sizes, times)
}

rao_wu_replicates <- function(design, clusters, sizes, times) {
  rows <- match(seq_len(sum(sizes)), clusters)
  # With later stages, the first one's correction alone would understate the variance.
  fpc <- design$fpc
  sampled <- if (identical(ncol(fpc$popsize), 1L)) (fpc$sampsize / fpc$popsize)[rows] else 0
  reach <- rep_len(sqrt(1 - sampled), length(rows))

  lonely <- rep(sizes == 1L, sizes) & reach > 0
  rule <- getOption("survey.lonely.psu")
  if (any(lonely) && !isTRUE(rule %in% c("adjust", "average", "certainty", "remove"))) {
    strata <- as.character(design$strata[[1L]][rows[lonely]])
    abort_briskpca("design", c(
      "There is only one cluster in {?stratum/strata} {.val {strata}}.",
      i = "Merge such strata, or set {.code options(survey.lonely.psu = \"adjust\")}."
    ))
  }
  if (!identical(rule, "adjust")) reach[lonely] <- 0
  counted <- if (identical(rule, "average")) 1 - sum(lonely) / length(sizes) else 1
  list(
    type = "subbootstrap",
    scale = 1 / (times - 1) / counted,
    rscales = rep(1, times),
    mse = getOption("survey.replicates.mse"),
    degf = min(times - 1, sum(sizes - 1)),
    clusters = clusters,
    strata = sizes,
    reach = reach
  )
}

refuse_design <- function(reason, ...) {
  advice <- "Make replicate weights with {.fn survey::as.svrepdesign}, and calibrate or subset \\
    after that."
  abort_briskpca("design", c(reason, i = advice), ...)
}

# The conversion factorises its weights, which is slow for many rows. So it sees one per cluster.
jackknife_replicates <- function(design, clusters) {
  # A design with unequal probabilities keeps its rows when it is subset.
  groups <- if (isFALSE(design$pps %||% FALSE)) {
    clusters
  } else {
    seq_along(clusters)
  }
  check_draw_size(max(clusters), max(groups))
  first <- !duplicated(groups)
  reduced <- design[first, ]
  reduced$prob[] <- 1
  converted <- tryCatch(
    survey::as.svrepdesign(reduced),
    error = function(error) {
      refuse_design("This design cannot be resampled.", parent = error)
    }
  )
  c(stored_replicates(converted), list(clusters = match(groups, groups[first])))
}

stored_replicates <- function(design) {
  weights <- 1 * as.matrix(stats::weights(design, "analysis"))
  if (anyNA(weights) || min(weights) < 0) {
    abort_briskpca(
      "design",
      c(
        "Some replicate weights are negative or missing.",
        i = "Use jackknife, BRR or bootstrap weights, and calibrate them within bounds."
      )
    )
  }
  c(
    unclass(design)[c("type", "scale", "rscales", "mse")],
    degf = survey::degf(design),
    list(weights = weights)
  )
}

# The diagonal of survey::svrVar(), and Wald intervals on a scale that keeps
# variances positive and shares below 1.
replicate_intervals <- function(draws, estimate, part, design, level) {
  rscales <- rep_len(design$rscales, nrow(draws))
  center <- if (isTRUE(design$mse)) {
    estimate
  } else {
    colMeans(draws[rscales > 0, , drop = FALSE])
  }
  error <- sqrt(design$scale * colSums(rscales * sweep(draws, 2L, center)^2))
  margin <- outer(stats::qt((1 + level) / 2, design$degf) * error, c(-1, 1))
  bounds <- estimate + margin
  variance <- part == "eigenvalues"
  bounds[variance, ] <- (estimate * exp(margin / estimate))[variance, ]
  share <- part %in% c("contributions", "cumulative") & estimate < 1 - 1e-12
  inner <- estimate[share]
  bounds[share, ] <- stats::plogis(
    stats::qlogis(inner) + margin[share, ] / (inner * (1 - inner))
  )
  data.frame(
    std.error = error,
    conf.low = bounds[, 1L],
    conf.high = bounds[, 2L]
  )
}
