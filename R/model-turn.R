#' Name and turn components
#'
#' `pca_label()` gives components names of your own, and `pca_flip()` reverses
#' their signs. Both return the model, and the change then holds everywhere: in
#' scores, tables, plots, equations, SQL and intervals.
#'
#' A component's sign is arbitrary. The package makes its loadings add up to a
#' positive number, so an index of assets may well score the poorest highest. A
#' marker says which way the component should point, whatever the sample.
#'
#' @param fit A fit from any fitting function, or from [pca_rotate()].
#' @param ... Strings, each named by what a component is to be called. The string
#'   is a marker variable. The name goes to the component on which the marker
#'   loads most, which is turned so that the marker loads positively or, after a
#'   `-`, negatively. The components keep their order.
#' @param components An integer or character vector: the components to reverse.
#' @return The model.
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2)
#' named <- pca_label(rotated, Lightness = "-wt", Speed = "-qsec")
#' named
#' head(predict(pca_flip(named, "Speed")))
#' @export
pca_label <- function(fit, ...) {
  fit <- open_model(fit)
  require_loadings(fit)
  markers <- rlang::list2(...)
  if (!rlang::is_dictionaryish(markers) || !all(vapply(markers, rlang::is_string, NA))) {
    abort_briskpca("argument", c(
      "Each component needs a name of its own, and one marker variable as a string.",
      i = "Write {.code pca_label(fit, Name = \"{variable_names(fit)[1]}\")}."
    ))
  }
  variables <- variable_names(fit)
  found <- signed_variables(unlist(markers), variables)
  markers <- found$names

  loadings <- scaled_loadings(fit)[match(markers, variables), , drop = FALSE]
  homes <- max.col(abs(loadings), "first")
  marked <- loadings[cbind(seq_along(homes), homes)]
  names <- replace(component_names(fit), homes, names(markers))
  check_markers(markers, homes, marked, names, fit)
  signs <- replace(rep(1, length(names)), homes, sign(marked) * found$signs)
  set_components(fit, signs, names)
}

# The `names` and `signs` of variables that may be written with a minus before them.
signed_variables <- function(written, variables) {
  negative <- !written %in% variables & startsWith(as.character(written), "-")
  written[negative] <- substring(written[negative], 2L)
  if (!all(written %in% variables)) abort_absent(setdiff(written, variables), "fit")
  list(names = written, signs = ifelse(negative, -1, 1))
}

check_markers <- function(markers, homes, marked, names, fit) {
  shared <- homes == homes[anyDuplicated(homes)]
  problem <- if (any(marked == 0)) {
    "{.var {markers[marked == 0]}} {?loads/load} on no component."
  } else if (any(shared)) {
    "{.var {markers[shared]}} load most on the same component, \\
     {component_names(fit)[homes[shared][1]]}."
  } else if (anyDuplicated(tolower(names)) > 0L) {
    "Two components would be called {.val {names[anyDuplicated(tolower(names))]}}."
  }
  if (!is.null(problem)) {
    abort_briskpca("marker", c(problem, i = "Choose another; {.fn pca_table} shows the loadings."))
  }
}

#' @rdname pca_label
#' @export
pca_flip <- function(fit, components) {
  fit <- open_model(fit)
  if (missing(components) || is.null(components)) {
    abort_argument("components", "the numbers or names of components", NULL)
  }
  set_components(fit, replace(rep(1, kept_count(fit)), check_components(components, fit), -1))
}

# The fields that have a column for each component, a row and a column, or a value.
by_column <- list(
  "loadings", "rotation", "x", "structure", "rotmat", "W", c("scorer", "coefficients"),
  c("supplementary", "correlations")
)
by_pair <- list("phi", "correlation", c("details", "score_covariance"))
by_value <- list(
  "eigenvalues", "contribution", "cumulative", "variance", "nonzero", "intercept", "congruence"
)

# Multiplies each component by its sign, and names it. `done` has the signs that a field has had.
set_components <- function(fit, signs, names = component_names(fit), done = list()) {
  old <- component_names(fit)
  edit <- function(paths, change) {
    for (path in paths) {
      value <- Reduce(.subset2, path, fit)
      if (!is.null(value)) fit[[path]] <<- change(value, signs * (done[[path[1L]]] %||% 1))
    }
  }
  turned <- function(x, signs) `colnames<-`(scale_columns(x, if (any(signs < 0)) signs), names)
  edit(by_column, turned)
  edit(by_pair, function(x, signs) turned(t(turned(x, signs)), signs))
  edit(by_value, function(x, signs) stats::setNames(x, names))
  edit("intercept", `*`)
  edit(list(c("supplementary", "centers")), function(x, signs) {
    x[-(1:3)] <- Map(`*`, x[-(1:3)], signs)
    stats::setNames(x, c(names(x)[1:3], names))
  })
  # What the user chose, for update() and for a report.
  chosen <- fit$spec$components %||% list(signs = 1, named = FALSE)
  fit$spec$components <- list(signs = chosen$signs * signs, named = chosen$named | names != old)
  sealed(fit)
}

is_named_component <- function(fit) rep_len(fit$spec$components$named %||% FALSE, kept_count(fit))

# The seal tells whether the user has edited the loadings or the scores.
sealed <- function(fit) {
  fit$seal <- list(loadings = checksums(fit$loadings), x = checksums(fit$x))
  fit
}

# For each column, a weighted sum of evenly spread rows, and the size of its terms.
checksums <- function(x) {
  if (is.numeric(x) && is.matrix(x)) {
    rows <- round(seq(1, nrow(x), length.out = min(nrow(x), max(2e4 %/% ncol(x), 8))))
    terms <- x[rows, , drop = FALSE] * sin(rows)
    unname(rbind(colSums(terms, na.rm = TRUE), colSums(abs(terms), na.rm = TRUE)))
  }
}

# By column, 1 if it is as it was sealed, -1 if it is reversed, and otherwise NA.
edited_signs <- function(x, seal) {
  now <- checksums(x)
  if (!identical(dim(now), dim(seal))) {
    return(NA)
  }
  near <- function(sign) abs(now[1L, ] - sign * seal[1L, ]) <= 1e-10 * seal[2L, ]
  ifelse(near(1), 1, ifelse(near(-1), -1, NA))
}

honor_edits <- function(fit) {
  fields <- Filter(length, unclass(fit)[c("loadings", "rotation", "x")])
  done <- Map(edited_signs, fields, fit$seal[sub("rotation", "loadings", names(fields))])
  if (anyNA(c(done$loadings, done$rotation))) abort_failure(list(status = "damaged_fit"), NULL)
  signs <- Reduce(function(a, b) pmin(a, b, na.rm = TRUE), done, rep(1, kept_count(fit)))
  names <- component_names(fit)
  renamed <- Find(\(x) length(x) == length(names) && any(x != names), lapply(fields, colnames))
  if (any(signs < 0) || !is.null(renamed)) {
    # Scores that were sorted or cut are left as they are.
    done$x <- if (anyNA(done$x)) signs else done$x
    fit <- set_components(fit, signs, renamed %||% names, done)
  }
  if (!is.null(fit$rotation) && !identical(fit$rotation, fit$loadings)) {
    if (any(fit$rotation != fit$loadings)) abort_failure(list(status = "damaged_fit"), NULL)
  }
  fit
}
