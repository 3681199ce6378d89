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

replicate_design <- function(design, times) {
  if (inherits(design, "svyrep.design")) {
    return(design)
  }
  advice <- c(
    i = "Make replicate weights with {.fn survey::as.svrepdesign}, and calibrate or subset \\
     after that."
  )
  if (!is.null(design$postStrata)) {
    abort_briskpca(
      "design",
      c("New replicate weights would not repeat this design's calibration.", advice)
    )
  }
  if (!inherits(design, "survey.design2")) {
    abort_briskpca("design", c("Only a design from {.fn svydesign} can be resampled.", advice))
  }
  strata <- design$strata[[1L]]
  opens_cluster <- as.double(!duplicated(data.frame(strata, design$cluster[[1L]])))
  if (any(stats::ave(opens_cluster, strata, FUN = sum) < design$fpc$sampsize[, 1L])) {
    abort_briskpca("design", c("This design has lost clusters to a subset.", advice))
  }
  clusters <- sum(opens_cluster)
  check_draw_size(min(clusters, times), length(strata))
  withCallingHandlers(
    if (clusters <= times) {
      survey::as.svrepdesign(design)
    } else {
      survey::as.svrepdesign(design, type = "subbootstrap", replicates = times)
    },
    error = function(error) {
      abort_briskpca("design", c("This design cannot be resampled.", advice), parent = error)
    }
  )
}

replicate_weights <- function(design) {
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
  weights
}

# The diagonal of survey::svrVar(), and Wald intervals on a scale that keeps
# variances positive and shares below 1.
replicate_intervals <- function(draws, estimate, part, design, level) {
  rscales <- rep_len(design$rscales, nrow(draws))
  center <- if (isTRUE(design$mse)) estimate else colMeans(draws[rscales > 0, , drop = FALSE])
  error <- sqrt(design$scale * colSums(rscales * sweep(draws, 2L, center)^2))
  margin <- outer(stats::qt((1 + level) / 2, survey::degf(design)) * error, c(-1, 1))
  bounds <- estimate + margin
  variance <- part == "eigenvalues"
  bounds[variance, ] <- (estimate * exp(margin / estimate))[variance, ]
  share <- part %in% c("contributions", "cumulative") & estimate < 1 - 1e-12
  inner <- estimate[share]
  bounds[share, ] <- stats::plogis(stats::qlogis(inner) + margin[share, ] / (inner * (1 - inner)))
  data.frame(std.error = error, conf.low = bounds[, 1L], conf.high = bounds[, 2L])
}
