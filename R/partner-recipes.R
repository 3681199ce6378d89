#' A recipes step
#'
#' Replaces the selected columns by their principal component scores. It is used as
#' `recipes::step_pca()` is, but centres by default and takes the arguments of
#' [pca_fit()], such as `missing = "impute"` and `adjust`.
#'
#' `num_comp` and `threshold` can be marked with `tune()`. As in other unsupervised
#' steps, frequency weights are used and importance weights are ignored. To use
#' importance weights as sampling weights, add `weight_type = "sampling"` to `options`.
#'
#' @param recipe A recipe.
#' @param ... Selectors of the columns, as in other steps.
#' @param num_comp `NULL` or a whole number: how many components to keep. `NULL` keeps
#'   all, and 0 leaves the columns as they are.
#' @param threshold `NULL`, `NA` or a number up to 1: the share of the variance that the
#'   components must reach. It takes the place of a positive `num_comp`.
#' @param options A named list of other arguments for [pca_fit()].
#' @param prefix A string that starts the names of the new columns.
#' @param role A string: the role of the new columns.
#' @param keep_original_cols A flag: whether the selected columns stay.
#' @param skip A flag: whether `bake()` skips the step for new data.
#' @param id A string that identifies the step.
#' @return The recipe with the step added. `tidy()` on the prepared step gives
#'   the loadings as `terms`, `value`, `component` and `id`, or with
#'   `type = "variance"` the variances, as for `recipes::step_pca()`.
#' @examplesIf rlang::is_installed("recipes")
#' recipe <- recipes::recipe(Species ~ ., data = iris) |>
#'   step_briskpca(recipes::all_numeric_predictors(),
#'     threshold = 0.8, options = list(scale. = TRUE)
#'   )
#' recipes::bake(recipes::prep(recipe), new_data = head(iris))
#' @export
step_briskpca <- function(recipe, ..., num_comp = NULL, threshold = NULL, options = list(),
                          prefix = "PC", role = "predictor", keep_original_cols = FALSE,
                          skip = FALSE, id = recipes::rand_id("briskpca")) {
  rlang::check_installed("recipes")
  if (!is.list(options) || !rlang::is_dictionaryish(options)) {
    abort_argument("options", "a list of named arguments for `pca_fit()`", options)
  }
  if (!rlang::is_string(prefix)) abort_argument("prefix", "a string", prefix)
  unknown <- setdiff(names(options), setdiff(names(formals(pca_fit.default)), c("x", "...")))
  unknown <- unknown[is.na(pmatch(unknown, c("scale.", "rank.")))]
  if (length(unknown) > 0L) {
    abort_briskpca("argument", c(
      "{.arg options} has {.arg {unknown}}, which {.fn pca_fit} does not take.",
      i = "See {.code ?pca_fit} for its arguments."
    ))
  }
  own <- intersect(names(options), c("rank.", "rank", "cutoff", "retx"))
  if (length(own) > 0L) {
    abort_briskpca("argument", c(
      "The step sets {.arg {own}} itself.",
      i = "Remove {cli::qty(length(own))}{?it/them} from {.arg options}, and use {.arg num_comp} \\
       or {.arg threshold}."
    ))
  }
  recipes::add_step(
    recipe,
    recipes::step(
      "briskpca",
      terms = rlang::enquos(...),
      num_comp = num_comp,
      threshold = threshold,
      options = options,
      prefix = prefix,
      role = role,
      keep_original_cols = check_flag(keep_original_cols, "keep_original_cols"),
      trained = FALSE,
      fit = NULL,
      columns = NULL,
      case_weights = NULL,
      skip = skip,
      id = id
    )
  )
}

