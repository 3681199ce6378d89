# Times pca_fit() beside its peers. Arguments pick workloads by name; the default is all.

source("bench/common.R")
source("bench/peers.R")

workload <- function(n, p, k = 0, peers = "by hand", python = n >= p, solver = "auto",
                     repeats = 1L, data = function() factor_data(n, p)) {
  as.list(environment())
}
truncating <- c("irlba", "RSpectra")
workloads <- list(
  tall = workload(1e6, 50),
  medium = workload(5e4, 500),
  medium_10 = workload(5e4, 500, 10, truncating),
  wide = workload(300, 5e4),
  large_20 = workload(1e4, 5e3, 20, truncating),
  square = workload(3000, 1500, peers = c("by hand", "prcomp")),
  sparse_20 = workload(5e4, 1e4, 20, truncating, FALSE, data = function() {
    sparse_factor_data(5e4, 1e4, 0.02)
  }),
  tiny = workload(150, 4, peers = "prcomp", python = FALSE, repeats = 2000L),
  svd = workload(1e6, 50, peers = "prcomp", python = FALSE, solver = "svd"),
  # Other shapes and spectra.
  p3 = workload(2000003, 3),
  p17 = workload(333337, 17),
  p1025 = workload(10007, 1025),
  p1025_7 = workload(10007, 1025, 7, truncating),
  odd_wide = workload(129, 30011),
  flat_10 = workload(20011, 777, 10, c("by hand", truncating), data = function() {
    factor_data(20011, 777, factors = 0L)
  }),
  flat_wide_4 = workload(613, 23003, 4, c("by hand", truncating), data = function() {
    factor_data(613, 23003, factors = 0L)
  }),
  flat_all = workload(70001, 211, data = function() factor_data(70001, 211, factors = 0L)),
  # More components than the data have factors.
  beyond_12 = workload(15013, 1301, 12, truncating, data = function() {
    factor_data(15013, 1301, factors = 5L)
  }),
  p683 = workload(30011, 683)
)

time_workload <- function(name) {
  w <- workloads[[name]]
  x <- w$data()
  timed <- function(job) best_time(function() for (i in seq_len(w$repeats)) job()) / w$repeats
  ours <- function() pca_fit(x, rank. = if (w$k > 0) w$k, solver = w$solver)
  fit <- ours()
  last <- min(ncol(fit$x), w$n - 1)
  result <- list(sd = fit$sdev[last], size = object.size(fit$x) + object.size(fit$rotation))
  rm(fit)
  memory <- extra_memory(ours, function(fit) result$size)
  seconds <- timed(ours)
  avx2 <- if ("avx2" %in% briskpca:::cpp_kernel_names()) {
    withr::with_options(list(briskpca.kernel = "avx2"), timed(ours))
  }

  rivals <- lapply(peers[w$peers], function(peer) {
    sds <- NULL
    c(timed(function() sds <<- peer(x, w$k)), sds[last])
  })
  if (w$python) rivals[["scikit-learn"]] <- run_python("sklearn_pca.py", x, w$k)[1:2]
  times <- vapply(rivals, `[`, 1, 1L)
  difference <- min(abs(vapply(rivals, `[`, 1, 2L) / result$sd - 1), na.rm = TRUE)
  stopifnot(difference < 1e-8)
  data.frame(
    workload = name, ms = signif(1000 * seconds, 3), avx2_ms = signif(1000 * c(avx2, NA)[1L], 3),
    peers_ms = toString(paste(names(times), signif(1000 * times, 3))),
    ratio = round(min(times, na.rm = TRUE) / seconds, 1), extra_mb = round(memory),
    sd_difference = sprintf("%.0e", difference)
  )
}

chosen <- commandArgs(trailingOnly = TRUE)
cat("BLAS:", extSoftVersion()[["BLAS"]], "\n")
print_table(lapply(if (length(chosen) > 0L) chosen else names(workloads), time_workload))
