# factoextra reads an object of class "PCA" through `$eig`, `$var`, `$ind` and
# `$call`. They are computed when asked for, since `$ind` alone is three times
# the size of the scores.

#' @export
`$.briskpca` <- function(x, name) {
  switch(name,
    eig = factoextra_eigenvalues(open_model(x)),
    var = factoextra_variables(open_model(x)),
    ind = factoextra_rows(open_model(x)),
    call = factoextra_call(open_model(x)),
    .subset2(x, name, exact = FALSE)
  )
}

factoextra_eigenvalues <- function(fit) {
  known <- known_spectrum(fit)
  data.frame(
    eigenvalue = known$std.dev^2,
    variance.percent = 100 * known$percent,
    cumulative.variance.percent = 100 * known$cumulative
  )
}

factoextra_variables <- function(fit) {
  tables <- list(
    coord = pca_loadings(fit, "scaled"), cor = pca_loadings(fit, "correlation"),
    cos2 = pca_cos2(fit), contrib = 100 * pca_contributions(fit)
  )
  lapply(tables, name_dimensions, make.unique(variable_names(fit)))
}

factoextra_rows <- function(fit) {
  tables <- list(
    coord = fit_scores(fit), cos2 = pca_cos2(fit, "rows"),
    contrib = 100 * pca_contributions(fit, "rows")
  )
  # One row of NA would cost a biplot all its arrows.
  scored <- !is.na(fit$x[, 1L])
  if (!all(scored)) tables <- lapply(tables, function(table) table[scored, , drop = FALSE])
  distances <- sqrt(fit$rows$distances %||% rowSums(fit$x^2))
  c(lapply(tables, name_dimensions, factoextra_names(fit)[scored]), list(dist = distances[scored]))
}

factoextra_names <- function(fit) {
  make.unique(as.character(rownames(fit$x) %||% seq_len(nrow(fit$x))))
}

# `X` is where `habillage` looks for the column that it names.
factoextra_call <- function(fit) {
  columns <- fit$rows$supplementary
  list(
    scale.unit = fit$settings$scaled,
    X = if (!is.null(columns)) `row.names<-`(list2DF(columns), factoextra_names(fit))
  )
}

name_dimensions <- function(table, rows) {
  dimnames(table) <- list(rows, paste0("Dim.", seq_len(ncol(table))))
  table
}
