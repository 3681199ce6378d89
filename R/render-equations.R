#' Score equations
#'
#' Every score is a constant plus a multiple of each variable. `pca_formula()` writes
#' that out in the variables' own units, so that a score can go into a paper or a
#' protocol and be computed without this package. `coef()` gives the same numbers as a
#' matrix. The constant, or intercept, gives the fitted rows a mean score of zero.
#'
#' An equation from `pca_formula()` reads your own columns, as [predict()][predict.briskpca] does:
#' it turns the levels of an ordered factor into ranks, converts durations, and
#' gives NA for a declared missing code. It never fills a missing value.
#'
#' `cbind(1, X) %*% coef(fit)` equals the scores, where `X` holds those encoded
#' columns. A row of `coef()` that wants ranks in place of the levels themselves
#' has `(rank)` after its name. The covariates of an [adjusted][pca_adjustment] fit
#' follow the variables, with one row for each category.
#'
#' @param object,fit A fit of any model that has loadings.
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
  fit <- open_model(fit)
  coefficients <- coef(fit)
  form <- linear_form(fit)
  if (!is.null(digits)) digits <- check_count(digits, "digits", 17L)
  first <- term_columns(form$encoder)
  records <- records_by_column(form$encoder)[first]
  sources <- r_sources(form$encoder)
  variables <- vapply(Map(render_value, sources, records, list(r_dialect)), r_text, "")
  names <- component_names(fit)
  left <- paste0("z", seq_along(names))
  left <- ifelse(is_named_component(fit), vapply(lapply(names, as.name), r_text, ""), left)
  equations <- vapply(seq_along(names), FUN.VALUE = "", function(j) {
    terms <- coefficients[, j]
    digits <- digits %||% fewest_digits(terms, form$center, form$reach, 1e-5 * score_sd(fit)[j])
    signs <- c("+", "-")[1L + (terms[1L + first] < 0)]
    slopes <- sprintf(" %s %.*g*%s", signs, digits, abs(terms[1L + first]), variables)
    for (i in which(vapply(records, is_nominal, NA))) {
      values <- terms[first[i] + seq_along(records[[i]]$levels)]
      values <- as.numeric(sprintf("%.*g", digits, values))
      slopes[i] <- paste(" +", r_text(render_value(sources[[i]], records[[i]], r_dialect, values)))
    }
    sprintf("%s = %.*g%s", left[j], digits, terms[1L], paste(slopes, collapse = ""))
  })
  structure(equations, names = names, class = "briskpca_formula")
}

# The fewest digits, from 6 up, whose rounding moves the score of a row by at most `allowed`. The
# row lies within `reach` of `center`. The first term is the intercept.
fewest_digits <- function(terms, center, reach, allowed) {
  suffices <- function(digits) {
    errors <- signif(terms, digits) - terms
    abs(sum(errors * c(1, center))) + sum(abs(errors[-1L]) * reach) <= allowed
  }
  Find(suffices, 6:14) %||% 17L
}

#' @export
print.briskpca_formula <- function(x, ...) {
  writeLines(x)
  invisible(x)
}

#' @rdname pca_formula
#' @rawNamespace S3method(coef, briskpca_model, coef.briskpca)
#' @export
coef.briskpca <- function(object, ...) {
  check_no_dots(...)
  fit <- open_model(object, "object")
  require_scorer(fit)
  form <- linear_form(fit, if (anyNA(fit$scale)) known_transform(fit) else fit_transform(fit))
  coefficients <- rbind(0 - colSums(form$slopes * form$center), form$slopes)
  names <- filled_names(encoded_names(form$encoder), nrow(form$slopes))
  `rownames<-`(coefficients, c("(Intercept)", names))
}
