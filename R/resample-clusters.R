# Which rows belong together. A fit notes only that it had clusters; they are read from the data.

# Replicate weights hide whether a design has clusters, so they are taken to have them.
had_clustered_design <- function(fit) {
  !is.null(fit$spec$design) && !isFALSE(fit$spec$design$clustered)
}

had_clusters <- function(fit) !is.null(fit$spec$cluster) || had_clustered_design(fit)

# The clusters of the `used` rows, numbered from 1; NULL if each row stands alone.
fitted_clusters <- function(fit, data, used) {
  check_cluster_source(fit, data)
  clusters <- if (is_survey_design(data)) design_clusters(data) else cluster_column(fit, data)
  if (!anyDuplicated(clusters[used])) {
    return(NULL)
  }
  clusters <- group_numbers(clusters[used])
  if (max(clusters) < 2L) {
    abort_briskpca("cluster", c(
      "All the rows are in one cluster, so there is nothing to resample.",
      i = "Name a smaller unit as the cluster, or none."
    ))
  }
  clusters
}

check_cluster_source <- function(fit, data) {
  clustered <- is_survey_design(data) && !isFALSE(design_note(data)$clustered)
  if (had_clustered_design(fit) && !clustered) {
    abort_briskpca("cluster", c(
      "The fit comes from a survey design, whose clusters {.arg data} does not have.",
      i = "Give that design as {.arg data}."
    ))
  }
  named <- if (is_survey_design(data) && !is.null(data[["cluster"]])) {
    cluster_column(fit, unpack_design(data)$data)
  }
  if (!is.null(named) && max(group_numbers(named, design_clusters(data))) > max(named)) {
    abort_briskpca("cluster", c(
      "The design splits the clusters of {.var {fit$spec$cluster}}.",
      i = "Name that column in the {.arg ids} of {.fn survey::svydesign}."
    ))
  }
}

cluster_column <- function(fit, data) {
  name <- fit$spec$cluster
  if (is.null(name)) {
    return(NULL)
  }
  data <- if (is.list(data)) as_data_frame(data, "data") else data
  if (!name %in% column_names(data)) {
    abort_briskpca("cluster", c(
      "The fit has the clusters {.var {name}}, which {.arg data} lacks.",
      i = "Give {.arg data} with that column."
    ))
  }
  group_numbers(column_at(data, find_cluster(data, name)))
}

# The first-stage unit of each row.
design_clusters <- function(design) {
  if (inherits(design, "svyrep.design")) {
    return(replicate_clusters(design))
  }
  if (!is.null(design[["phase1"]])) design <- design$phase1$sample
  group_numbers(design$strata[[1L]], design$cluster[[1L]])
}

# The rows of a cluster lose weight in the same replicates or, if they never do, gain it in the
# same ones. Calibration moves a weight by much less than that.
replicate_clusters <- function(design) {
  change <- as.matrix(stats::weights(design, "analysis")) / unpack_design(design)$weights - 1
  change[!is.finite(change)] <- 0
  marked <- min(max(-change), 1) / 4
  # Two different sets of these numbers do not have the same sum.
  keys <- sin(seq_len(ncol(change)))
  sum_keys <- function(marks) colSums(t(marks) * keys)
  down <- sum_keys(change < -marked)
  up <- ifelse(down == 0, sum_keys(change > marked), 0)
  group_numbers(down, up, ifelse(down == 0 & up == 0, seq_along(up), 0L))
}

# One number for each combination of values, from 1 in order of appearance.
group_numbers <- function(...) {
  number <- function(x) by_distinct_values(x, function(values) match(values, unique(values)))
  codes <- lapply(list(...), function(x) number(if (is.factor(x)) level_numbers(x) else x))
  Reduce(function(a, b) number(as.double(a) * length(a) + b), codes)
}

# How many equal units these are worth to an estimate of variance: the reciprocal of their mean
# leverage. A unit has the weights of its rows, and counts in that mean by its squared weight.
effective_units <- function(units, weights = NULL) {
  totals <- if (is.null(weights)) tabulate(units) else rowsum(abs(weights) / max(weights), units)
  sum(totals) * sum(totals^2) / sum(totals^3)
}
