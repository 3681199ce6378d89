# Compares solver = "auto" with the best forced solver over a grid of shapes.

source("bench/common.R")

compare_routes <- function(x, k, factors) {
  time <- function(solver) best_time(function() pca_fit(x, rank. = k, solver = solver), 5L, 0.3)
  # Power, randomized and SVD never win, and all components by Lanczos is absurd.
  forced <- vapply(c("eigen", if (4 * k < min(dim(x))) "lanczos"), time, 1)
  auto <- time("auto")
  data.frame(
    n = nrow(x), p = ncol(x), k = k, spectrum = if (factors > 0L) "factors" else "flat",
    auto_ms = 1000 * auto, chose = pca_fit(x, rank. = k)$solver,
    eigen_ms = 1000 * forced[["eigen"]], lanczos_ms = 1000 * unname(forced["lanczos"]),
    ratio = auto / min(forced)
  )
}

shapes <- list(
  c(1e5, 40), c(3e4, 200), c(2e4, 400), c(1e4, 700), c(6000, 1200), c(2000, 2000),
  c(1000, 300), c(500, 1e4)
)
rows <- list()
for (shape in shapes) {
  for (factors in c(30L, 0L)) {
    x <- factor_data(shape[1L], shape[2L], factors)
    rows <- c(rows, lapply(c(2, 10, 40), compare_routes, x = x, factors = factors))
  }
}
print_table(rows)
cat("\nWorst ratio:", max(vapply(rows, `[[`, 1, "ratio")), "\n")
