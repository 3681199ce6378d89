# The value of job(), from a child R that has 2 GB of address space and a minute.
in_confined_r <- function(job, stack_kb = 8192) {
  testthat::skip_on_cran()
  testthat::skip_on_os(c("windows", "mac", "solaris"))
  testthat::skip_if_not_installed("Matrix")
  environment(job) <- globalenv()
  path <- withr::local_tempfile()
  saveRDS(job, path)
  # OpenBLAS reserves memory for every core, and waits for ever if it is refused.
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = ":"),
    OPENBLAS_NUM_THREADS = "1",
    CLI_NO_THREAD = "1",
    R_TESTS = ""
  )
  code <- "library(briskpca); path <- commandArgs(TRUE); saveRDS(readRDS(path)(), path)"
  command <- paste(
    sprintf("ulimit -v 2000000 && ulimit -s %d && exec", stack_kb),
    paste(shQuote(c(file.path(R.home("bin"), "Rscript"), "-e", code, path)), collapse = " ")
  )
  testthat::expect_identical(system2("sh", c("-c", shQuote(command)), timeout = 60), 0L)
  readRDS(path)
}

test_that("every request past a limit is refused within a second, with its remedy", {
  outcomes <- in_confined_r(function() {
    thin <- function(n, p) Matrix::sparseMatrix(1:9, 1:9, x = 9:1, dims = c(n, p))
    square <- thin(1e5, 1e5)
    long <- thin(3e6, 1000)
    column <- cbind(seq_len(1e5))
    wide <- matrix(sin(seq_len(12 * 30000)^2), 12)
    wide_fit <- pca_fit(wide)
    long_fit <- pca_fit(matrix(sin(seq_len(1e6)^2), 1000, 1000), rank. = 700)
    large_fit <- pca_fit(thin(2e5, 1e5), rank. = 1)
    fit <- pca_fit(mtcars)
    sizes <- alist(
      "rank." = pca_fit(square),
      "rank." = pca_power(square, rank. = 6000),
      "cutoff" = pca_fit(Matrix::sparseMatrix(1:3e4, 1:3e4, x = 1), cutoff = 0.9),
      "auto" = pca_svd(square, rank. = 2),
      "retx" = pca_fit(long),
      "impute" = pca_fit(wide, missing = "pairwise"),
      "pearson" = pca_fit(wide, correlation = "polychoric"),
      "pearson" = pca_fit(long, rank. = 2, correlation = "spearman"),
      "fewer columns" = pca_cov(square),
      "fewer columns" = pca_moments(wide),
      "fewer columns" = pca_adequacy(large_fit),
      "landmarks" = pca_kernel(column),
      "landmarks" = pca_kernel(column, landmarks = 1e9),
      "raise" = pca_kernel(square, "precomputed"),
      "rank." = pca_kernel(thin(1e7, 9), landmarks = 500, rank. = 500),
      "sample" = pca_robust(square),
      "fewer rows" = pca_sparse(square, 3),
      "nonzero" = pca_sparse(wide_fit, 20000),
      "fewer rows" = pca_probabilistic(square, method = "em"),
      "times" = pca_bootstrap(wide_fit, wide, 1e5),
      "cumulative" = pca_retain(large_fit, "parallel"),
      "pieces" = predict(long_fit, long),
      "pieces" = pca_outliers(long_fit, long, 2),
      "pieces" = pca_complete(long_fit, long),
      "pieces" = pca_reconstruct(wide_fit, scores = column),
      "top" = pca_plot_biplot(wide_fit, top = 1e9),
      "top" = pca_plot_loadings(wide_fit, top = 1e9)
    )
    arguments <- alist(
      threads = pca_fit(mtcars, threads = 1e9),
      threads = predict(fit, mtcars, threads = 1e9),
      threads = pca_moments(mtcars, threads = 1e9),
      times = pca_bootstrap(fit, mtcars, times = 1e12),
      draws = pca_retain(fit, "parallel", draws = 1e12),
      folds = pca_retain(fit, "cv", data = mtcars, folds = 1e12),
      max_iter = pca_probabilistic(mtcars, max_iter = 1e12),
      max_iter = pca_sparse(mtcars, 3, max_iter = 1e12),
      fewer = pca_sparse(mtcars, 3, rank. = 1e12),
      rank. = pca_robust(mtcars, rank. = 1e12),
      degree = pca_kernel(mtcars, "polynomial", degree = 1e12),
      k = pca_rotate(long_fit),
      digits = pca_table(fit, digits = 1e12)
    )
    attempt <- function(call, remedy, cause) {
      time <- system.time(error <- tryCatch(eval(call), error = identity), gcFirst = FALSE)
      list(call = deparse1(call), error = error, remedy = remedy, cause = cause, time = time)
    }
    c(
      Map(attempt, sizes, names(sizes), "too_large"),
      Map(attempt, arguments, names(arguments), "argument")
    )
  })
  for (outcome in outcomes) {
    expect_true(inherits(outcome$error, paste0("briskpca_error_", outcome$cause)), outcome$call)
    expect_match(
      gsub("\\s+", " ", conditionMessage(outcome$error)),
      outcome$remedy,
      info = outcome$call
    )
    expect_lt(sum(outcome$time[c("user.self", "sys.self")]), 1, label = outcome$call)
  }
})

test_that("memory that is refused gives a classed error, and leaves R usable", {
  outcomes <- in_confined_r(function() {
    options(briskpca.threads = 3)
    thin <- function(n, p) Matrix::sparseMatrix(1:9, 1:9, x = 9:1, dims = c(n, p))
    fit <- pca_fit(thin(19000, 19000), rank. = 1, solver = "lanczos")
    cause <- function(code) tryCatch(code, error = identity)
    list(
      in_core = cause(pca_kernel(cbind(seq_len(3e4)), memory_limit = 100)),
      in_result = cause(pca_fit(thin(1e6, 400))),
      in_workers = cause(pca_retain(fit, "parallel")),
      afterwards = pca_fit(cars)$sdev
    )
  })
  for (place in c("in_core", "in_result", "in_workers")) {
    expect_true(inherits(outcomes[[place]], "briskpca_error_out_of_memory"), place)
    expect_match(deparse(conditionCall(outcomes[[place]]))[1L], "^pca_")
  }
  expect_equal(outcomes$afterwards, prcomp(cars)$sdev)
})

test_that("a job whose threads cannot start gives the same result", {
  job <- function() {
    set.seed(1)
    pca_bootstrap(pca_fit(mtcars), mtcars, 100, threads = 4)
  }
  # No thread's stack fits in the address space.
  expect_identical(in_confined_r(job, stack_kb = 3000000L), withr::with_preserve_seed(job()))
})

test_that("wide data have no limit on columns in resampling or EM", {
  x <- correlated_data(12, 25000)
  fit <- pca_fit(x, rank. = 2)
  withr::local_seed(1)
  expect_identical(nrow(pca_bootstrap(fit, x, 50, k = 1)$loadings), 25000L)
  expect_identical(pca_retain(fit, "cv", data = x)$k, 3L)
  expect_identical(dim(quietly(pca_probabilistic(with_gaps(x, 0.01), 3))$W), c(25000L, 3L))
})
