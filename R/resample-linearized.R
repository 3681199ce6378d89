# Replicates of the designs that cannot be drawn again: calibrated, two-phase and PPS samples.
# The survey package estimates the variance of a total by a quadratic form x' D x in the weighted
# values. Random deviations u of covariance D give the factors 1 + u that variance (Beaumont and
# Patak's generalised bootstrap). They are shrunk, so that no weight changes by more than this
# share: the statistics must stay nearly linear in them.
most_deviation <- 0.5

# `deviations` has a row for each row of the design, and a column for each draw.
linearized_scheme <- function(design, deviations, degf, scale = 1) {
  weights <- unpack_design(design)$weights
  for (calibration in rev(design[["postStrata"]])) {
    deviations <- calibrate_deviations(deviations, calibration)
  }
  deviations[weights == 0, ] <- 0
  shrinkage <- 1 / max(abs(deviations) / most_deviation, 1)
  list(
    draws = ncol(deviations), weights = weights * (1 + shrinkage * deviations),
    scale = scale / shrinkage^2, degf = max(degf, 1), type = "generalised bootstrap"
  )
}

random_signs <- function(rows, times) {
  check_draw_size(times, rows, "Lower {.arg times}.")
  matrix(sample(c(-1, 1), rows * times, replace = TRUE), rows)
}

stage_deviations <- function(stages, times) {
  check_draw_size(times, length(stages[[1L]]$units), "Lower {.arg times}.")
  factors <- lapply(stages, function(stage) {
    strata <- rep(seq_along(stage$strata), stage$strata)
    size <- stage$strata[strata]
    drawn <- stage$reach * random_signs(length(strata), times)
    centred <- drawn - (size > 1L) * rowsum(drawn, strata)[strata, , drop = FALSE] / size
    (1 + centred * sqrt(size / pmax(size - 1, 1)))[stage$units, , drop = FALSE]
  })
  Reduce(`*`, factors) - 1
}

# Beyond this many units, the root of D takes minutes.
most_joint_units <- 5000L

# For a design that holds D, which it made from the joint probabilities of its units.
joint_deviations <- function(design, times) {
  calibrated <- !is.null(design$phase2$postStrata %||% design$phase1$full$postStrata)
  joint <- if (inherits(design, "pps") && length(design$dcheck) == 1L) {
    design$dcheck[[1L]]
  } else if (inherits(design, "twophase2") && !calibrated) {
    list(dcheck = design$dcheck$full, id = seq_along(design$prob))
  }
  if (is.null(joint) || nrow(joint$dcheck) > most_joint_units) {
    refuse_design(paste(
      "A two-phase or PPS design can be resampled only if it has joint probabilities for at most",
      format_count(most_joint_units), "units, and no phase is calibrated."
    ))
  }
  form <- as.matrix(joint$dcheck)
  if (identical(design$variance, "YG")) diag(form) <- diag(form) - colSums(form)
  # What a row adds to a covariance sums to zero, so only the centred part of D matters.
  form <- form - outer(rowMeans(form), colMeans(form), `+`) + mean(form)
  axes <- run_core(cpp_symmetric_eigen, form)
  root <- scale_columns(axes$vectors, sqrt(pmax(axes$values, 0)))
  signs <- random_signs(ncol(root), times)
  deviations <- run_core(cpp_project, table_of(root), no_transform(ncol(root)), signs)
  deviations[group_numbers(joint$id), , drop = FALSE]
}

# The variance of a calibrated total is that of its residuals R x, so the deviations become R' u.
calibrate_deviations <- function(u, calibration) {
  less_means <- function(u, groups, weights, old) {
    groups <- group_numbers(as.vector(groups))
    means <- rowsum(u * weights, groups) / c(rowsum(old, groups))
    u - means[groups, , drop = FALSE] * ifelse(weights == 0, 0, old / weights)
  }
  if (inherits(calibration, "greg_calibration")) {
    if (calibration$stage != 0) refuse_design("Calibration within clusters cannot be resampled.")
    weights <- as.vector(calibration$w)
    return(as.matrix(Matrix::qr.resid(calibration$qr, u * weights)) / (weights + (weights == 0)))
  }
  ones <- rep(1, nrow(u))
  if (!inherits(calibration, "raking")) {
    old <- attr(calibration, "oldweights") %||% ones
    return(less_means(u, calibration, as.vector(attr(calibration, "weights")), as.vector(old)))
  }
  # The survey package makes ten passes over the margins.
  for (margin in rep(rev(unclass(calibration)), 10L)) {
    u <- less_means(u, margin, as.vector(attr(margin, "weights")), ones)
  }
  u
}

refuse_design <- function(reason) {
  abort_briskpca("design", c(
    reason,
    i = "Give its rows to {.fn survey::svydesign} with their first-stage {.arg ids} and \\
     {.code weights = weights(design)}, and fit that. Its intervals are usually wider."
  ))
}
