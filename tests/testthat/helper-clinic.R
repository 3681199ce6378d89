# Patients of three sites, with unequal numbers of visits. Age, sex and site move every assay.
clinic_data <- function(patients = 60L, seed = 1L) {
  withr::local_seed(seed)
  id <- rep(seq_len(patients), sample(1:5, patients, TRUE))
  n <- length(id)
  data <- data.frame(
    id = sprintf("MRN%04d", id), site = rep_len(c("north", "south", "east"), patients)[id],
    sex = sample(c("f", "m"), patients, TRUE)[id], age = runif(patients, 30, 80)[id] + runif(n),
    w = runif(n, 0.5, 3)
  )
  common <- rnorm(patients)[id] + rnorm(n, sd = 0.7)
  for (j in 1:4) {
    effects <- 0.03 * j * data$age + (data$sex == "m") - (j - 2) * (data$site == "east")
    own <- rnorm(patients, sd = 0.5)[id] + rnorm(n, sd = j / 3)
    data[[letters[j]]] <- 10 + effects + common + own
  }
  data
}

assays <- ~ a + b + c + d
covariates <- ~ age + sex + site

# What lm() leaves of the assays.
assay_residuals <- function(data, terms = covariates, weights = NULL) {
  formula <- stats::update(terms, cbind(a, b, c, d) ~ .)
  do.call(lm, list(formula, data, weights = weights, na.action = na.exclude)) |> residuals()
}