#' @exportS3Method recipes::prep
prep.step_briskpca <- function(x, training, info = NULL, ...) {
  x$columns <- unname(recipes::recipes_eval_select(x$terms, training, info))
  x$trained <- TRUE
  x["fit"] <- list(NULL)
  count <- if (!is.null(x$num_comp)) check_count(x$num_comp, "num_comp", least = 0L)
  unset <- is.null(x$threshold) || identical(is.na(x$threshold), TRUE)
  share <- if (!unset && !identical(x$threshold, 0)) check_share(x$threshold, "threshold")
  # A grid of thresholds starts at 0, which the first component reaches.
  if (!unset && !identical(count, 0L)) count <- if (is.null(share)) 1L
  weights <- recipes::get_case_weights(info, training)
  weighting <- step_weighting(weights, x$options$weight_type)
  if (!is.null(weights)) x$case_weights <- !is.null(weighting)
  if (length(x$columns) == 0L || identical(count, 0L)) {
    return(x)
  }
  others <- intersect(c(all.vars(x$options$adjust), x$options$cluster), names(training))
  x$columns <- setdiff(x$columns, others)
  x$fit <- rlang::inject(pca_fit(
    training[c(x$columns, others)],
    retx = FALSE, rank. = count, cutoff = share, !!!overlay(x$options, weighting)
  ))
  x
}

step_weighting <- function(weights, type) {
  if (inherits(weights, "hardhat_frequency_weights")) type <- type %||% "frequency"
  if (!is.null(weights) && !is.null(type)) {
    list(weights = as.double(unclass(weights)), weight_type = type)
  }
}

#' @exportS3Method recipes::bake
bake.step_briskpca <- function(object, new_data, ...) {
  if (is.null(object$fit)) {
    return(new_data)
  }
  absent <- setdiff(object$columns, names(new_data))
  if (length(absent) > 0L) abort_absent(absent, "new_data")
  scores <- predict(object$fit, new_data)
  if (!object$keep_original_cols) new_data[object$columns] <- NULL
  names <- recipes::names0(ncol(scores), object$prefix)
  taken <- column_labels(names, which(names %in% names(new_data)))
  if (length(taken) > 0L) {
    abort_briskpca("duplicate_names", c(
      "The data already have {columns_phrase(taken, 'column')}.",
      i = "Give the step another {.arg prefix}."
    ))
  }
  new_data[names] <- matrix_columns(scores)
  new_data
}

#' @export
print.step_briskpca <- function(x, width = max(20, getOption("width") - 30), ...) {
  recipes::print_step(
    x$columns, x$terms, x$trained, "PCA with ", width,
    case_weights = x$case_weights
  )
  invisible(x)
}

#' @export
tidy.step_briskpca <- function(x, type = "coef", ...) {
  check_choice(type, "type", c("coef", "variance"))
  if (is.null(x$fit)) {
    terms <- if (x$trained) character() else unname(recipes::sel2char(x$terms))
    return(data.frame(
      terms = terms,
      value = rep(NA_real_, length(terms)),
      component = rep(NA_character_, length(terms)),
      id = rep(x$id, length(terms))
    ))
  }
  if (type == "variance") {
    return(cbind(step_variances(x$fit), id = x$id))
  }
  loadings <- tidy(x$fit, "loadings")
  component <- recipes::names0(max(loadings$PC), x$prefix)[loadings$PC]
  data.frame(terms = loadings$column, value = loadings$value, component = component, id = x$id)
}

step_variances <- function(fit) {
  kinds <- c("variance", "cumulative variance", "percent variance", "cumulative percent variance")
  known <- known_spectrum(open_model(fit))
  values <- c(known$std.dev^2, cumsum(known$std.dev^2), 100 * c(known$percent, known$cumulative))
  k <- nrow(known)
  data.frame(terms = rep(kinds, each = k), value = unname(values), component = seq_len(k))
}

#' @importFrom generics required_pkgs
#' @export
required_pkgs.step_briskpca <- function(x, ...) "briskpca"

#' @importFrom generics tunable
#' @export
tunable.step_briskpca <- function(x, ...) {
  tibble::tibble(
    name = c("num_comp", "threshold"),
    call_info = list(
      list(pkg = "dials", fun = "num_comp", range = c(1L, 4L)),
      list(pkg = "dials", fun = "threshold")
    ),
    source = "recipe", component = "step_briskpca", component_id = x$id
  )
}
