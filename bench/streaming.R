# Batches merged one after another, against scikit-learn's IncrementalPCA on the same batches.

source("bench/common.R")

workloads <- list(
  c(n = 1e6, p = 50, batch = 1e4), c(n = 2e5, p = 50, batch = 1e3), c(n = 5e4, p = 500, batch = 5e3)
)

print_table(lapply(workloads, function(size) {
  x <- factor_data(size[["n"]], size[["p"]])
  batches <- lapply(seq(0, nrow(x) - 1, by = size[["batch"]]), function(done) {
    x[done + seq_len(size[["batch"]]), ]
  })
  job <- function() {
    moments <- NULL
    for (batch in batches) moments <- pca_merge(moments, pca_moments(batch))
    pca_fit(moments)
  }
  ours <- best_time(job)
  peer <- run_python("incremental.py", x, sprintf("%.0f", size[["batch"]]))
  exact <- sqrt(eigen(cov(x), only.values = TRUE)$values)
  data.frame(
    as.list(size),
    briskpca = ours, IncrementalPCA = peer, ratio = peer / ours,
    error = sprintf("%.0e", max(abs(job()$sdev / exact - 1)))
  )
}))
