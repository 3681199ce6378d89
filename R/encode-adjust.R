# An encoder's `adjustment` says what is taken from the variables before they are analysed:
#
# level       "total", or "within" or "between" the clusters of the column that `cluster` names.
# weights     Only where the weights vary within clusters: their column or expression, or NA.
# covariates  The encoder of the covariates, with their `centers` and `slopes`.
# given       The `mean` and `sd` of the columns and then of the covariates, before any of this.
# rank, lost  The degrees of freedom that the covariates took, and those lost in all.
#
# The core makes the adjusted values as it reads a table that has a `split` or `effects`.

is_adjusted <- function(fit) !is.null(fit$encoder$adjustment)

has_levels <- function(fit) (fit$encoder$adjustment$level %||% "total") != "total"

# The size of a sample that, unadjusted, would have the same degrees of freedom.
free_rows <- function(fit) fit$n - (fit$encoder$adjustment$lost %||% 0)

# The table with its values as they were given.
given_table <- function(table) {
  table$split <- table$effects <- NULL
  table
}

# The profile of an adjusted table's given values, without that of its covariates.
own_profile <- function(table) lapply(table$profile, `[`, seq_len(table$p))

# The `center` and `sd` of a fit's columns as they were given.
given_moments <- function(fit) {
  own <- seq_len(fit$encoder$width)
  given <- fit$encoder$adjustment$given
  transform <- fit_transform(fit)
  list(
    center = given$mean[own] %||% transform$center,
    sd = given$sd[own] %||% ((fit$column_sd %||% NA) * transform$scale)
  )
}

# Gives a table of new rows, which came from `data`, the stored adjustment.
adjust_rows <- function(table, adjustment, data, name, weights = NULL) {
  if (is.null(adjustment)) {
    return(table)
  }
  rows <- as_new_rows(data, TRUE, name)
  if (!is.null(adjustment$covariates)) {
    # Unlike the variables, covariates are never matched by position.
    if (is.null(column_names(rows))) abort_absent(adjustment$covariates$variables, name)
    table$covariates <- withCallingHandlers(
      encode_variables(adjustment$covariates, rows, name),
      briskpca_error_unknown_level = function(error) {
        abort_briskpca("unknown_level", parent = error, c(
          "The fit was adjusted for a category's effect, which it does not know for these rows.",
          i = "For a score that other sites can use, leave the site out of {.arg adjust}."
        ))
      }
    )
    audit_covariates(table$covariates)
    table$effects <- adjustment[c("centers", "slopes")]
  }
  if (adjustment$level != "total") {
    if (!adjustment$cluster %in% column_names(rows)) abort_absent(adjustment$cluster, name)
    table$clusters <- cluster_numbers(rows, adjustment$cluster)
    weights <- if (!is.null(adjustment$weights)) weights %||% visit_weights(adjustment, data, table)
    options <- fit_options(overlay(table, list(weights = weights)))
    table$split <- split_by_cluster(table, adjustment$level, options)
  }
  table
}

# Refuses a covariate that is infinite, and counts the missing `cells` and the rows `omitted`.
audit_covariates <- function(covariates, missing = "omit", threads = NULL) {
  is_known <- function(x) !is.object(x) && if (is.double(x)) is.finite(sum(x)) else !anyNA(x)
  if (is.null(covariates$missing_codes) && all(vapply(covariates$blocks, is_known, NA))) {
    return(list(omitted = 0))
  }
  run_core(cpp_moments, covariates, fit_options(covariates, missing = missing), threads = threads)
}

split_by_cluster <- function(table, level, options, threads = NULL) {
  count <- max(table$clusters, 0L)
  run_core(
    cpp_split_by_cluster, with_covariate_names(table), options, count, level == "within",
    threads = threads
  )
}

# For a pass whose failures may name a covariate.
with_covariate_names <- function(table) {
  overlay(table, list(names = c(filled_names(table$names, table$p), table$covariates$names)))
}

visit_weights <- function(adjustment, data, table) {
  weights <- find_weights(data, NULL, adjustment$weights)
  if (is.null(weights)) {
    needed <- needed_columns(adjustment$weights)
    abort_briskpca("weights", c(
      "The fit weighted the rows of each cluster, and cannot find the weights of these.",
      i = if (length(needed) > 0L) {
        "Give the rows {.var {needed}}."
      } else {
        "Give the survey design, or fit with {.arg weights} as the name of a column."
      }
    ))
  }
  check_part_weights(weights, table)
}

# What the adjustment took from each value. Under a level, that is known for complete rows only.
removed_part <- function(table) {
  if (!is.null(table$split)) {
    return(dense_values(given_table(table)) - dense_values(table))
  }
  effects <- table$effects
  transform <- list(center = effects$centers, scale = rep(1, table$covariates$p))
  run_core(cpp_project, table$covariates, transform, effects$slopes)
}

# The scores as `slopes` times columns less their `center`. The `encoder` of those has the
# variables and then any covariates, and `reach` is how far a typical value is from its centre.
linear_form <- function(fit, transform = known_transform(fit)) {
  require_loadings(fit)
  encoder <- fit$encoder
  adjustment <- encoder$adjustment
  if (has_levels(fit)) {
    abort_briskpca("unsupported", c(
      "A score {adjustment$level} clusters depends on the other rows of its cluster, so it is no \\
       equation in one row.",
      i = "Use {.fn predict} on rows in memory, with all the rows of each cluster."
    ))
  }
  form <- list(
    encoder = encoder, center = unname(transform$center),
    slopes = score_coefficients(fit) / transform$scale,
    reach = 3 * (fit$column_sd %||% fit$sdev[1L]) * transform$scale
  )
  if (is.null(adjustment)) {
    return(form)
  }
  list(
    encoder = joint_encoder(encoder), center = c(form$center, adjustment$centers),
    slopes = rbind(form$slopes, -adjustment$slopes %*% form$slopes),
    reach = 3 * adjustment$given$sd
  )
}

# An encoder of the variables and then any covariates, as they are given.
joint_encoder <- function(encoder) {
  covariates <- encoder$adjustment$covariates
  if (is.null(covariates)) {
    return(encoder[names(encoder) != "adjustment"])
  }
  count <- max(column_variables(encoder))
  records <- c(
    encoder$records %||% vector("list", count),
    covariates$records %||% vector("list", covariates$width)
  )
  new_encoder(c(filled_names(encoder$variables, count), covariates$variables), records)
}
