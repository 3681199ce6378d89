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
  fit <- fit_fields(fit)
  transform <- known_transform(fit)
  coefficients <- raw_coefficients(fit, fit$rotation)
  precision <- list(
    digits = if (!is.null(digits)) check_count(digits, "digits", 17L),
    # A typical row is a few SDs from the centre.
    center = transform$center, reach = 3 * fit$column_sd * transform$scale,
    allowed = 1e-5 * kept_sdev(fit)
  )
  equations <- run_core(cpp_equations, coefficients, precision, enc2utf8(equation_variables(fit)))
  structure(equations, names = colnames(coefficients), class = "briskpca_formula")
}

# Each variable as R code: a name, in backticks if need be, or a formula's term.
equation_variables <- function(fit) {
  names <- variable_names(fit)
  code <- names
  odd <- names != make.names(names)
  code[odd] <- vapply(names[odd], function(name) deparse1(as.name(name), backtick = TRUE), "")
  terms <- fit$blueprint$terms[cpp_computed_terms(fit$blueprint$terms)]
  positions <- match(names(terms), names)
  for (j in seq_along(terms)) {
    if (is.na(positions[j])) {
      # A term such as poly(x, 2) has several columns, which start with its name.
      parts <- which(startsWith(names, paste0(names(terms)[j], ".")))
      code[parts] <- sprintf("%s[, %d]", term_code(terms[[j]]), seq_along(parts))
    } else {
      code[positions[j]] <- term_code(terms[[j]])
    }
  }
  code
}

term_code <- function(term) {
  control <- c("digits17", "niceNames")
  factors <- product_factors(term)
  code <- vapply(factors, deparse1, "", backtick = TRUE, control = control)
  loose <- vapply(factors, rlang::is_call, NA, c("<", "<=", "==", "!=", ">=", ">", "!", "&", "|"))
  code[loose] <- sprintf("(%s)", code[loose])
  paste(code, collapse = "*")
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
  fit <- fit_fields(object, "object")
  raw_coefficients(fit, fit$rotation)
}

#' @rdname pca_formula
#' @export
coef.briskpca_variant <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  latent <- inherits(fit, "briskpca_probabilistic")
  weights <- if (latent) posterior_coefficients(fit) else model_loadings(fit)
  raw_coefficients(fit, weights)
}

# `weights` apply to the standardised variables. The intercept is taken from them, so that it
# follows a sign that the user has flipped.
raw_coefficients <- function(fit, weights) {
  transform <- fit_transform(fit)
  if (anyNA(fit$scale)) known_transform(fit)
  # The first row is taken twice to make room, which is quicker than rbind().
  rows <- c(1L, seq_len(nrow(weights)))
  coefficients <- weights[rows, , drop = FALSE] / c(1, transform$scale)
  coefficients[1L, ] <- 0 - colSums(weights * (transform$center / transform$scale))
  dimnames(coefficients)[[1L]] <- c("(Intercept)", variable_names(fit))
  coefficients
}
