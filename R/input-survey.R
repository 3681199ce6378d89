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
