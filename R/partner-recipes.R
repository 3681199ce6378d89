#' A recipes step
#'
#' Replaces the selected columns by their principal component scores. Unlike
#' `recipes::step_pca()`, it centres by default. It uses case weights of either
#' kind: importance weights count as sampling weights.
#'
#' @param recipe A recipe.
#' @param ... Selectors of the columns, as in other steps.
#' @param num_comp,threshold `NULL` or a number: the `rank.` and the `cutoff` of
#'   [pca_fit()].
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
  own <- intersect(names(options), c("rank.", "cutoff", "retx"))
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
      skip = skip,
      id = id
    )
  )
}

#' @exportS3Method recipes::prep
prep.step_briskpca <- function(x, training, info = NULL, ...) {
  x$columns <- unname(recipes::recipes_eval_select(x$terms, training, info))
  x$trained <- TRUE
  if (length(x$columns) == 0L) {
    return(x)
  }
  weights <- recipes::get_case_weights(info, training)
  weighting <- if (!is.null(weights)) {
    type <- if (inherits(weights, "hardhat_frequency_weights")) "frequency" else "sampling"
    list(weights = as.double(unclass(weights)), weight_type = type)
  }
  x$fit <- rlang::inject(pca_fit(
    training[x$columns],
    retx = FALSE, rank. = x$num_comp, cutoff = x$threshold, !!!x$options, !!!weighting
  ))
  x
}

#' @exportS3Method recipes::bake
bake.step_briskpca <- function(object, new_data, ...) {
  if (is.null(object$fit)) {
    return(new_data)
  }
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
  recipes::print_step(x$columns, x$terms, x$trained, "PCA with ", width)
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
