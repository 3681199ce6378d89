#' Missing values by maximum likelihood
#'
#' `pca_fit(missing = "impute")` uses every value that was observed, and gives
#' scores to incomplete rows. It estimates the means and covariances by maximum
#' likelihood, with the EM algorithm. The uncertainty of each missing value
#' counts towards the variance, so the leading components are not inflated, as
#' they are when filled values are analysed as if they had been observed.
#'
#' The values must be missing at random: whether one is missing may depend on
#' the other analysed values of its row, but not on the value itself. The
#' likelihood is that of a normal distribution, and is weighted if the fit is.
#'
#' # The model
#'
#' If every pair of columns is observed together in at least three times as many
#' rows as there are columns, the covariance matrix is unrestricted. With
#' `divisor = "n"` it then equals that of `norm::em.norm()`, and of the saturated
#' model in lavaan. Under sampling weights, rows are counted by Kish's effective
#' size.
#'
#' Otherwise, or if EM does not converge for that matrix, the missing values are
#' described by a few components and noise, as in [pca_probabilistic()] of the
#' standardised columns. The number of components is the number that stand out
#' from noise, up to 50 or a third of all. The fit then analyses the covariance
#' matrix that the complete data are expected to have under that model.
#'
#' A message says which model was used. To choose it yourself, set
#' `impute_rank`: one less than the number of columns gives the unrestricted
#' matrix. `rank.` never changes the estimate.
#'
#' With fewer rows than columns, the components are those of the filled rows, and
#' the variance that filling leaves out is shared among them.
#'
#' # When the estimate is biased
#'
#' In simulations of 500 or more rows with up to 30% of the values missing, the
#' share of three components was on average within half a percentage point of that
#' of the complete data. That held for skewed items, for weights, and for normal
#' items whose missingness depended on other items. It fails in two cases, which
#' the message, the printed fit and the report point out:
#'
#' * With 50 or 100 rows and 20 to 30% missing, the share was too high by up to
#'   about a point. The intervals of [pca_bootstrap()] allow for that bias.
#' * When strongly skewed items were also missing according to other items, it was
#'   too high by up to two points, and the intervals are printed as rough. For such
#'   data, consider multiple imputation by a method that does not assume normality.
#'
#' # Scores
#'
#' An incomplete row is scored with each missing value at its expected value,
#' given the rest of the row. Such scores lie nearer to zero than those of
#' complete rows, so the variances of the scores are below the eigenvalues.
#' Whitening and rotation divide by the SDs of the components, which keeps every
#' row on the scale of a complete one.
#'
#' A row that has less than `min_observed` of its values still counts in the
#' estimate, but its scores are NA. [pca_complete()] gives the filled values.
#'
#' @name pca_missing
#' @seealso [pca_imputations] for multiple imputation, and [pca_correlations] for
#'   Spearman and polychoric correlations.
#' @examples
#' fit <- pca_fit(airquality[1:4], scale. = TRUE, missing = "impute")
#' summary(fit)
#' head(pca_complete(fit, airquality))
NULL

add_missing_options <- function(options, impute_rank, min_observed) {
  if (!is.null(impute_rank) && options$missing != "impute") {
    abort_briskpca("argument", c(
      "{.arg impute_rank} has no effect with {.code missing = \"{options$missing}\"}.",
      i = "Add {.code missing = \"impute\"}."
    ))
  }
  if (options$missing == "pairwise" && !isTRUE(options$center)) {
    abort_briskpca("argument", c(
      "{.code missing = \"pairwise\"} centres each pair on its own means.",
      i = "Use {.code center = TRUE}, or another rule for missing values."
    ))
  }
  options$impute_rank <- if (!is.null(impute_rank)) check_count(impute_rank, "impute_rank")
  if (!is_number(min_observed) || min_observed < 0 || min_observed > 1) {
    abort_argument("min_observed", "a share from 0 to 1 (0.5 for half of a row)", min_observed)
  }
  options$min_observed <- as.double(min_observed)
  options
}

# The part of a scorer that fills missing values, and says what they may be.
filling_scorer <- function(imputer, table, options, threads) {
  list(imputer = imputer, domains = column_domains(table, options, threads))
}

# What the core needs to fill the missing values of a table.
filling_rule <- function(transform, imputer, min_observed) {
  # A model without a standardisation of its own shares that of the fit.
  imputer <- overlay(transform[c("center", "scale")], imputer)
  c(transform[c("center", "scale")], list(imputer = imputer, min_observed = min_observed))
}

