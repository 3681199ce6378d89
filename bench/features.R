# Usage: bench/run features PART [PATTERN [SHAPE ...]]. PATTERN selects features, and PART is
#   sizes   milliseconds at each shape
#   memory  the megabytes added at the peak
#   peers   the peer's time divided by ours
#   inputs  the time through each kind of input, relative to a matrix

source("bench/common.R")
source("bench/feature-list.R")

shapes <- list(
  small = c(211L, 13L), usual = c(10007L, 37L), tenfold = c(100070L, 37L), wide = c(83L, 2100L),
  million = c(1000000L, 20L), widest = c(200L, 5000L)
)

# Milliseconds, or the megabytes added at the peak; NA for what does not apply.
measure <- function(call, env, memory = FALSE) {
  job <- function() suppressWarnings(suppressMessages(eval(call, env)))
  first <- system.time(result <- tryCatch(job(), briskpca_error = function(error) NULL))[[3L]]
  if (is.null(result)) {
    return(NA_real_)
  }
  if (memory) {
    return(extra_memory(job, function(result) 0))
  }
  if (first > 2) {
    return(1000 * first)
  }
  # One short call would measure the cold caches that a garbage collection leaves.
  repeats <- ceiling(0.02 / max(first, 0.001))
  1000 * best_time(function() for (i in seq_len(repeats)) job(), runs = 3L) / repeats
}

by_feature <- function(chosen, cases, cell) {
  lapply(names(chosen), function(name) {
    cells <- vapply(cases, function(env) cell(chosen[[name]], env), 0)
    data.frame(feature = name, t(prettyNum(signif(cells, 2L), big.mark = ",", scientific = FALSE)))
  })
}

peer_ratio <- function(calls, env) {
  ours <- measure(calls[[1L]], env)
  if (is.na(ours)) ours else measure(calls[[2L]], env) / ours
}

# The same values, half of them zero, in every form that holds rows.
input_kinds <- function(x) {
  x <- round(replace(x, sample(length(x), 0.5 * length(x)), 0))
  frame <- as.data.frame(x)
  weights <- runif(nrow(x), 1, 3)
  design <- survey::svydesign(~1, weights = weights, data = frame)
  given <- function(rows, arguments = list(rows)) {
    model <- function(fitter, ...) do.call(fitter, c(arguments, list(...)))
    fit <- suppressMessages(model(pca_fit, scale. = TRUE))
    list2env(list(data = rows, model = model, fit = fit, n = nrow(x)))
  }
  list(
    matrix = given(x),
    frame = given(frame),
    integer = given(list2DF(lapply(frame, as.integer))),
    labelled = given(list2DF(lapply(frame, haven::labelled_spss, na_values = c(-99, -98)))),
    formula = given(frame, list(reformulate(names(frame)), data = frame)),
    weights = given(x, list(x, weights = weights)),
    missing = given(replace(x, sample(length(x), nrow(x) / 10), NA)),
    sparse = given(Matrix::Matrix(x, sparse = TRUE)),
    design = given(design, list(~., data = design))
  )
}

by_input <- function(chosen, cases) {
  takes_rows <- function(calls) any(c("data", "model") %in% all.names(calls[[1L]]))
  chosen <- Filter(takes_rows, chosen)
  rows <- Map(names(cases), cases, f = function(shape, env) {
    kinds <- input_kinds(env$x)
    lapply(names(chosen), function(name) {
      times <- vapply(kinds, measure, 0, call = chosen[[name]][[1L]])
      ratios <- round(times[-1L] / times[[1L]], 1L)
      data.frame(shape, feature = name, matrix_ms = signif(times[[1L]], 2L), t(ratios))
    })
  })
  unlist(rows, recursive = FALSE)
}

arguments <- commandArgs(trailingOnly = TRUE)
chosen <- features[grep(c(arguments[-1L], "")[1L], names(features))]
wanted <- if (length(arguments) > 2L) arguments[-(1:2)] else 1:4
cases <- lapply(shapes[wanted], function(shape) materials(shape[1L], shape[2L]))
print_table(switch(arguments[1L],
  sizes = by_feature(chosen, cases, function(calls, env) measure(calls[[1L]], env)),
  memory = by_feature(chosen, cases, function(calls, env) measure(calls[[1L]], env, TRUE)),
  peers = by_feature(chosen[lengths(chosen) > 1L], cases, peer_ratio),
  inputs = by_input(chosen, cases)
))
