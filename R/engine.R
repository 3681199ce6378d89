max_threads <- 1024L

the <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  checking <- Sys.getenv(c("_R_CHECK_PACKAGE_NAME_", "_R_CHECK_LIMIT_CORES_"))
  # Zero asks the core for every available core.
  the$default_threads <- if (any(nzchar(checking))) 2L else 0L
}

# Calls job(table, ..., engine), a function of the C++ core, and turns a failure
# into an error about the columns of `table`. `messages` adds a model's own
# statuses to those in failures.R.
run_core <- function(job, table, ..., threads = NULL, messages = NULL) {
  if (is.null(threads)) threads <- getOption("briskpca.threads")
  frame <- environment()
  engine <- list(
    threads = if (is.null(threads)) {
      the$default_threads
    } else {
      check_count(threads, "threads", max_threads)
    },
    kernel = getOption("briskpca.kernel", "auto"),
    progress = function(stage, fraction) show_progress(frame, stage, fraction)
  )
  result <- job(table, ..., engine)
  if (inherits(result, "briskpca_failure")) {
    abort_failure(result, if (is.list(table)) table, messages)
  }
  result
}

# The bar belongs to `frame`, and closes when that call ends for any reason.
show_progress <- function(frame, stage, fraction) {
  if (is.null(frame$bar)) {
    frame$bar <- cli::cli_progress_bar(
      format = "{cli::pb_spin} {cli::pb_status}", .envir = frame
    )
  }
  status <- if (is.na(fraction)) stage else sprintf("%s: %.0f%%", stage, 100 * fraction)
  cli::cli_progress_update(id = frame$bar, status = status, force = TRUE, .envir = frame)
}
