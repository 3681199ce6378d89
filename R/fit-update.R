#' Fit again with changes
#'
#' Repeats an analysis, rotation included, with other variables, other rows or
#' other arguments.
#'
#' Components that you named or turned keep their names and directions, wherever
#' they come in the new order. One whose loadings are like those of no new
#' component (a congruence under 0.8) loses its name, with a warning.
#'
#' As with [update()] of a linear model, the terms of a formula and `subset` are
#' evaluated afresh, and what they need from your workspace must still be there.
#' A fit made with `retx = FALSE` does not keep its `subset`, which may name
#' people, so give that again.
#'
#' @param object A fit from any fitting function, or from [pca_rotate()].
#' @param formula `NULL` or a one-sided formula, in which `.` stands for the
#'   variables of the fit.
#' @param data The rows to fit, in any form that the fitting function takes.
#' @param ... Named arguments of the fitting function or, for a rotated fit, of
#'   [pca_rotate()].
#' @return A new model.
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2)
#' update(rotated, ~ . - carb, data = mtcars, method = "promax")
#' @importFrom stats update
#' @rawNamespace S3method(update, briskpca_model, update.briskpca)
#' @export
update.briskpca <- function(object, formula = NULL, data, ...) {
  fit <- open_model(object, "object")
  require_scorer(fit)
  if (is.null(fit$spec$arguments)) refuse_old_format("its call")
  if (!is.null(formula) && !rlang::is_formula(formula, lhs = FALSE)) {
    abort_argument("formula", "NULL or a one-sided formula", formula)
  }
  if (missing(data)) abort_argument("data", "the rows to fit", NULL)
  changes <- rlang::enquos(...)
  if (!rlang::is_dictionaryish(changes)) {
    abort_briskpca("argument", "Each change needs a name of its own, as in {.code rank. = 3}.")
  }
  follow_components(refit(fit, data, formula, as.list(changes), parent.frame()), fit)
}

# Every choice of a call:
#
# model, fitter  The kind of model, and the name of the function that fitted it.
# arguments      That function's arguments, other than the data, their weights and the threads.
# formula        Whether a formula chose the variables, and then its `na.action`.
# weights        The name of their column, or an expression in the columns; NULL if neither.
# subset         The expression that chose the rows; NA if there was one, but it is not kept.
# cluster        The name of the column that groups the rows.
# imputations    How many were pooled.
# design         Whether a survey design was `clustered` and `stratified`.
# start          For sparse PCA, the `fitter` and `arguments` of its ordinary fit.
# rotation       The arguments of pca_rotate().
# components     The `signs` that the user gave the components, and which they `named`.
new_spec <- function(model, table, fitter = paste0("pca_", model), frame = parent.frame()) {
  names <- names(formals(sys.function(sys.parent())))
  passing <- c("x", "cov", "weights", "...", "threads", ".mixed", ".formula")
  arguments <- mget(setdiff(names, passing), frame)
  arguments$supplementary <- names(table$supplementary) %||% arguments$supplementary
  declared <- intersect(c("na_codes", "levels", "screen", "cluster"), names(arguments))
  if ("cluster" %in% declared) declared <- c(declared, "adjust", "level")
  if (!is.null(table$reading)) arguments[declared] <- table$reading[declared]
  # Without its environment, which may hold the data.
  if (!is.null(arguments$adjust)) arguments$adjust <- call("~", arguments$adjust[[2L]])
  spec <- c(list(model = model, fitter = fitter, arguments = arguments), table$origin)
  if (!is.null(spec$subset) && !isTRUE(arguments$retx)) spec$subset <- NA
  spec
}

# The analysis of `fit` on other data. `changes` are quosures, and `env` is the user's workspace.
refit <- function(fit, data, formula, changes, env) {
  spec <- fit$spec
  turning <- !is.null(spec$rotation) & names(changes) %in% names(formals(pca_rotate))
  rotation <- overlay(spec$rotation, lapply(changes[turning], rlang::eval_tidy))
  rotation$variables <- NULL
  changes <- changes[!turning]
  rows <- if (is_imputations(data)) imputation_list(data)[[1L]] else data
  for (name in setdiff(c("weights", "subset"), names(changes))) {
    changes[[name]] <- recall_choice(fit, name, rows, env)
  }
  by_row <- names(changes) %in% c("weights", "subset")
  arguments <- chosen_arguments(spec)
  if (!is.null(spec$start) && !inherits(data, "briskpca_model")) {
    arguments <- c(arguments, chosen_arguments(spec$start))
  }
  arguments$adjust <- eval(arguments$adjust, env)
  arguments <- overlay(arguments, lapply(changes[!by_row], rlang::eval_tidy))
  if (!is.null(changes$weights) && identical(fit$settings$weight_type, "frequency")) {
    arguments$weight_type <- arguments$weight_type %||% "frequency"
  }
  if (!is.null(formula) && !"nominal" %in% names(changes)) {
    arguments$nominal <- terms_among(arguments$nominal, updated_formula(fit, formula, env))
  }
  by_formula <- !is.null(formula) || !is.null(changes$subset) || is_survey_design(rows) ||
    (isTRUE(spec$formula) && !inherits(data, c("briskpca_moments", "briskpca_model")))
  if (by_formula) {
    first <- list(updated_formula(fit, formula, env), data = quote(data))
    if (identical(spec$na.action, "na.omit")) arguments$na.action <- spec$na.action
    arguments <- c(arguments, changes[by_row])
  } else {
    columns <- if (is.data.frame(rows)) rows
    arguments$weights <- if (any(by_row)) weights_argument(changes$weights, columns)
    others <- c(
      arguments$supplementary, arguments$cluster, all.vars(arguments$adjust),
      arguments$weights[[1L]]
    )
    data <- map_imputations(data, \(rows) fitted_columns(fit, rows, others))
    first <- list(quote(data))
  }
  model <- eval(as.call(c(as.name(spec$fitter), first, arguments)))
  if (is.null(spec$rotation)) model else rlang::exec(pca_rotate, model, !!!rotation)
}

