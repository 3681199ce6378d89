#' Is a new cohort like the fitted one?
#'
#' A score that was derived in one hospital can mislead in another, because the
#' patients differ or because a laboratory reports in other units. `pca_drift()`
#' compares new rows with those of the fit, variable by variable and component by
#' component. It needs only the fit, so it works on one from [pca_share()].
#'
#' It takes summaries from [pca_moments()] too. Given a list of sites' summaries
#' alone, it compares each site with the one whose mean is in the middle, so that one
#' faulty site does not make the others look wrong. Do that before you merge them.
#'
#' # When a variable is flagged
#'
#' A difference must be both beyond chance and large enough to matter:
#'
#' | `reason` | Size |
#' |---|---|
#' | `"shift"` | The mean moved by at least 0.2 fitted SDs |
#' | `"spread"` | The SD changed by a factor of at least 1.5 |
#' | `"missing"` | The missing share rose by at least 10 points |
#' | `"unit"` | Mean and SD changed as if the values were multiplied by at least 1.5 |
#'
#' The tests allow for the size of both samples, for weights, for the fit's `cluster`
#' and for long tails, and share an error rate of 1%. For a term such as `log(x)`, a
#' change of unit moves the mean and leaves the SD. A suspected unit is a question to
#' put to the laboratory: sicker patients can give the same picture.
#'
#' The variables and covariates of an [adjusted][pca_adjustment] fit are compared as
#' they were given, and its scores after the adjustment.
#'
#' @param fit A fit of any model that has loadings, a summary from [pca_moments()], or
#'   a named list of summaries.
#' @param newdata Rows in any form that [predict()][predict.briskpca] takes, a summary,
#'   or a named list of either. Leave it out if `fit` is a list.
#' @param weights `NULL`, the name of a column, or a numeric vector: sampling weights
#'   of the new rows. A survey design brings its own.
#' @param x The result of `pca_drift()`.
#' @param ... Must be empty.
#' @return A list of class `briskpca_drift`, which has a `plot()`. For a list of sites,
#'   each data frame starts with the column `site`.
#'
#'   * `variables`: a data frame with `variable`, its `shift` in fitted SDs, `sd_ratio`,
#'     the share `missing` and that share in the fit, the logical `flag`, its `reason`,
#'     and the `factor` of a suspected change of unit.
#'   * `components`: `component`, `shift`, `sd_ratio` and `flag` for the scores.
#'   * `outliers`: the `share` of rows past the limits of [pca_outliers()], and the share
#'     that is `expected`. That is NA for a fit without scores, whose limits assume normal
#'     data. It is all `NULL` for summaries, or if the fit has no such limits.
#' @examples
#' fit <- pca_fit(iris[c(TRUE, FALSE), 1:4], scale. = TRUE, rank. = 2)
#' cohort <- transform(iris[c(FALSE, TRUE), ], Sepal.Width = Sepal.Width * 10)
#' drift <- pca_drift(fit, cohort)
#' drift
#' plot(drift)
#' @export
pca_drift <- function(fit, newdata = NULL, weights = NULL) {
  if (is_site_list(fit) && is.null(newdata)) {
    return(drift_between_sites(fit))
  }
  if (is.null(newdata)) abort_argument("newdata", "the rows or the summary to compare", NULL)
  if (!inherits(fit, "briskpca_moments")) {
    fit <- open_model(fit)
    require_loadings(fit)
    require_centered(fit, "A comparison with new rows")
    require_sample_size(fit, "A comparison with new rows")
    known_transform(fit)
  }
  compare <- function(cohort) cohort_drift(fit, cohort, weights)
  new_drift(if (is_site_list(newdata)) by_site(newdata, compare) else compare(newdata))
}

is_site_list <- function(x) {
  is_cohort <- function(one) is.data.frame(one) || inherits(one, "briskpca_moments")
  is.list(x) && !is.object(x) && length(x) > 0L && all(vapply(x, is_cohort, NA))
}

by_site <- function(sites, compare) {
  names <- rlang::names2(sites)
  names[!nzchar(names)] <- paste("site", which(!nzchar(names)))
  parts <- Map(sites, names, f = function(site, name) {
    found <- withCallingHandlers(compare(site), briskpca_error = function(error) {
      abort_briskpca("site", "Cannot compare {.var {name}}.", parent = error)
    })
    lapply(found, function(part) if (!is.null(part)) cbind(site = name, part))
  })
  fields <- rlang::set_names(c("variables", "components", "outliers"))
  lapply(fields, function(field) do.call(rbind, unname(field_of(parts, field))))
}

