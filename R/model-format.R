# Opens saved objects. Format 2 gave models their encoder, spec and scorer; the layout of the
# analyses is that of format 1.

format_version <- 2L

open_saved <- function(object, name, class) {
  if (!inherits(object, class)) abort_argument(name, sprintf("of class <%s>", class[1L]), object)
  check_format(.subset2(object, "format_version"))
  object
}

check_format <- function(version) {
  if (!is_number(version)) abort_failure(list(status = "damaged_fit"), NULL)
  if (version > format_version) {
    abort_briskpca("newer_format", c(
      "This fit has format version {version}, but this briskpca reads up to {format_version}.",
      i = "Update briskpca."
    ))
  }
}

migrate_model <- function(fit) {
  if (fit$format_version > 1L) {
    return(fit)
  }
  old <- unclass(fit)
  if (inherits(fit, "briskpca_rotated")) {
    return(migrate_rotation(old))
  }
  model <- old$settings[["kind"]] %||% "pca"
  settings <- model_settings(list(
    center = !isFALSE(old$center), scale = !isFALSE(old$scale),
    divisor = if (model == "probabilistic") "n" else "n-1", min_observed = 0
  ))
  known <- intersect(names(old$settings), names(settings))
  settings[known] <- old$settings[known]
  scorer <- list(coefficients = old[["coefficients"]])
  if (!is.null(old$details$shrinkage)) scorer$imputer <- old$details[c("vectors", "shrinkage")]
  if (model == "probabilistic") {
    scorer$sd <- sqrt(scorer$imputer$shrinkage)
    scorer$coefficients <- scale_columns(old$rotation, scorer$sd / old$sdev)
    old$column_sd <- sqrt(rowSums(old$W^2) + old$noise_variance)
  }
  if (model == "sparse") scorer$sd <- unname(old$sdev / diag(chol(old$correlation)))
  old$effective_n <- migrate_effective_size(old)
  # A sign may have been reversed by hand in `rotation`, which is what gave the scores of new rows.
  old["loadings"] <- list(old$rotation)
  width <- nrow(old$loadings) %||% ncol(old[["basis"]]) %||% length(old$kernel_means)
  encoder <- migrate_encoder(old$blueprint, width)
  old[c("blueprint", "coefficients")] <- NULL
  new_model(old, encoder, list(model = model), settings, scorer)
}

migrate_effective_size <- function(old) {
  weights <- old$rows$weights
  if (!identical(old$settings$weight_type, "sampling")) {
    return(old$n)
  }
  if (is.null(weights) || is.null(old$x)) {
    return(NA_real_)
  }
  weights <- weights[!is.na(old$x[, 1L])] / max(weights)
  sum(weights)^2 / sum(weights^2)
}

migrate_rotation <- function(old) {
  rotation <- c(old$settings, k = ncol(old$rotmat))
  if (is.null(old[["fit"]])) {
    return(rotated_loadings(old$loadings %*% solve(old$rotmat), old$rotmat, rotation))
  }
  base <- migrate_model(old[["fit"]])
  base$effective_n <- migrate_effective_size(overlay(unclass(base), old[c("x", "rows")]))
  model <- rotated_model(base, old$rotmat, rotation)
  model[c("x", "rows")] <- list(old$x, old$rows)
  if (!is.null(old$x) && !is.null(old$supplementary)) {
    model$supplementary <- relate_supplementary(model, old$rows, old$x, TRUE)
  }
  sealed(model)
}

migrate_encoder <- function(blueprint, width) {
  variables <- blueprint$variables %||% blueprint$names
  records <- lapply(seq_along(variables), function(j) {
    rule <- blueprint$rules[j][[1L]]
    label <- unname(c(character(), blueprint$labels)[variables[j]])
    Filter(length, list(
      levels = rule$levels, ordered = if (!is.null(rule$levels)) TRUE, duration = rule$units,
      label = label[!is.na(label) & nzchar(label)]
    )) |>
      c(migrate_codes(rule$missing_codes), migrate_term(blueprint, j))
  })
  # The columns of a matrix were named after it, in order.
  at <- 0L
  for (j in seq_along(records)[!identical(variables, blueprint$names)]) {
    rest <- blueprint$names[seq_along(blueprint$names) > at]
    prefix <- paste0(variables[j], ".")
    own <- startsWith(rest, prefix) & !rest %in% variables
    count <- match(FALSE, c(own, FALSE)) - 1L
    parts <- substring(rest[seq_len(count)], nchar(prefix) + 1L)
    numbered <- identical(parts, as.character(seq_len(count)))
    if (count > 0L) records[[j]]$parts <- if (numbered) seq_len(count) else parts
    at <- at + max(count, 1L)
  }
  new_encoder(variables, lapply(records, function(record) if (length(record) > 0L) record), width)
}

migrate_codes <- function(bounds) {
  if (!is.null(bounds)) {
    single <- bounds[1L, ] == bounds[2L, ]
    Filter(length, list(codes = bounds[1L, single], ranges = c(bounds[, !single])))
  }
}

migrate_term <- function(blueprint, j) {
  term <- blueprint$terms[j][[1L]]
  if (!is.call(term)) {
    return(NULL)
  }
  if (names(blueprint$terms)[j] %in% blueprint$pooled_terms) {
    return(list(term = NA))
  }
  inputs <- lapply(rlang::set_names(unique(c(character(), free_variables(term)))), function(name) {
    coding <- blueprint$codings[[name]]
    class <- coding$class %||% if (!is.null(coding$units)) "difftime"
    column_record(c(coding$codes, coding[c("levels", "labels", "units")], list(class = class)))
  })
  list(term = product_call(term), inputs = inputs, workspace = TRUE)
}

# Format 1 did not store the functions that a term calls, so they are found where they were then:
# in the workspace of whoever asks for scores.
term_functions <- function(record) {
  if (is.null(record$workspace)) {
    return(baseenv())
  }
  frame <- user_frame()
  sys.frame(sys.parents()[frame])
}

migrate_moments <- function(moments) {
  if (moments$format_version > 1L) {
    return(moments)
  }
  encoder <- migrate_encoder(moments$blueprint, length(moments$gaps$cells))
  size <- if (identical(moments$weight_type, "sampling")) NA_real_ else moments$n
  new_moments(moments$sums, moments$gaps, moments$seen, moments$weight_type, size, encoder)
}

# For what a model of format 1 did not store.
refuse_old_format <- function(lacking) {
  abort_briskpca("older_format", c(
    "This fit was saved by an earlier briskpca, which did not store {lacking}.",
    i = "Fit it again."
  ))
}
