# What the benchmarks share. bench/run starts one of them; see docs/speed.md.

library(briskpca)

# 30 factors of strength 1/j, noise of SD 0.5, and column means from 0 to 100.
# With no factors the spectrum is flat.
factor_data <- function(n, p, factors = 30L, seed = 1L) {
  set.seed(seed)
  x <- matrix(rnorm(n * p, sd = 0.5), n, p)
  if (factors > 0L) {
    x <- x +
      matrix(rnorm(n * factors), n) %*% (matrix(rnorm(factors * p), factors) / seq_len(factors))
  }
  x + rep(runif(p, 0, 100), each = n)
}

# The best of several runs, in seconds. Slow jobs get fewer.
best_time <- function(job, runs = 7L, budget = 3) {
  best <- Inf
  spent <- 0
  for (run in seq_len(runs)) {
    gc(FALSE)
    start <- Sys.time()
    job()
    elapsed <- as.double(Sys.time() - start, units = "secs")
    best <- min(best, elapsed)
    spent <- spent + elapsed
    if (spent > budget && (run > 1L || elapsed > 2 * budget)) break
  }
  best
}

# The peak resident memory that a job adds, less its result, in MB. Linux only.
extra_memory <- function(job, result_size = object.size) {
  status <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("\\D", "", line)) / 1024
  }
  gc(FALSE)
  writeLines("5", "/proc/self/clear_refs")
  before <- status("VmRSS")
  result <- job()
  max(status("VmHWM") - before - as.double(result_size(result)) / 2^20, 0)
}

# Runs a Python script from bench/ on `x`, and returns the numbers that it prints.
# The script gets the path of the data (column by column), n, p and `...`.
run_python <- function(script, x, ...) {
  python <- Sys.getenv("BRISKPCA_PYTHON")
  if (!nzchar(python)) {
    return(NA_real_)
  }
  path <- tempfile()
  on.exit(unlink(path))
  writeBin(as.vector(x), path)
  # R's library path would make Python load R's BLAS instead of its own.
  command <- c(
    "-u",
    "LD_LIBRARY_PATH",
    "-u",
    "OPENBLAS_CORETYPE",
    python,
    file.path("bench", script)
  )
  scan(text = system2("env", c(command, path, dim(x), ...), stdout = TRUE), quiet = TRUE)
}

print_table <- function(rows) {
  print(knitr::kable(do.call(rbind, rows), digits = 3L, row.names = FALSE))
}
