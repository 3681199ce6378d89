#' Probabilistic PCA
#'
#' Treats PCA as a statistical model, so that fits with different numbers of
#' components can be compared by their likelihood, and rows may be incomplete.
#'
#' It fits by maximum likelihood the model in which a row is `center + W z + e`,
#' where `z` holds `rank.` standard normal components and `e` is normal noise of
#' equal variance in every column.
#'
#' Complete data have a closed form. With missing values, which must be missing
#' at random, EM maximises the likelihood of the observed ones. It stops when no
#' mean or covariance moves by more than 1e-9 of its scale.
#'
#' Variances have the divisor n. With `scale.`, the model and its likelihood are
#' those of the scaled columns, so compare AIC or BIC only between fits of the
#' same data with the same scaling.
#'
#' @inheritParams pca_fit
#' @inheritParams pca_robust
#' @param rank. A whole number below the number of columns.
#' @param scale. A flag, or a numeric vector with one value per column. `TRUE`
#'   divides each column by the SD of the values it has.
#' @param method A string. `"auto"` uses the closed form where there is one, and
#'   `"em"` always iterates.
#' @param missing A string. `"impute"` uses every row that has a value, and
#'   `"omit"` and `"fail"` are as in [pca_fit()].
#' @param min_observed A number from 0 to 1. A row that has a smaller share of its
#'   values counts in the fit, but gets NA scores, here and in `predict()`.
#' @param max_iter A whole number. More iterations than this are an error.
#' @param retx A flag: whether to return scores. If `FALSE`, the fit holds
#'   nothing about single rows.
#' @param object A fit from `pca_probabilistic()`.
#' @return `pca_probabilistic()` gives a list of class `briskpca_probabilistic`,
#'   with the fields in [briskpca-fit], the matrix `W`, `noise_variance`,
#'   `log_likelihood`, and `trace`: the log-likelihood at each iteration of EM.
#'   Its `x`, and the result of `predict()`, are the posterior means of `z` given
#'   the values that each row has. `logLik()` serves [AIC()] and [BIC()].
#' @seealso [pca_complete()] fills each missing value with its posterior mean.
#' @examples
#' fit <- pca_probabilistic(airquality[1:4], rank. = 1, scale. = TRUE)
#' fit
#' BIC(fit, pca_probabilistic(airquality[1:4], rank. = 2, scale. = TRUE))
#' head(pca_complete(fit, airquality))
#' @export
pca_probabilistic <- function(x, ...) UseMethod("pca_probabilistic")

#' @rdname pca_probabilistic
#' @export
pca_probabilistic.default <- function(x, rank. = 2, scale. = FALSE, method = "auto",
                                      missing = "impute", max_iter = 10000, retx = TRUE,
                                      supplementary = NULL, threads = NULL, ...,
                                      adjust = NULL, cluster = NULL, level = "total",
                                      na_codes = NULL, levels = NULL, screen = TRUE,
                                      min_observed = 0.5) {
  check_no_dots(...)
  check_flag(retx, "retx")
  table <- unweighted_table(x, table_reading())
  options <- fit_options(
    table, TRUE, scale.,
    rank = check_count(rank., "rank."), divisor = "n",
    missing = check_choice(missing, "missing", c("impute", "omit", "fail"))
  )
  options <- add_missing_options(options, NULL, min_observed)
  if (options$rank >= table$p) {
    expected <- sprintf("below the number of columns, %d, to leave room for noise", table$p)
    abort_argument("rank.", expected, rank.)
  }
  options$method <- check_choice(method, "method", c("auto", "em"))
  options$max_iter <- check_count(max_iter, "max_iter", limits$iterations)
  options$scores <- retx
  check_fit_size(table, options)
  table <- adjust_table(table, options, threads)
  iterates <- method == "em" || (missing == "impute" && anyNA(table$sparse$values))
  if (method == "em") check_expansion(table, table$p, "The rows that EM reads", "Fit fewer rows.")
  # Looking for missing values would read every zero of a sparse matrix.
  reading <- options
  if (!iterates && missing == "impute" && !is.null(table$sparse)) reading$missing <- "omit"
  core <- run_core(
    cpp_probabilistic_fit, table, reading,
    threads = threads, messages = probabilistic_failures
  )
  dimnames(core$loadings) <- list(table$names, paste0("PC", seq_len(options$rank)))
  scorer <- posterior_scorer(core$loadings, core$sdev, core$noise_sd)
  incomplete <- missing == "impute" && sum(core$gaps$cells) > 0L
  if (incomplete) scorer$domains <- column_domains(table, options, threads)
  if (retx) {
    filling <- filling_rule(core, scorer$imputer, options$min_observed)
    transform <- filling[c("center", "scale", if (incomplete) c("imputer", "min_observed"))]
    core$scores <- run_core(cpp_project, table, transform, scorer$coefficients, threads = threads)
  }
  report_missing(c(core, list(details = scorer)), table, missing, options)
  spec <- new_spec("probabilistic", table)
  fitted_model(probabilistic_fields(core, table, missing), table, spec, options, scorer, threads)
}

