#' Sparse PCA
#'
#' An ordinary component gives every variable some weight, which makes it hard to read
#' and means that every variable must be measured. `pca_sparse()` finds components that
#' each use only a few variables. Say how many with `nonzero`, or give a `penalty` and
#' let the data decide.
#'
#' # The method
#'
#' It is the elastic net method of `elasticnet::spca()`. For the covariance or
#' correlation matrix S, it seeks an orthonormal A and a sparse B that minimise the sum
#' over components of
#'
#' `b'Sb - 2 a'Sb + ridge * mean(diag(S)) * sum(b^2) + penalty * sum(abs(b))`.
#'
#' With `nonzero`, each penalty is lowered as far as that count allows. The
#' search starts from ordinary PCA and ends at a local optimum. Components stay
#' in the order of `nonzero` or `penalty`. With `nonzero`, components can trade
#' variables for ever. So after 1,000 iterations each keeps the variables and the
#' penalty that it has, and only the loadings go on to converge.
#'
#' Sparse components are correlated, so their variances would count some of the
#' data twice. `eigenvalues` and `contribution` hold the *adjusted* variance: the
#' part of each component that those before it do not explain.
#'
#' @param x Data or a formula, as for [pca_fit()]. It can also be a fit with all
#'   its components, such as `pca_cov(matrix)` for a published matrix.
#' @param data `NULL`, a data frame or a survey design, for a formula.
#' @param nonzero `NULL` or whole numbers: how many variables each component
#'   uses. At most 2,000, unless it is all of them.
#' @param penalty `NULL` or numbers of at least 0, in units of variance: the lasso
#'   penalty of each component. Give this or `nonzero`.
#' @param rank. `NULL` or a whole number: the number of components. The default
#'   is the length of `nonzero` or `penalty`. A single value of those is repeated.
#' @param ... Arguments of [pca_fit()], such as `scale.`, `subset`, `weights`,
#'   `missing`, `supplementary` and `retx`.
#' @param ridge A number from 1e-10 up. Larger values let correlated variables
#'   share a component more evenly.
#' @param max_iter A whole number. More iterations than this are an error.
#' @inheritParams pca_fit
#' @return `pca_sparse()` gives a list of class `briskpca_sparse`, with the fields
#'   in [briskpca-fit], the count of `nonzero` loadings by component, the
#'   `correlation` between components, and `iterations`.
#' @examples
#' fit <- pca_sparse(mtcars, nonzero = c(4, 3), scale. = TRUE)
#' fit
#' predict(fit, mtcars[1:2, ])
#'
#' pca_sparse(pca_cov(Harman23.cor), penalty = 0.3, rank. = 2)
#' @export
pca_sparse <- function(x, ...) UseMethod("pca_sparse")

#' @rdname pca_sparse
#' @export
pca_sparse.formula <- function(x, data = NULL, ...) pca_sparse.default(x, ..., data = data)

#' @rdname pca_sparse
#' @export
pca_sparse.default <- function(x, nonzero = NULL, penalty = NULL, rank. = NULL, ..., ridge = 1e-6,
                               max_iter = 20000, threads = NULL) {
  request <- sparse_request(nonzero, penalty, rank., ridge, max_iter)
  dense <- dense_start(x, ..., threads = threads)
  p <- nrow(dense$loadings)
  real <- !is_null_component(dense)
  request$amounts <- sparse_amounts(request, p, sum(real))
  # The core works in units of the mean variance.
  unit <- dense$sdev[[1L]] / sqrt(p * dense$contribution[[1L]])
  if (request$by == "penalty") request$amounts <- request$amounts / unit / unit
  core <- run_core(
    cpp_sparse_fit, dense$loadings[, real, drop = FALSE], p * dense$contribution[real], request,
    threads = threads, messages = sparse_failures
  )

  spec <- overlay(dense$spec, new_spec("sparse", NULL))
  spec$components <- NULL
  spec$start <- dense$spec[c("fitter", "arguments")]
  fit <- sparse_model(core, dense, spec, unit, threads)
  short <- if (request$by == "nonzero") which(fit$nonzero < request$amounts)
  if (length(short) > 0L) {
    inform_briskpca("fewer_loadings", c(
      "Fewer variables than {.arg nonzero} allows are used in {enumerate(names(short))}.",
      i = "The others tie for the last place, or add nothing."
    ))
  }
  fit
}

sparse_request <- function(nonzero, penalty, rank, ridge, max_iter) {
  if (is.null(nonzero) == is.null(penalty)) {
    abort_briskpca("argument", c(
      "Supply one of {.arg nonzero} and {.arg penalty}.",
      i = "{.code nonzero = c(5, 3)} asks for two components, of five and three variables."
    ))
  }
  by <- if (is.null(penalty)) "nonzero" else "penalty"
  amounts <- nonzero %||% penalty
  if (!is.numeric(amounts) || length(amounts) == 0L || !all(is.finite(amounts) & amounts >= 0)) {
    abort_argument(by, "finite numbers that are not negative", amounts)
  }
  rank <- check_count(rank %||% length(amounts), "rank.")
  if (!length(amounts) %in% c(1L, rank)) {
    abort_argument(by, sprintf("one number or %d, to match `rank.`", rank), amounts)
  }
  if (check_positive(ridge, "ridge") < 1e-10) abort_argument("ridge", "at least 1e-10", ridge)
  list(
    by = by, amounts = amounts, rank = rank, ridge = ridge, most_nonzero = limits$nonzero,
    max_iter = check_count(max_iter, "max_iter", limits$iterations)
  )
}

