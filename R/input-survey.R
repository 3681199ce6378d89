# Reads the designs of the survey package.

is_survey_design <- function(x) inherits(x, c("survey.design", "svyrep.design"))

# The variables and the sampling weights.
unpack_design <- function(design) {
  if (!isNamespaceLoaded("survey")) rlang::check_installed("survey", "to read a survey design.")
  variables <- stats::model.frame(design)
  if (!is.data.frame(variables)) {
    abort_briskpca("argument", c(
      "This survey design does not hold its variables in memory.",
      i = "Build the design from a data frame."
    ))
  }
  list(data = variables, weights = unlist(stats::weights(design, "sampling"), use.names = FALSE))
}

# The positions of the columns of `data` that the design names, or that hold its weights.
design_columns <- function(design, data) {
  stages <- as.list(design[["allprob"]])
  weights <- c(stages, lapply(stages, \(stage) 1 / stage), list(unpack_design(design)$weights))
  names <- c(
    # A design makes up names for the clusters and strata that it was not given by formula.
    all.vars(attr(design[["cluster"]], "terms")),
    if (isTRUE(design[["has.strata"]])) setdiff(names(design[["strata"]]), paste0("V", 1:9)),
    colnames(design[["fpc"]][["popsize"]]), colnames(design[["repweights"]])
  )
  sort(union(which(names(data) %in% names), columns_equal_to(data, weights)))
}

# Whether the rows of a design come in clusters, and in strata. Replicate weights hide both.
design_note <- function(design) {
  clusters <- design[["cluster"]]
  list(
    clustered = if (is.null(clusters)) NA else anyDuplicated(clusters[[1L]]) > 0L,
    stratified = design[["has.strata"]] %||% NA
  )
}
