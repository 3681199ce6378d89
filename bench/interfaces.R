# Times mixed, adjusted and two-level models, and their verbs, through each interface. An engine
# counts only if it is installed. Usage: bench/run interfaces [ROWS ...]

source("bench/common.R")

patients <- function(n, p = 23L) {
  x <- round(as.data.frame(factor_data(n, p, 4L, seed = 9L)), 1L)
  cbind(x, age = runif(n, 20, 80), site = sample(month.name, n, TRUE), id = sample(n / 4, n, TRUE))
}

# Each gives the rows in its own form.
holders <- list(
  frame = identity,
  labelled = function(data) {
    data[1:23] <- lapply(data[1:23], haven::labelled_spss, na_values = -99)
    data
  },
  missing = function(data) {
    data[1:23] <- lapply(data[1:23], \(x) replace(x, runif(length(x)) < 0.005, NA))
    data
  },
  design = function(data) survey::svydesign(~1, weights = runif(nrow(data), 1, 3), data = data),
  arrow = function(data) arrow::arrow_table(data),
  duckdb = function(data) dplyr::copy_to(DBI::dbConnect(duckdb::duckdb()), data),
  sqlite = function(data) dplyr::copy_to(DBI::dbConnect(RSQLite::SQLite()), data)
)
needs <- c(labelled = "haven", design = "survey", arrow = "arrow", duckdb = "duckdb")
needs <- c(needs, sqlite = "RSQLite")
holders[names(needs)[!vapply(needs, requireNamespace, NA, quietly = TRUE)]] <- NULL

numbers <- reformulate(paste0("V", 1:23))
all_terms <- update(numbers, ~ . + age + site)
scored <- function(fit, data) {
  scores <- predict(fit, data)
  if (is.matrix(scores)) scores else dplyr::collect(dplyr::select(scores, dplyr::contains("PC")))
}
jobs <- alist(
  "reading alone" = if (!is.data.frame(data) && !inherits(data, "survey.design")) {
    dplyr::collect(data)
  },
  plain = pca_fit(numbers, data, rank. = 3L),
  mixed = pca_mixed(all_terms, data = data, rank. = 3L),
  adjusted = pca_fit(numbers, data, adjust = ~ age + site, rank. = 3L),
  "adjusted by moments" = pca_fit(pca_moments(all_terms, data), adjust = ~ age + site, rank. = 3L),
  within = pca_fit(numbers, data, cluster = "id", level = "within", rank. = 3L),
  "pairwise moments" = pca_moments(numbers, data, missing = "pairwise"),
  "predict plain" = scored(fits$plain, data),
  "predict mixed" = scored(fits$mixed, data),
  "predict adjusted" = scored(fits$adjusted, data),
  "drift plain" = pca_drift(fits$plain, data),
  "drift adjusted" = pca_drift(fits$adjusted, data)
)

# NA for a job that the interface refuses, or that has nothing to do.
milliseconds <- function(job, data, fits) {
  run <- function() suppressMessages(eval(job, list(data = data, fits = fits), globalenv()))
  done <- tryCatch(run(), briskpca_error_unsupported = function(error) NULL)
  if (is.null(done)) NA_real_ else 1000 * best_time(run, 3L, 1)
}

sizes <- if (length(commandArgs(TRUE)) > 0L) as.double(commandArgs(TRUE)) else c(1012, 300004)
for (n in sizes) {
  frame <- patients(n)
  fits <- lapply(jobs[c("plain", "mixed", "adjusted")], eval, list(data = frame), globalenv())
  times <- vapply(holders, FUN.VALUE = numeric(length(jobs)), function(hold) {
    vapply(jobs, milliseconds, 1, hold(frame), fits)
  })
  cat("\nMilliseconds for", format(n, big.mark = ",", scientific = FALSE), "rows\n")
  print(signif(times, 2L))
}