# One value per component.
sparse_amounts <- function(request, p, available) {
  if (request$rank > available) {
    abort_briskpca("argument", c(
      "The data have {available} component{?s} above rounding error, not {request$rank}.",
      i = "Ask for fewer."
    ))
  }
  if (request$by == "nonzero") {
    lapply(request$amounts, check_count, "nonzero", p)
    if (any(request$amounts > limits$nonzero & request$amounts < p)) {
      abort_failure(list(status = "too_large"), NULL, sparse_failures)
    }
  }
  rep_len(as.double(request$amounts), request$rank)
}

# Ordinary PCA with all its components, which together give S.
dense_start <- function(.x, ..., threads) {
  is_fit <- inherits(.x, c("briskpca", "briskpca_model"))
  if (is_fit && ...length() > 0L) {
    abort_briskpca("argument", c(
      "When {.arg x} is a fit, the arguments of {.fn pca_fit} have no effect.",
      i = "Give them to the call that makes the fit."
    ))
  }
  dense <- tryCatch(
    if (is_fit) open_model(.x, "x") else pca_fit(.x, ..., threads = threads),
    briskpca_error_too_large = function(error) {
      abort_briskpca("too_large", c(
        "Sparse PCA starts from all the ordinary components, and these data have too many.",
        i = "Select fewer rows or columns; see {.code ?pca_limits}."
      ))
    }
  )
  if (is.null(dense$solver) || dense$cumulative[[kept_count(dense)]] < 1 - 1e-10) {
    abort_briskpca("argument", c(
      "Sparse PCA starts from all the ordinary components.",
      i = "Fit those without {.arg rank.}, {.arg cutoff} or {.arg tol}."
    ))
  }
  dense
}

sparse_model <- function(core, dense, spec, unit, threads) {
  names <- paste0("PC", seq_len(ncol(core$loadings)))
  loadings <- `dimnames<-`(core$loadings, list(rownames(dense$loadings), names))
  sds <- sqrt(diag(core$covariance)) * unit
  # With S = V L V', a component is L^1/2 V' b in the coordinates of the whitened ordinary ones.
  mixing <- crossprod(dense$loadings, loadings)
  map <- scale_columns(mixing * kept_sdev(dense), 1 / sds)
  fields <- c(unclass(dense)[c("center", "scale", "column_sd", "n", "effective_n", "gaps")], list(
    loadings = loadings,
    sdev = sqrt(core$adjusted) * unit,
    contribution = core$adjusted / nrow(loadings),
    nonzero = colSums(loadings != 0) |> vapply(as.integer, 1L),
    correlation = `dimnames<-`(stats::cov2cor(core$covariance), list(names, names)),
    structure = scaled_loadings(dense) %*% map,
    iterations = core$iterations,
    details = dense$details
  ))
  fields$details$residual <- residual_moments(dense$contribution, qr.Q(qr(map)))
  scorer <- list(sd = sds, imputer = dense$scorer$imputer, domains = dense$scorer$domains)
  fit <- derived_model(dense, fields, spec, scorer, mixing, threads)
  if (!is.null(fit$x) && kept_count(dense) < nrow(loadings)) {
    # Rows of weight zero need not lie in the span of too few eigenvectors.
    fit$x[dense$rows$weights == 0, ] <- NA
  }
  sealed(fit)
}

# The trace of R = L^1/2 (I - U U') L^1/2 and of its square, for the eigenvalues L.
residual_moments <- function(shares, basis) {
  held <- crossprod(basis * sqrt(shares))
  c(sum(shares) - sum(diag(held)), sum(shares^2) - 2 * sum((basis * shares)^2) + sum(held^2))
}

describe_sparse <- function(fit) {
  list(
    title = paste("Sparse PCA of the", fit[["matrix"]] %||% matrix_name(fit)),
    facts = paste("nonzero loadings", enumerate(fit$nonzero)),
    notes = "Variances are adjusted for the correlation between components."
  )
}

sparse_failures <- list(
  empty_component = c(
    "No variable is left in {columns_phrase(failure$columns, 'component')}.",
    i = "Lower {.arg penalty}, or raise {.arg nonzero}. Copies of a column can only enter together."
  ),
  repeated_component = c(
    "Component {failure$columns} adds nothing to those before it.",
    i = "Ask for fewer components, or for more variables in each."
  ),
  too_large = c(
    "A sparse component can use at most {limit_text('nonzero')} variables.",
    i = "Raise {.arg penalty}, or lower {.arg nonzero}."
  ),
  sparse_unsettled = c(
    "The sparse loadings did not converge.",
    i = "If the variances differ widely, use {.code scale. = TRUE}.",
    i = "Otherwise raise {.arg max_iter} or {.arg ridge}, or ask for fewer components."
  )
)
