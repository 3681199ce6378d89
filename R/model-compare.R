#' Do groups share a structure?
#'
#' Tells whether the components mean the same in several groups, countries or
#' waves. Each group is fitted as the whole sample was, and its loadings are
#' rotated to the pooled loadings. You get Tucker's congruence for each group and
#' component, the variables that differ most, and a test of whether the groups
#' differ by more than chance.
#'
#' # Reading the result
#'
#' Congruence is the cosine between two columns of loadings, and is 1 if they are
#' proportional. Each group is part of the pooled sample, so it is closer to that
#' than to another group, above all if it is the largest. To set one group
#' directly against another, fit both and use `target` in [pca_rotate()].
#'
#' In large samples the test finds differences that are too small to matter, so
#' read it together with the intervals.
#'
#' # What counts as a difference
#'
#' Groups that differ only in their means or spreads do not differ here. The pooled
#' loadings come from the weighted mean of the groups' correlation matrices, and are
#' rotated to those of the fit. For a fit of the covariance matrix, every group
#' is given the SDs of the whole sample. After an oblique rotation the patterns are
#' compared, and the components may be correlated differently in each group.
#'
#' # The test and the intervals
#'
#' Both come from resampling as in [pca_bootstrap()], which follows weights,
#' clusters and survey designs. If the same people answer in several waves, name
#' their column as `cluster` in [pca_fit()].
#'
#' The statistic is the squared distance between a group's loadings and the pooled
#' ones, each scaled to unit length. It is divided by what sampling error alone would give,
#' and averaged over groups and components, so that it is near 1 if the groups
#' share a structure. The p-value is the share of draws whose error is as large.
#' Shuffling the group labels instead would find false differences wherever one
#' group's answers have heavier tails or larger clusters than another's.
#'
#' Sampling error lowers congruence. The intervals allow for that, and so lie
#' mostly above the estimate.
#'
#' @inheritParams pca_bootstrap
#' @param data The rows that were fitted, in any in-memory form that [predict.briskpca()]
#'   takes. Multiple imputations are refused.
#' @param times A whole number of draws, from 50 to 100,000. They follow [set.seed()].
#' @param by The name of a column of `data`, or a vector with one value per row.
#'   Each group needs 20 rows and, if there are clusters, 5 of those. Rows whose
#'   group is missing are left out.
#' @param k `NULL` or a whole number: how many components to compare. The default
#'   is all that a rotated or truncated fit kept. A fit with every component needs it.
#' @return A list of class `briskpca_comparison`, which `plot()` shows.
#'
#' | Field | Holds |
#' |---|---|
#' | `congruence` | `group`, `component`, `estimate`, `conf.low` and `conf.high` |
#' | `loadings` | `group`, `component`, `variable`, its `loading` per SD and the `pooled` one |
#' | `items` | Each `variable`, its largest `difference` between two groups, and the `component` |
#' | `groups` | Each `group` and its `n` |
#' | `test` | An `htest` |
#' @examples
#' ratings <- iris[51:150, ]
#' fit <- pca_fit(ratings, scale. = TRUE, rank. = 2, supplementary = "Species")
#' set.seed(1)
#' comparison <- pca_compare(fit, ratings, "Species", times = 200)
#' comparison
#' plot(comparison)
#' @export
pca_compare <- function(fit, data, by, times = 1000L, level = 0.95, k = NULL, weights = NULL,
                        threads = NULL) {
  fit <- open_model(fit)
  base <- spectral_model(fit, "Comparing groups")
  check_correlated(base, "Comparing groups")
  if (missing(by)) by <- NULL
  times <- check_count(times, "times", limits$draws, least_draws)
  level <- check_level(level)
  reference <- compared_loadings(fit, k)

  rows <- resampled_rows(base, if (!missing(data)) data, weights, threads)
  groups <- compared_groups(base, data, by, rows)
  scheme <- resampling_scheme(base, data, rows, times)
  job <- list(
    reference = reference, oblique = is_oblique(fit$spec$rotation),
    sds = base$column_sd / max(base$column_sd), groups = groups$numbers, shares = groups$shares
  )
  found <- replicate_core(
    cpp_compare, rows, scheme, job, length(reference) * (1 + length(groups$n)),
    threads = threads, messages = comparison_failures(names(groups$n))
  )
  observed <- loading_gaps(rbind(found$estimate), dim(reference))
  errors <- sampling_errors(loading_gaps(found$draws, dim(reference)), observed, scheme, times)

  loadings <- group_loadings(found$estimate, fit, colnames(reference), names(groups$n))
  # The cells of the gaps are columns of loadings, one for each group and component.
  cells <- rep(seq_len(length(observed) / nrow(reference)), each = nrow(reference))
  about <- loadings[!duplicated(cells), c("group", "component")]
  structure(
    list(
      congruence = data.frame(
        about, congruence_intervals(drop(observed), errors, cells, level),
        row.names = NULL
      ),
      loadings = loadings,
      items = differing_items(loadings, dim(reference)),
      groups = data.frame(group = names(groups$n), n = unname(groups$n)),
      test = comparison_test(drop(observed), errors, cells, groups$title),
      labels = variable_labels(fit),
      settings = list(level = level, times = nrow(errors), by = groups$title, n = fit$n),
      format_version = format_version
    ),
    class = "briskpca_comparison"
  )
}

compared_loadings <- function(fit, k) {
  used <- used_components(fit, rotated_count(fit, k))
  if (length(used) >= nrow(fit$loadings)) {
    abort_briskpca("argument", c(
      "With as many components as variables, there is no structure to compare.",
      i = "Use a smaller {.arg k}."
    ))
  }
  table_loadings(fit)[, used, drop = FALSE]
}

least_group_rows <- 20L
least_group_clusters <- 5L

