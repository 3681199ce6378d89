# How the time of parallel analysis grows with the rows. Ten times the rows should take at most
# twelve times as long. Usage: bench/run parallel [COLUMNS [THREADS]]

source("bench/common.R")

arguments <- as.integer(commandArgs(TRUE))
p <- c(arguments, 20L)[1L]
if (length(arguments) > 1L) options(briskpca.threads = arguments[2L])

seconds <- vapply(c(1e5, 1e6), function(n) {
  x <- factor_data(n, p, 3L)
  fit <- pca_fit(x, scale. = TRUE, retx = FALSE)
  best_time(function() stopifnot(pca_retain(fit, "parallel", data = x)$k %in% 1:3), runs = 3L)
}, 1)
print_table(list(data.frame(
  columns = p, `1e5 rows (s)` = seconds[1L], `1e6 rows (s)` = seconds[2L],
  ratio = seconds[2L] / seconds[1L],
  check.names = FALSE
)))
