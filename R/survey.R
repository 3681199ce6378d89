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

# The names of the variables that hold a design's weights or probabilities, given its `parts`.
weight_columns <- function(design, parts) {
  holds <- function(name, values) {
    column <- plain_values(.subset2(parts$data, name))
    is.numeric(column) &&
      isTRUE(column[1L] == values[1L] || 1 / column[1L] == values[1L]) &&
      isTRUE(all(column == values) || all(1 / column == values))
  }
  if (inherits(design, "svyrep.design")) {
    # Only the replicate weights keep their names.
    sampling <- Filter(function(name) holds(name, parts$weights), names(parts$data))
    return(c(sampling, colnames(design$repweights)))
  }
  # A stage whose weights were given as values has a made-up name.
  stages <- names(design$allprob)
  stages <- stages[stages %in% attr(parts$data, "names")]
  if (length(stages) > 0L) Filter(function(name) holds(name, design$allprob[, name]), stages)
}
