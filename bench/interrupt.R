# How long each solver takes to stop after Ctrl-C, at several points of a long fit.

source("bench/common.R")

session <- callr::r_session$new()
invisible(session$run(function() {
  x <<- matrix(rnorm(3.6e7), 6000)
  loadNamespace("briskpca")
  NULL
}))

stopping_time <- function(solver, delay) {
  session$call(function(solver) {
    tryCatch(briskpca::pca_fit(x, solver = solver), interrupt = function(e) Sys.time())
  }, list(solver))
  Sys.sleep(delay)
  sent <- Sys.time()
  session$interrupt()
  session$poll_process(-1L)
  as.double(session$read()$result - sent, units = "secs")
}

print_table(lapply(c("eigen", "svd", "lanczos", "randomized", "power"), function(solver) {
  data.frame(
    solver,
    slowest_stop_s = max(vapply(c(0.3, 1.1, 2.3), stopping_time, 1, solver = solver))
  )
}))
session$close()
