#' Score equations
#'
#' The scores as linear functions of the variables in their own units.
#' `cbind(1, X) %*% coef(fit)` equals the scores, and the intercept makes their
#' mean zero.
#'
#' @param object,fit A fit from [pca_fit()] or [pca_cov()]. `coef()` also takes a
#'   robust, sparse or probabilistic fit.
#' @param digits `NULL` or a whole number of significant digits. The default is
#'   the fewest, from 6 up, that reproduce the scores of typical rows to 1e-5 of
#'   their SD.
#' @param ... Must be empty.
#' @return `coef()` gives a numeric matrix whose first row is `(Intercept)`.
#'   `pca_formula()` gives a character vector with one equation per component.
#'   Each is valid R.
#' @examples
#' fit <- pca_power(five_subjects[paste0("x", 1:5)], cutoff = 0.8)
#' coef(fit)
#' pca_formula(fit)
#' @export
pca_formula <- function(fit, digits = NULL) {
  fit <- open_fit(fit)
  transform <- known_transform(fit)
  coefficients <- coef(fit)
  if (!is.null(digits)) digits <- check_count(digits, "digits", 17L)
  # A typical row is a few SDs from the centre.
  reach <- 3 * fit$column_sd * transform$scale
  allowed <- 1e-5 * kept_sdev(fit)
  variables <- equation_variables(fit)

  equations <- vapply(seq_len(kept_count(fit)), function(j) {
    terms <- coefficients[, j]
    shown <- digits %||% fewest_digits(terms, transform$center, reach, allowed[j])
    signs <- ifelse(terms[-1L] < 0, " - ", " + ")
    slopes <- paste0(signs, sprintf("%.*g", shown, abs(terms[-1L])), "*", variables, collapse = "")
    sprintf("z%d = %.*g%s", j, shown, terms[1L], slopes)
  }, "")
  structure(equations, names = colnames(coefficients), class = "briskpca_formula")
}

fewest_digits <- function(terms, center, reach, allowed) {
  for (digits in 6:16) {
    error <- signif(terms, digits) - terms
    at_center <- abs(sum(error * c(1, center)))
    if (at_center + sum(abs(error[-1L]) * reach) <= allowed) {
      return(digits)
    }
  }
  17L
}

# Each variable as R code: a name, in backticks if need be, or a formula's term.
equation_variables <- function(fit) {
  names <- variable_names(fit)
  code <- vapply(names, function(name) deparse1(as.name(name), backtick = TRUE), "")
  terms <- Filter(is.call, fit$blueprint$terms)
  for (name in names(terms)) {
    # A term such as poly(x, 2) has several columns, which start with its name.
    parts <- which(startsWith(names, paste0(name, ".")))
    code[parts] <- sprintf("%s[, %d]", term_code(terms[[name]]), seq_along(parts))
    code[names == name] <- term_code(terms[[name]])
  }
  unname(code)
}

term_code <- function(term) {
  if (rlang::is_call(term, ":")) {
    return(paste(vapply(as.list(term)[-1L], term_code, ""), collapse = "*"))
  }
  deparse1(term, backtick = TRUE, control = c("digits17", "niceNames"))
}

#' @export
print.briskpca_formula <- function(x, ...) {
  writeLines(x)
  invisible(x)
}

#' @rdname pca_formula
#' @export
coef.briskpca <- function(object, ...) {
  check_no_dots(...)
  fit <- open_fit(object, "object")
  raw_coefficients(fit, fit$rotation, fit$intercept)
}

#' @rdname pca_formula
#' @export
coef.briskpca_variant <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  latent <- inherits(fit, "briskpca_probabilistic")
  weights <- if (latent) posterior_coefficients(fit) else model_loadings(fit)
  transform <- fit_transform(fit)
  raw_coefficients(fit, weights, -colSums(weights * (transform$center / transform$scale)))
}

# `weights` apply to the standardised variables.
raw_coefficients <- function(fit, weights, intercept) {
  if (anyNA(fit$scale)) known_transform(fit)
  coefficients <- rbind(intercept, weights / fit_transform(fit)$scale)
  rownames(coefficients) <- c("(Intercept)", variable_names(fit))
  coefficients
}
