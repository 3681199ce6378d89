#' Prepare a fit or a summary for another institution
#'
#' `pca_share()` returns a fit, or a summary from [pca_moments()], that holds nothing
#' about single people. It still scores new patients, or merges with other sites'
#' summaries. Printing it lists everything that it holds, for whoever has to approve
#' its release.
#'
#' # What is removed, and what is refused
#'
#' The scores, row names, weights, distances and supplementary columns are removed,
#' and so is the `subset`. Some things cannot be removed without changing the model,
#' so these are errors:
#'
#' * Too few people. There must be `min_cell` more than the columns and covariates.
#'   With a `cluster`, each cluster counts as one person.
#' * A category, a yes/no column or any other column in which fewer than `min_cell`
#'   people differ from the rest, as a variable or as a covariate. A covariance with
#'   such a column gives the mean of those few. So do two yes/no columns that differ
#'   in only a few rows, which are refused wherever their covariance is held.
#' * In a fit within clusters, a column that changes in only a few of them. In an adjusted
#'   fit of incomplete rows, a variable that only a few people of one category have.
#' * In a pairwise summary, a few rows that have a pair of columns, or that have one
#'   column and lack another.
#' * A term that stores somebody's value, such as the outer knots of `ns(age, 2)` or
#'   the maximum in `I(x / max(x))`. Write round numbers in their place.
#' * A kernel fit, which stores rows.
#'
#' # What this does not promise
#'
#' This is disclosure control, not differential privacy. No noise is added. Two
#' releases whose people differ by one reveal that person, as does one release to
#' somebody who knows all the other rows. An extreme value can show in a variance.
#' So release each cohort once, and follow your institution's own rules as well.
#'
#' @param x A fit of any model, or a summary from [pca_moments()].
#' @param min_cell A whole number from 2 to 50: the fewest people that any figure may
#'   describe.
#' @param ... Passed to the usual `print()` method.
#' @return `x` without what it knew of single people, and with the further class
#'   `briskpca_shared`. Save it with [saveRDS()].
#' @seealso [pca_drift()], for the receiver to check that the score suits their cohort.
#' @examples
#' fit <- pca_fit(~ mpg + hp + log(disp), mtcars, adjust = ~am, scale. = TRUE, rank. = 1)
#' shared <- pca_share(fit)
#' shared
#' predict(shared, mtcars[1:2, ])
#'
#' try(pca_share(pca_fit(~ mpg + hp, mtcars, adjust = ~ factor(carb))))
#' @export
pca_share <- function(x, min_cell = 5) {
  min_cell <- check_count(min_cell, "min_cell", largest_cell, 2L)
  if (inherits(x, "briskpca_moments")) {
    shared <- open_moments(x, "x")
    check_disclosure(shared$cells, shared$encoder, min_cell)
    check_summary_cells(shared, min_cell)
    shared <- unclass(shared)[names(shared) %in% moment_fields]
    class(shared) <- "briskpca_moments"
  } else {
    fit <- open_model(x, "x")
    if (is.null(fit$loadings)) {
      abort_briskpca("disclosure", c(
        "A kernel fit stores rows or their kernel values, and cannot score without them.",
        i = "Share a linear model."
      ))
    }
    if (identical(fit$settings$source, "data")) check_fit_cells(fit, min_cell)
    shared <- without_people(fit)
  }
  shared$min_cell <- min_cell
  class(shared) <- union("briskpca_shared", class(shared))
  shared
}

moment_fields <- c(
  "n", "sums", "pairs", "gaps", "cells", "seen", "weight_type", "effective_n", "encoder",
  "format_version"
)

# The fields of the other models that describe no row.
summary_fields <- c(
  "structure", "phi", "communalities", "variance", "rotmat", "congruence", "unrotated", "nonzero",
  "correlation", "iterations", "matrix", "W", "noise_variance", "trace", "log_likelihood", "limits",
  "cover"
)

# Only what is known to be a summary stays, so whatever a user has attached goes too.
without_people <- function(fit) {
  kept <- unclass(fit)[names(fit) %in% c(names(model_fields), summary_fields)]
  kept[c("x", "rows", "supplementary")] <- list(NULL)
  if (!is.null(kept$unrotated)) kept$unrotated <- without_people(kept$unrotated)
  if (!is.null(kept$spec$subset)) kept$spec$subset <- NA
  if (!is.null(kept$spec$arguments$retx)) kept$spec$arguments$retx <- FALSE
  sealed(structure(kept, class = setdiff(class(fit), "briskpca_shared")))
}

#' @rdname pca_share
#' @export
print.briskpca_shared <- function(x, ...) {
  NextMethod()
  holdings <- if (inherits(x, "briskpca_moments")) summary_holdings(x) else fit_holdings(x)
  writeLines(c(
    "", sprintf("Prepared for sharing, with min_cell = %d. It holds:", x$min_cell),
    as_bullets(c(holdings, encoder_holdings(x$encoder))),
    strwrap(paste(
      "It holds no row, score or name of a person. This is disclosure control, not differential",
      "privacy: two releases that differ by one person reveal that person."
    ))
  ))
  invisible(x)
}

summary_holdings <- function(moments) {
  c(
    "Counts of rows and of missing values, and the total weight.",
    paste0(
      "The mean and spread of each column, and the correlation of each pair",
      if (!is.null(moments$pairs)) ", on the rows that have both", "."
    )
  )
}

fit_holdings <- function(fit) {
  base <- fit$unrotated %||% fit
  c(
    "Counts of rows and of missing values, and the arguments of the call.",
    "The centre and spread of each variable.",
    sprintf("The variances of the components, and the loadings of %d.", kept_count(base)),
    if (!is.null(fit$details$correlations)) "The correlation matrix.",
    if (length(base$scorer$imputer) > 0L) {
      "A model that fills missing values, with any bounds widened to round numbers."
    },
    if (!is.null(fit$encoder$adjustment$covariates)) {
      "The mean and spread of each covariate, and its slope on each variable."
    },
    if (has_levels(fit)) "The number of clusters, and the share of the variance between them."
  )
}

# Every name, category and constant.
encoder_holdings <- function(encoder) {
  encoder <- joint_encoder(encoder)
  records <- if (!is.null(encoder$records)) stats::setNames(encoder$records, encoder$variables)
  terms <- vapply(Filter(is.language, field_of(records, "term")), deparse1, "")
  records <- c(records, do.call(c, unname(field_of(records, "inputs"))))
  words <- lapply(records, function(one) c(one$levels, one$skipped, names(one$value_labels)))
  words <- vapply(words[lengths(words) > 0L], function(x) toString(quoted(unique(x))), "")
  c(
    if (!is.null(encoder$variables)) {
      paste0("The names, and any labels and missing codes, of ", toString(encoder$variables), ".")
    },
    unique(sprintf("The categories of %s: %s.", names(words), words)),
    sprintf("The term %s, stored as %s.", names(terms), terms)[names(terms) != terms]
  )
}