new_drift <- function(parts) {
  structure(c(parts, list(format_version = format_version)), class = "briskpca_drift")
}

drift_between_sites <- function(sites) {
  sites <- Map(open_moments, sites, "fit")
  if (length(sites) < 2L) abort_argument("fit", "the summaries of at least two sites", sites)
  pooled <- suppressMessages(do.call(pca_merge, sites))$encoder
  all <- lapply(sites, summary_description, pooled)
  means <- do.call(cbind, field_of(all, "mean"))
  middle <- apply(means, 1L, function(x) order(x)[max(ceiling(sum(!is.na(x)) / 2), 1L)])
  reference <- lapply(rlang::set_names(names(all[[1L]])), function(field) {
    do.call(cbind, field_of(all, field))[cbind(seq_along(middle), middle)]
  })
  # A column that is constant within a site, such as its name, is not compared.
  shown <- which(reference$sd > 0)
  new_drift(by_site(sites, function(site) {
    own <- summary_description(site, pooled)
    list(variables = compare_variables(reference, own, pooled)[shown, ])
  }))
}

cohort_drift <- function(fit, cohort, weights) {
  summarised <- inherits(fit, "briskpca_moments")
  if (summarised) fit <- open_moments(fit, "fit")
  encoder <- joint_encoder(fit$encoder)
  old <- if (summarised) summary_description(fit, encoder) else fit_description(fit)
  if (is_remote(cohort)) cohort <- remote_cohort(encoder, cohort, weights)
  if (identical(cohort_size(cohort), 0)) abort_argument("newdata", "at least one row", cohort)
  if (inherits(cohort, "briskpca_moments")) {
    cohort <- align_summary(open_moments(cohort, "newdata"), encoder)
    new <- summary_description(cohort, encoder)
    scores <- if (!summarised && !has_levels(fit)) summary_scores(fit, cohort, new)
    outliers <- NULL
  } else {
    table <- encode_rows(fit$encoder, cohort)
    weights <- cohort_weights(cohort, weights, table)
    cluster <- if (!summarised) intersect(fit$spec$cluster, colnames(cohort))
    people <- if (length(cluster) > 0L) max(cluster_numbers(cohort, cluster)) else Inf
    new <- describe_table(given_table(table), weights, people)
    if (!is.null(table$covariates)) {
      new <- Map(c, new, describe_table(table$covariates, weights, people))
    }
    scores <- if (!summarised) describe_table(table_of(score_table(fit, table)), weights, people)
    outliers <- if (!summarised) outlier_share(fit, cohort, table, weights)
  }
  list(
    variables = compare_variables(old, new, encoder),
    components = if (!is.null(scores)) compare_components(fit, scores, max(old$size)),
    outliers = outliers
  )
}

cohort_size <- function(cohort) {
  as.double(if (inherits(cohort, "briskpca_moments")) cohort$seen else dim(cohort)[1L])
}

cohort_weights <- function(cohort, weights, table) {
  found <- find_weights(cohort, weights)
  if (is.null(weights) && !is.null(found)) found <- pmax(found, 0)
  if (is.null(found)) rep(1, table$n) else check_weights(found, table)
}

remote_cohort <- function(encoder, table, weights) {
  # The terms as they were stored would have other names, so they are read as they were written.
  formula <- updated_formula(
    list(encoder = encoder, settings = list(source = "data")), NULL, globalenv()
  )
  nominal <- encoder$variables[nominal_variables(encoder)]
  rule <- if (length(nominal) > 0L) "omit" else "pairwise"
  rlang::inject(pca_moments(formula, table, weights = !!weights, missing = rule, nominal = nominal))
}

outlier_share <- function(fit, cohort, table, weights) {
  level <- 0.99
  judge <- function() {
    check_outlier_fit(fit)
    judge_rows(fit, cohort, table, outlier_components(fit, NULL), level, new = TRUE)
  }
  found <- tryCatch(suppressMessages(judge()), briskpca_error = function(error) NULL)
  if (!all(is.na(found$outlier))) {
    share <- stats::weighted.mean(found$outlier, weights, na.rm = TRUE)
    normal <- isTRUE(found$settings$normal)
    data.frame(share = share, expected = if (normal) NA_real_ else 1 - level^2)
  }
}