# Those of `names` that are terms of the formula, or NULL.
terms_among <- function(names, formula) {
  terms <- names(formula_terms(summands_of(formula[[2L]]), NULL, NULL))
  if (any(names %in% terms)) intersect(names, terms)
}

is_in_memory <- function(data) {
  !is_remote(data) && !inherits(data, c("briskpca_moments", "briskpca_model"))
}

overlay <- function(values, changes) replace(as.list(values), names(changes), changes)

# The arguments that differ from their defaults, since a function may ask whether one was given.
chosen_arguments <- function(spec) {
  defaults <- formals(utils::getS3method(spec$fitter, "default", TRUE) %||% get(spec$fitter))
  if (spec$fitter == "pca_mixed") defaults <- overlay(formals(pca_fit.default), defaults)
  arguments <- spec$arguments
  arguments[!mapply(identical, arguments, as.list(defaults)[names(arguments)])]
}

# The `weights` or the `subset` of the fit as a quosure, or NULL if `data` needs none.
recall_choice <- function(fit, name, data, env) {
  written <- fit$spec[[name]]
  used <- if (name == "subset") !is.null(written) else !is.null(fit$settings$weight_type)
  brought <- inherits(data, c("briskpca_moments", "briskpca_model")) ||
    (name == "weights" && is_survey_design(data))
  if (!used || brought) {
    return(NULL)
  }
  if (name == "weights" && is.null(written) && holds_fitted_rows(fit, data)) {
    written <- fit$rows$weights
  }
  if (is.null(written) || identical(written, NA)) {
    abort_briskpca(name, c(
      "The fit used {.arg {name}}, and cannot tell how that applies to {.arg data}.",
      i = "Give {.arg {name}} again, or {.code {name} = NULL} for none."
    ))
  }
  rlang::new_quosure(written, env)
}

holds_fitted_rows <- function(fit, data) {
  !is.null(fit$x) && !is_remote(data) && NROW(data) == nrow(fit$x) &&
    isTRUE(all.equal(predict(fit, data), fit$x, check.attributes = FALSE))
}

weights_argument <- function(quosure, columns) {
  read <- read_weights(quosure, columns, NULL)
  if (rlang::is_string(read$source)) read$source else read$values
}

# Other columns of `data` stay out of the analysis.
fitted_columns <- function(fit, data, others) {
  wanted <- fit$encoder$variables
  given <- if (is_in_memory(data) && fit$settings$source == "data") colnames(data)
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    return(data)
  }
  positions <- union(match_variables(fit$encoder, data, "data"), which(given %in% others))
  if (is.data.frame(data)) as.data.frame(data)[positions] else data[, positions, drop = FALSE]
}

updated_formula <- function(fit, formula, env) {
  encoder <- fit$encoder
  if (fit$settings$source != "data" || is.null(encoder$variables)) {
    abort_briskpca("formula", c(
      "This fit has no named columns of data for a formula to choose from.",
      i = "Give {.arg data} just the variables that you want."
    ))
  }
  terms <- lapply(encoder$variables, as.name)
  computed <- records_with(encoder$records, "term")
  terms[computed] <- lapply(encoder$variables[computed], str2lang)
  own <- call("(", sum_of(terms))
  sum <- do.call(substitute, list(formula[[2L]] %||% quote(.), list(. = own)))
  rlang::new_formula(NULL, sum, environment(formula) %||% env)
}

least_congruence <- 0.8

# Gives the components of `model` the names and directions that the user gave those of `old`.
follow_components <- function(model, old) {
  chosen <- which(is_named_component(old) | (old$spec$components$signs %||% 1) < 0)
  if (length(chosen) == 0L) {
    return(model)
  }
  found <- align_components(model, old)[chosen, ]
  kept <- !is.na(found$component) & abs(found$congruence) >= least_congruence
  if (!all(kept)) {
    warn_briskpca("lost_component", c(
      "No new component is like {enumerate(component_names(old)[chosen[!kept]])}.",
      i = "Name or turn the new ones with {.fn pca_label} or {.fn pca_flip}."
    ))
  }
  named <- kept & is_named_component(old)[chosen]
  set_components(
    model,
    replace(rep(1, kept_count(model)), found$component[kept], sign(found$congruence[kept])),
    replace(component_names(model), found$component[named], component_names(old)[chosen[named]])
  )
}

# For each component of the `reference`, the `component` of the model that is most like it on the
# variables that they share, and their `congruence`. The most congruent pair is settled first.
align_components <- function(model, reference) {
  found <- data.frame(component = rep(NA_integer_, kept_count(reference)), congruence = NA_real_)
  if (is.null(model$loadings)) {
    return(found)
  }
  shared <- intersect(variable_names(model), variable_names(reference))
  directions <- lapply(list(reference, model), function(fit) {
    loadings <- table_loadings(fit)[match(shared, variable_names(fit)), , drop = FALSE]
    loadings[is.na(loadings)] <- 0
    scale_columns(loadings, 1 / sqrt(colSums(loadings^2)))
  })
  open <- crossprod(directions[[1L]], directions[[2L]])
  while (!all(is.na(open))) {
    best <- arrayInd(which.max(abs(open)), dim(open))
    found[best[1L], ] <- list(best[2L], open[best])
    open[best[1L], ] <- open[, best[2L]] <- NA
  }
  found
}
