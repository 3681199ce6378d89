# What a model can do. A verb asks for what it needs, and a model without it says why.

# The ordinary fit behind a model, which has the eigenvalues of its matrix.
spectral_model <- function(fit, job) {
  base <- fit$unrotated %||% fit
  if (is.null(base$solver)) refuse_model(fit, job, "the eigenvalues of a covariance matrix")
  replace(base, "rows", list(fit$rows))
}

# Whether the loadings are orthonormal axes, along which the scores lie.
has_axes <- function(fit) !is.null(fit$loadings) && is.null(component_correlations(fit))

# NULL where the components are principal axes.
component_correlations <- function(fit) fit[["phi"]] %||% fit[["correlation"]]

require_loadings <- function(fit) {
  fit$loadings %||% abort_briskpca("no_loadings", c(
    "This model is not linear in the variables, so it has no loadings.",
    i = "Look at its scores, with {.fn predict} or {.fn pca_plot_scores}."
  ))
}

require_scorer <- function(fit) {
  fit$scorer %||% abort_briskpca("no_scores", c(
    "This rotation comes from a matrix of loadings, and knows nothing of the data.",
    i = "Rotate a fit from {.fn pca_fit}."
  ))
}

refuse_model <- function(fit, job, need) {
  require_scorer(fit)
  abort_briskpca("unsupported", c(
    "{job} needs {need}, which a {model_name(fit)} model does not have.",
    i = "Use a fit from {.fn pca_fit}."
  ))
}

model_name <- function(fit) if (is.null(fit$spec$rotation)) fit$spec$model else "rotated"

component_names <- function(fit) names(fit$contribution)

kept_count <- function(fit) length(fit$contribution)

kept_sdev <- function(fit) fit$sdev[seq_len(kept_count(fit))]

score_sd <- function(fit) fit$scorer$sd %||% kept_sdev(fit)

is_null_component <- function(fit) !is.na(fit$rank) & seq_len(kept_count(fit)) > fit$rank

# The share of the total variance of every component, kept or not; NA where it was not computed.
all_shares <- function(fit) {
  kept <- unname(fit$contribution)
  c(kept, (fit$sdev[-seq_along(kept)] / fit$sdev[1L])^2 * kept[1L])
}

# The centre and scale as vectors, whether or not they were used.
fit_transform <- function(fit) {
  p <- fit$encoder$width
  list(
    center = if (is.logical(fit$center)) rep.int(0, p) else fit$center,
    scale = if (is.logical(fit$scale)) rep.int(1, p) else fit$scale
  )
}

variable_names <- function(fit) filled_names(rownames(fit$loadings), nrow(fit$loadings))

# The label of each row of the loadings, or its name if it has none.
variable_labels <- function(fit) column_titles(fit$encoder, variable_names(fit))

column_titles <- function(encoder, labels = filled_names(encoder$columns, encoder$width)) {
  records <- records_by_column(encoder)
  labelled <- setdiff(records_with(records, "label"), records_with(records, "parts"))
  labels[labelled] <- as.character(field_of(records[labelled], "label"))
  for (j in nominal_variables(encoder)) {
    record <- encoder$records[[j]]
    name <- record$label %||% encoder$variables[j]
    labels[column_variables(encoder) == j] <- paste0(name, ": ", record$levels)
  }
  labels
}

fit_scores <- function(fit) {
  if (is.null(fit$x)) {
    abort_briskpca("no_scores", c(
      "This fit holds no scores.",
      i = "Use {.code predict(fit, newdata)}, or fit rows in memory with {.code retx = TRUE}."
    ))
  }
  fit$x
}

# The number of components that the cumulative rule keeps; NA if the fit stopped
# short of the cutoff.
cutoff_count <- function(fit, cutoff) cpp_cutoff_count(fit$cumulative, cutoff)

# Whether the user left the number of components open.
keeps_everything <- function(fit) !is.null(fit$solver) && kept_count(fit) == length(fit$sdev)

# How many components to use when none are named.
default_count <- function(fit) {
  if (keeps_everything(fit)) cutoff_count(fit, fit_cutoff(fit)) else sum(!is_null_component(fit))
}

fit_cutoff <- function(fit, cutoff = NULL) {
  check_share(cutoff %||% fit$settings$cutoff %||% 0.8, "cutoff")
}

scale_columns <- function(x, factors) {
  if (is.null(factors)) x else x * rep.int(factors, rep.int(nrow(x), ncol(x)))
}

require_centered <- function(fit, analysis) {
  if (!fit$settings$centered) {
    abort_briskpca(
      "uncentered",
      c(
        "{analysis} needs a fit that is centred on its means.",
        i = "Fit again with {.code center = TRUE}."
      )
    )
  }
}

require_sample_size <- function(fit, analysis) {
  if (is.na(fit$n)) {
    abort_briskpca(
      "unknown_n",
      c("{analysis} needs the sample size.", i = "Give {.fn pca_cov} its {.arg n}.")
    )
  }
}

# Kish's effective sample size under sampling weights, and otherwise n.
effective_size <- function(fit) {
  if (is.na(fit$effective_n)) refuse_old_format("the effective size of its weighted sample")
  fit$effective_n
}

# The first `k` components. Those that are not principal axes make sense only together.
used_components <- function(fit, k) {
  most <- if (is.null(k)) kept_count(fit) else sum(!is_null_component(fit))
  seq_len(check_count(k %||% default_count(fit), "k", most, if (has_axes(fit)) 1L else most))
}

# The first `default` components unless `components` names others. A map needs
# exactly `count` of them.
check_components <- function(components, fit, default = NULL, count = NULL) {
  k <- kept_count(fit)
  if (k < (count %||% 1L)) {
    abort_briskpca("too_few_components", c(
      "This plot needs {count} components, but the fit has {k}.",
      i = "Fit again with a larger {.arg rank.} or {.arg cutoff}."
    ))
  }
  chosen <- components %||% seq_len(min(k, default))
  if (is.character(chosen)) chosen <- match(chosen, component_names(fit))
  valid <- is.numeric(chosen) && all(chosen %in% seq_len(k)) && !anyDuplicated(chosen)
  if (!valid || length(chosen) != (count %||% max(length(chosen), 1L))) {
    expected <- c(count, "different names of components, or numbers from 1 to", k)
    abort_argument("components", paste(expected, collapse = " "), components)
  }
  as.integer(chosen)
}
