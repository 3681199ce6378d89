# Usage: bench/run features PART [PATTERN [SHAPE ...]]. PATTERN selects features, and PART is
#   sizes   milliseconds at each shape
#   memory  the megabytes added at the peak
#   peers   the peer's time divided by ours
#   inputs  the time through each kind of input, relative to a matrix

source("bench/common.R")
source("bench/feature-list.R")

shapes <- list(
  small = c(211L, 13L), usual = c(10007L, 37L), tenfold = c(100070L, 37L), wide = c(83L, 2100L),
  million = c(1000000L, 20L), widest = c(200L, 5000L), large = c(10007L, 3001L)
)

# A function that makes the call, or NULL if it does not apply. This first run makes the materials.
as_job <- function(call, env) {
  job <- function() suppressWarnings(suppressMessages(eval(call, env)))
  if (!is.null(tryCatch(job(), briskpca_error = function(error) NULL))) job
}

# The best milliseconds of each job. Jobs take turns, so that all meet the same heap and the same
# noise. Short ones run in batches: a single call would measure the cold caches after `gc()`.
measure <- function(jobs) {
  times <- vapply(jobs, function(job) if (is.null(job)) NA_real_ else best_time(job, 1L), 0)
  for (round in 1:4) {
    for (j in which(times < 1 / round)) {
      repeats <- ceiling(0.02 / times[[j]])
      batch <- function() for (i in seq_len(repeats)) jobs[[j]]()
      times[[j]] <- min(times[[j]], best_time(batch, 1L) / repeats)
    }
  }
  1000 * times
}

peak_memory <- function(job) if (is.null(job)) NA_real_ else extra_memory(job, function(result) 0)

# `cells` takes the calls of one feature, and gives a number for each shape.
by_feature <- function(chosen, cells) {
  lapply(names(chosen), function(name) {
    text <- prettyNum(signif(cells(chosen[[name]]), 2L), big.mark = ",", scientific = FALSE)
    data.frame(feature = name, t(text))
  })
}

peer_ratio <- function(env, calls) {
  ours <- as_job(calls[[1L]], env)
  times <- measure(list(ours, if (!is.null(ours)) as_job(calls[[2L]], env)))
  times[[2L]] / times[[1L]]
}

# The same values, half of them zero, in every form that holds rows.
input_kinds <- function(env) {
  x <- round(replace(env$x, sample(length(env$x), 0.5 * length(env$x)), 0))
  frame <- as.data.frame(x)
  weights <- runif(nrow(x), 1, 3)
  design <- survey::svydesign(~1, weights = weights, data = frame)
  given <- function(rows, arguments = list(rows)) {
    model <- function(fitter, ...) do.call(fitter, c(arguments, list(...)))
    kind <- list2env(list(data = rows, model = model), parent = env)
    delayedAssign("fit", suppressMessages(model(pca_fit, scale. = TRUE)), assign.env = kind)
    kind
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
    kinds <- input_kinds(env)
    lapply(names(chosen), function(name) {
      times <- measure(lapply(kinds, as_job, call = chosen[[name]][[1L]]))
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
our_jobs <- function(calls) lapply(cases, as_job, call = calls[[1L]])
print_table(switch(arguments[1L],
  sizes = by_feature(chosen, function(calls) measure(our_jobs(calls))),
  memory = by_feature(chosen, function(calls) vapply(our_jobs(calls), peak_memory, 0)),
  peers = by_feature(chosen[lengths(chosen) > 1L], function(calls) {
    vapply(cases, peer_ratio, 0, calls)
  }),
  inputs = by_input(chosen, cases)
))