#' @rdname pca_probabilistic
#' @export
pca_probabilistic.formula <- function(formula, data = NULL, subset = NULL, ...,
                                      supplementary = NULL, adjust = NULL, cluster = NULL,
                                      level = "total", na_codes = NULL, levels = NULL,
                                      screen = TRUE) {
  table <- unweighted_formula_table(formula, data, rlang::enquo(subset), table_reading())
  pca_probabilistic.default(table, ...)
}

#' @rdname pca_probabilistic
#' @export
logLik.briskpca_probabilistic <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  p <- nrow(fit$loadings)
  k <- kept_count(fit)
  # The means, any slopes, W up to a rotation, and the noise.
  df <- p * (1 + fit$encoder$adjustment$rank %||% 0) + p * k - k * (k - 1) / 2 + 1
  structure(fit$log_likelihood, df = df, nobs = fit$n, class = "logLik")
}

probabilistic_fields <- function(core, table, missing) {
  noise_sd <- core$noise_sd
  observed <- as.double(table$n) * table$p - sum(as.double(core$gaps$cells))
  if (missing != "impute") observed <- core$n * table$p
  trace <- core$log_likelihoods - observed * log(core$unit)
  log_root_determinant <- sum(log(core$sdev)) + (table$p - length(core$sdev)) * log(noise_sd)
  closed_form <- -core$n * (table$p * (log(2 * pi) + 1) / 2 + log_root_determinant)
  rest <- core$other_shares
  c(core[setdiff(names(core), c("noise_sd", "unit", "log_likelihoods", "other_shares"))], list(
    W = scale_columns(core$loadings, core$sdev * sqrt(pmax(1 - (noise_sd / core$sdev)^2, 0))),
    noise_variance = noise_sd^2,
    trace = trace,
    log_likelihood = if (length(trace) > 0L) trace[[length(trace)]] else closed_form,
    details = if (length(core$sdev) + length(rest) >= min(table$p, core$n - 1)) {
      list(residual = c(sum(rest), sum(rest^2)))
    }
  ))
}

# E(z | x) = (W'W + noise I)^-1 W' (x - center). It is linear, so an incomplete row gets its
# posterior mean when its missing values are filled with theirs.
posterior_scorer <- function(loadings, sdev, noise_sd) {
  shrinkage <- pmax(1 - (noise_sd / sdev)^2, 0)
  list(
    coefficients = scale_columns(loadings, sqrt(shrinkage) / sdev),
    sd = sqrt(shrinkage),
    imputer = list(vectors = loadings, shrinkage = shrinkage)
  )
}

describe_probabilistic <- function(fit) {
  steps <- length(fit$trace)
  list(
    title = "Probabilistic PCA",
    facts = if (steps > 0L) count_of(steps, "EM iteration") else "closed form",
    notes = sprintf(
      "Noise variance %.4g; log-likelihood %.2f.", fit$noise_variance, fit$log_likelihood
    )
  )
}

probabilistic_failures <- list(
  no_noise = c(
    "That many components leave no noise above rounding error, so the likelihood has no maximum.",
    i = "Lower {.arg rank.}, or use {.code scale. = TRUE} if the units differ widely."
  ),
  em_unsettled = c(
    "EM did not converge.",
    i = "Raise {.arg max_iter}, lower {.arg rank.}, or remove the emptiest columns."
  )
)
