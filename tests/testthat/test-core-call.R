test_that("fits work in forked workers, after threads have run in the parent", {
  skip_on_os("windows")
  x <- correlated_data(20000, 30)
  reference <- pca_fit(x, threads = 2)
  forked <- parallel::mclapply(1:2, function(i) pca_fit(x, threads = 2), mc.cores = 2L)
  expect_identical(forked, list(reference, reference))
})

test_that("long work shows progress, stops on an interrupt, and leaves R usable", {
  skip_on_cran()
  skip_on_os("windows")
  child <- callr::r_bg(function() {
    # One thread on the narrowest kernel makes this take about a minute.
    options(briskpca.kernel = "baseline", cli.dynamic = FALSE)
    x <- matrix(rnorm(9e6), 3000)
    outcome <- tryCatch(briskpca::pca_svd(x, threads = 1), interrupt = function(e) "interrupted")
    list(outcome, cli::cli_progress_num(), briskpca::pca_fit(cars)$sdev)
  })
  withr::defer(child$kill())
  shown <- ""
  while (child$is_alive() && !grepl("Factorising|Finding", shown)) {
    child$poll_io(1000L)
    shown <- paste(shown, child$read_error())
  }
  child$interrupt()
  # A child that missed the signal would otherwise block on a full pipe.
  child$read_all_error()
  child$wait()
  expect_match(shown, "Factorising|Finding")
  expect_equal(child$get_result(), list("interrupted", 0L, prcomp(cars)$sdev))
})

test_that("progress does not flood a log", {
  withr::local_options(cli.dynamic = FALSE, cli.progress_handlers_only = "cli")
  work <- function() for (step in 1:200) show_progress(environment(), "Working", step / 200)
  lines <- capture_messages(work())
  expect_match(lines[1L], "Working")
  expect_lt(length(lines), 20L)
})

test_that("an instruction set that the machine lacks is refused", {
  withr::local_options(briskpca.kernel = "avx1024")
  expect_refusal(pca_fit(cars), "unknown_kernel", "baseline")
})

test_that("a time limit is an ordinary error, after which R goes on", {
  skip_on_cran()
  outcome <- callr::r(function() {
    x <- matrix(rnorm(4e5), 1e4)
    fit <- briskpca::pca_fit(x)
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    error <- try(briskpca::pca_bootstrap(fit, x, 1e5, k = 1), silent = TRUE)
    setTimeLimit()
    list(conditionMessage(attr(error, "condition")), briskpca::pca_fit(cars)$sdev)
  })
  expect_match(outcome[[1L]], "time limit")
  expect_equal(outcome[[2L]], prcomp(cars)$sdev)
})
