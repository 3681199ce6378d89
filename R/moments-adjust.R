# Adjusts a summary for covariates that are among its own columns.

# The summary of what the covariates leave of the other columns, with the `regression`.
adjust_moments <- function(moments, adjust, center, threads) {
  if (!is.null(moments$pairs)) {
    abort_briskpca("unsupported", c(
      "A pairwise summary does not know the covariates of the rows that have each variable.",
      i = "Summarise complete rows, with {.code missing = \"omit\"}."
    ))
  }
  encoder <- moments$encoder
  chosen <- summarised_covariates(encoder, adjust)
  part <- function(variables) new_encoder(encoder$variables[variables], encoder$records[variables])
  z <- which(column_variables(encoder) %in% chosen)
  x <- seq_len(encoder$width)[-z]
  left <- select_moments(moments, x, part(-chosen))
  if (length(x) == 0L) check_shape(moments_table(left))
  check_adjustable(left$encoder, list(center = center))

  sums <- moments$sums
  gram <- sums$correlation[z, z, drop = FALSE]
  cross <- sums$correlation[z, x, drop = FALSE]
  found <- run_core(cpp_solve_slopes, moments_table(left), gram, cross, threads = threads)
  partial <- left$sums$correlation - crossprod(cross, found$slopes)
  explained <- found$explained
  left$sums$spread <- left$sums$spread * sqrt(1 - explained)
  left$sums$correlation <- (partial + t(partial)) / 2 / tcrossprod(sqrt(1 - explained))
  slopes <- found$slopes * outer(ifelse(sums$spread[z] > 0, 1 / sums$spread[z], 0), sums$spread[x])
  left$encoder$adjustment <- list(
    level = "total", rank = found$rank, centers = sums$mean[z], slopes = slopes,
    covariates = part(chosen),
    given = lapply(column_moments(moments)[c("mean", "sd")], `[`, c(x, z))
  )
  left$cells <- moments$cells
  left$regression <- list(explained = explained, correlations = gram)
  left
}

# The positions of the summary's variables that are the terms of `adjust`.
summarised_covariates <- function(encoder, adjust) {
  terms <- names(formula_terms(summands_of(adjust[[2L]]), NULL, NULL))
  chosen <- match(terms, encoder$variables)
  if (length(terms) == 0L || anyNA(chosen)) {
    abort_briskpca("absent_column", c(
      "The summary lacks the covariate{?s} {.var {terms[is.na(chosen)]}}.",
      i = "Put each term of {.arg adjust} in the formula of {.fn pca_moments} too."
    ))
  }
  coded <- c(records_with(encoder$records, "levels"), records_with(encoder$records, "value_labels"))
  coded <- encoder$variables[setdiff(intersect(chosen, coded), nominal_variables(encoder))]
  if (length(coded) > 0L) {
    abort_briskpca("argument", c(
      "The summary holds the codes of {.var {coded}}, but a covariate needs its categories.",
      i = "Summarise again with {.code nominal = {deparse1(coded)}}."
    ))
  }
  sort(chosen)
}
