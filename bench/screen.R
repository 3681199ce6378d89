# Screens the numeric and ordered columns of every data frame in some packages, and lists the
# refusals. Then times the screen on large fits.

source("bench/common.R")

packages <- c("datasets", "MASS", "survival", "carData", "psych", "FactoMineR", "boot")
tables <- unlist(recursive = FALSE, lapply(packages, function(package) {
  found <- new.env()
  files <- unique(sub(".*[(](.*)[)]", "\\1", data(package = package)$results[, "Item"]))
  suppressWarnings(data(list = files, package = package, envir = found))
  frames <- Filter(is.data.frame, as.list(found))
  setNames(frames, sprintf("%s::%s", package, names(frames)))
}))
tables <- lapply(tables, function(data) {
  list2DF(Filter(\(x) is.null(dim(x)) && (is.numeric(x) || is.ordered(x)), as.list(data)))
})
tables <- Filter(function(data) ncol(data) >= 2L, tables)
refusals <- lapply(tables, function(data) {
  error <- rlang::catch_cnd(suppressWarnings(suppressMessages(pca_fit(data))), "error")
  if (!is.null(error) && !inherits(error, "briskpca_error")) stop(error)
  if (inherits(error, "briskpca_error_screen")) head(strsplit(error$message, "\n")[[1L]], -2L)
})
refusals <- Filter(length, refusals)
writeLines(paste0(names(refusals), ": ", vapply(refusals, paste, "", collapse = " ")))
cat(length(refusals), "of", length(tables), "tables were refused.\n\n")

if (identical(commandArgs(TRUE), "time")) {
  shapes <- list(c(1e6, 50), c(5e4, 500), c(300, 5e4))
  print_table(unlist(recursive = FALSE, lapply(shapes, function(shape) {
    x <- factor_data(shape[1L], shape[2L])
    colnames(x) <- paste0("v", seq_len(ncol(x)))
    answers <- replace(x, TRUE, sample(7L, length(x), TRUE))
    kinds <- list(continuous = x, "1 to 7" = answers, counts = round(abs(10 * x)))
    Map(kinds, names(kinds), f = function(x, kind) {
      table <- briskpca:::as_table(x, NULL, list(screen = TRUE))
      profile <- briskpca:::run_core(briskpca:::cpp_profile, table)
      screen <- best_time(function() briskpca:::screen_table(table, profile), 3L)
      fit <- best_time(function() pca_fit(x), 3L)
      data.frame(n = nrow(x), p = ncol(x), kind, fit_ms = 1000 * fit, percent = 100 * screen / fit)
    })
  })))
}