# Gives a `core` fit the scores of these `values`, and their distances if it is truncated.
add_scores <- function(core, values, threads) {
  transform <- core[c("center", "scale")]
  core$scores <- run_core(
    cpp_project, table_of(values), transform, core$loadings,
    threads = threads
  )
  if (ncol(core$loadings) < ncol(values)) {
    core$squared_lengths <- unname(colSums(((t(values) - core$center) / core$scale)^2))
  }
  core
}

# Whether correlations come from the rows that have both values.
uses_pairs <- function(options) {
  ranked <- (options$correlation %||% "pearson") != "pearson"
  options$missing == "pairwise" || (options$missing == "impute" && ranked)
}

describe_imputer <- function(imputer) {
  if (isTRUE(imputer$unrestricted)) {
    "an unrestricted covariance matrix"
  } else {
    paste(count_of(length(imputer$shrinkage), "component"), "and noise")
  }
}

report_missing <- function(core, table, missing, options = list(missing = missing)) {
  cells <- core$gaps$cells
  if (sum(cells) == 0L) {
    return(invisible())
  }
  omitted <- core$gaps$omitted
  # Rows that are left out as empty lack every column, so name no column.
  partial <- cells - if (missing == "omit") table$uncovered %||% 0 else omitted
  if (isTRUE(table$uncovered == omitted) && sum(partial) == 0) {
    return(invisible())
  }
  # A nominal variable's value is missing once, though all its indicators are.
  variables <- column_variables(table$encoder)
  indicator <- is_indicator(table$encoder)
  partial[indicator & duplicated(variables)] <- 0L
  table$names[indicator] <- table$encoder$variables[variables[indicator]]
  worst <- order(-partial)[seq_len(sum(partial > 0L))]
  # Only the first few counts are shown, and formatting more would take longer than a small fit.
  numbers <- format_count(c(omitted, table$n, utils::head(partial[worst], 8L)))
  counts <- sprintf("%s (%s)", column_labels(table$names, worst), numbers[2L + seq_along(worst)])
  action <- c(
    if (missing == "omit") {
      sprintf("Omitted %s of %s rows for missing values.", numbers[1L], numbers[2L])
    },
    if (uses_pairs(options)) {
      sprintf(
        "Each pair of columns uses the rows that have both; the fewest is %s.", format_count(core$n)
      )
    },
    if (missing == "impute") {
      sprintf(
        "Imputed %s by maximum likelihood, with %s.",
        count_of(sum(partial), "value"), describe_imputer(core$details$imputer)
      )
    }
  )
  unscored <- if (missing == "impute" && !is.null(core$scores)) sum(is.na(core$scores[, 1L]))
  notes <- c(
    if (length(counts) > 0L) sprintf("Missing in %s.", enumerate(counts)),
    if (!is.null(table$missing_codes)) "The counts include codes that the file declares missing.",
    if (missing != "omit" && omitted > 0L) sprintf("Omitted %s.", count_of(omitted, "empty row")),
    if (isTRUE(unscored > omitted)) {
      sprintf(
        "No scores for %s with under %g%% of the values; see `min_observed`.",
        count_of(unscored - omitted, "row"), 100 * options$min_observed
      )
    },
    imputation_doubt_notes(core)
  )
  inform_text("missing", paste(action, collapse = " "), notes)
  if (uses_pairs(options)) report_repair(core$details, "pairwise")
}

report_repair <- function(repair, kind) {
  negative <- repair$negative_eigenvalues
  if (length(negative) == 0L) {
    return(invisible())
  }
  warn_briskpca("repaired", c(
    "The {kind} correlations had {length(negative)} negative eigenvalue{?s}, down to \\
     {signif(min(negative), 3)}, and were repaired.",
    i = "No correlation changed by more than {signif(repair$largest_change, 3)}."
  ))
}

na_action_name <- function(action) {
  known <- c("na.exclude", "na.omit", "na.fail", "na.pass")
  if (is.function(action)) {
    same <- vapply(known, function(name) identical(action, getExportedValue("stats", name)), NA)
    if (any(same)) action <- known[same]
  }
  check_choice(action, "na.action", known)
}

# What na.omit() does in prcomp(): scores for complete rows only.
drop_unscored_rows <- function(fit) {
  unscored <- if (!is.null(fit$gaps) && !is.null(fit$x)) which(is.na(fit$x[, 1L]))
  if (length(unscored) == 0L) {
    return(fit)
  }
  scored <- seq_len(nrow(fit$x))[-unscored]
  fit$na.action <- structure(unscored, class = "omit")
  fit$x <- fit$x[scored, , drop = FALSE]
  fit$rows <- rapply(fit$rows, function(column) column[scored], how = "replace")
  sealed(fit)
}
