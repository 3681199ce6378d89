the <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  checking <- Sys.getenv(c("_R_CHECK_PACKAGE_NAME_", "_R_CHECK_LIMIT_CORES_"))
  # Zero asks the core for every available core.
  the$default_threads <- if (any(nzchar(checking))) 2L else 0L
}

# Calls job(table, ..., context), a function of the C++ core, and turns a failure
# into an error about the columns of `table`. `messages` adds a model's own
# statuses to those in failures.R.
run_core <- function(job, table, ..., threads = NULL, messages = NULL) {
  if (is.null(threads)) threads <- getOption("briskpca.threads")
  frame <- environment()
  context <- list(
    threads = if (is.null(threads)) {
      the$default_threads
    } else {
      check_count(threads, "threads", limits$threads)
    },
    instruction_set = getOption("briskpca.kernel", "auto"),
    progress = function(stage, fraction) show_progress(frame, stage, fraction)
  )
  result <- withCallingHandlers(job(table, ..., context), simpleError = function(error) {
    if (is_failed_allocation(error)) {
      # From this frame, through which the error finds the user's call.
      do.call(abort_failure, list(list(status = "out_of_memory"), NULL), envir = frame)
    }
  })
  if (inherits(result, "briskpca_failure")) {
    abort_failure(result, if (is.list(table)) table, messages)
  }
  result
}

# The core's results are R's vectors, and R marks a failure to allocate one only by its words.
is_failed_allocation <- function(error) {
  templates <- gettext(domain = "R", c(
    "cannot allocate vector of size %0.1f Gb",
    "cannot allocate vector of size %0.1f Mb",
    "cannot allocate vector of size %0.f Kb",
    "cannot allocate memory block of size %0.f Tb",
    "vector memory exhausted (limit reached?)",
    "vector memory limit of %0.1f %s reached, see mem.maxVSize()"
  ))
  words <- strsplit(templates, "%[0-9.]*[fs]")
  said <- function(parts) all(vapply(parts, grepl, NA, conditionMessage(error), fixed = TRUE))
  any(vapply(words, said, NA))
}

# The bar belongs to `frame`, and closes when that call ends for any reason. After
# the first update cli sets the pace, which in a log is a line every few seconds.
show_progress <- function(frame, stage, fraction) {
  first <- is.null(frame$bar)
  if (first) {
    frame$bar <- cli::cli_progress_bar(
      format = "{cli::pb_spin} {cli::pb_status}", .envir = frame
    )
  }
  status <- if (is.na(fraction)) stage else sprintf("%s: %.0f%%", stage, 100 * fraction)
  cli::cli_progress_update(id = frame$bar, status = status, force = first, .envir = frame)
}