# The group of each used row as `numbers`, with 0 for none; each group's size `n`, named; its
# share of the weight; and the `title` of the grouping.
compared_groups <- function(fit, data, by, rows) {
  title <- if (rlang::is_string(by)) by else "group"
  if (rlang::is_string(by)) {
    columns <- as_new_rows(data, FALSE, "data")
    by <- column_at(columns, find_columns(columns, by, "by"))
  }
  if (is.null(by) || NROW(by) != rows$table$n) {
    abort_argument("by", sprintf("the name of a column, or %d values", rows$table$n), by)
  }
  groups <- as_groups(as_supplementary(by, title)[rows$used])
  if (anyNA(groups)) {
    inform_briskpca("no_group", "{sum(is.na(groups))} row{?s} without a group {?is/are} left out.")
  }
  weights <- rows$options$weights[rows$used] %||% rep(1, length(groups))
  totals <- c(tapply(weights, groups, sum))
  n <- if (rows$options$weight_type == "frequency") totals else c(table(groups))
  check_groups(n, groups, fitted_clusters(fit, data, rows$used))
  numbers <- replace(as.integer(groups), is.na(groups), 0L)
  list(numbers = numbers, n = n, shares = unname(totals / sum(totals)), title = title)
}

check_groups <- function(n, groups, clusters) {
  refuse <- function(problem, remedy) abort_briskpca("groups", c(problem, i = remedy))
  if (length(n) < 2L) {
    refuse("The analysed rows have fewer than two groups.", "Choose another column as {.arg by}.")
  }
  small <- n < least_group_rows
  unit <- paste(least_group_rows, "rows")
  if (!any(small) && !is.null(clusters)) {
    small <- lengths(lapply(split(clusters, groups), unique)) < least_group_clusters
    unit <- paste(least_group_clusters, "clusters")
  }
  if (any(small)) {
    subject <- columns_phrase(quoted(names(n)[small]), "Group")
    refuse(
      "{subject} cannot be fitted reliably, with fewer than {unit}.",
      "In {.arg by}, merge small groups or set them to NA."
    )
  }
}

comparison_failures <- function(names) {
  subject <- sprintf("group {.val {%s[rows]}}", deparse1(names))
  list(
    constant_in_group = c(
      paste0("{subject} {cli::qty(count)}{?does/do} not vary in ", subject, "."),
      i = "Fit again without {cli::qty(count)}{?it/them}, or set that group to NA in {.arg by}."
    ),
    unfit_group = c(
      paste0("The rows of ", subject, " cannot be fitted on their own."),
      i = "Fit them alone to see why, or set that group to NA in {.arg by}."
    )
  )
}

# A row holds the pooled loadings and then those of each group, all of this `size`. The gaps are
# those of the groups from the pooled ones, once every column has unit length.
loading_gaps <- function(rows, size) {
  columns <- matrix(t(rows), size[1L])
  units <- matrix(scale_columns(columns, 1 / sqrt(colSums(columns^2))), ncol = nrow(rows))
  pooled <- seq_len(prod(size))
  t(units[-pooled, , drop = FALSE] - units[rep_len(pooled, nrow(units) - prod(size)), ])
}

# With one row per cell and one column per draw.
cell_sums <- function(errors, cells) unname(rowsum(t(errors), cells))

# Unit vectors a distance d apart have the congruence 1 - d^2 / 2. Each draw's error e gives the
# true distance t at which |t u + e| would be the observed one, for the observed direction u.
congruence_intervals <- function(gaps, errors, cells, level) {
  squares <- c(rowsum(gaps^2, cells))
  along <- cell_sums(scale_columns(errors, gaps), cells) / pmax(sqrt(squares), 1e-300)
  room <- along^2 - cell_sums(errors^2, cells) + squares
  distances <- ifelse(room > 0, pmax(sqrt(abs(room)) - along, 0), 0)
  bounds <- apply(1 - distances^2 / 2, 1L, stats::quantile, (1 + c(-level, level)) / 2, type = 6L)
  estimate <- 1 - squares / 2
  data.frame(
    estimate,
    conf.low = pmax(pmin(bounds[1L, ], estimate), -1), conf.high = pmax(bounds[2L, ], estimate)
  )
}

comparison_test <- function(gaps, errors, cells, title) {
  drawn <- cell_sums(errors^2, cells)
  # Below this, a squared distance between unit vectors is rounding error.
  expected <- pmax(rowMeans(drawn), .Machine$double.eps)
  statistic <- mean(rowsum(gaps^2, cells) / expected)
  exceeding <- sum(colMeans(drawn / expected) >= statistic)
  structure(
    list(
      statistic = c(ratio = statistic), parameter = c(draws = ncol(drawn)),
      p.value = (1 + exceeding) / (1 + ncol(drawn)),
      method = "Bootstrap test that the groups share their loadings",
      data.name = paste("loadings by", title)
    ),
    class = "htest"
  )
}

group_loadings <- function(values, fit, components, groups) {
  variables <- variable_names(fit)
  pooled <- seq_len(length(variables) * length(components))
  data.frame(
    group = rep(groups, each = length(pooled)),
    component = rep(components, each = length(variables)),
    variable = variables, loading = values[-pooled], pooled = values[pooled]
  )
}

differing_items <- function(loadings, size) {
  by_group <- matrix_columns(matrix(loadings$loading, prod(size)))
  ranges <- matrix(do.call(pmax, by_group) - do.call(pmin, by_group), size[1L])
  widest <- seq_len(size[1L]) + size[1L] * (max.col(ranges, "first") - 1L)
  items <- data.frame(loadings[widest, c("variable", "component")], difference = ranges[widest])
  `rownames<-`(items[order(-items$difference), ], NULL)
}
