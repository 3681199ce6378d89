awkward_names <- c("plain", "a.b c", "it's \"q\"", "\u8eab\u9577", "x`); DROP TABLE t; --")

# Correlated columns with distinct eigenvalues.
piece_data <- function(n = 300L, mean = 10, names = awkward_names) {
  x <- withr::with_seed(7L, matrix(rnorm(n * 5L), n, 5L) %*% (diag(5:1) + 0.5)) + mean
  colnames(x) <- names
  as.data.frame(x, optional = TRUE)
}

# Rows whose SDs fall evenly, on a log scale, from 1 to 1 / condition.
graded_data <- function(condition, n = 200L, p = 6L) {
  withr::with_seed(3L, {
    left <- qr.Q(qr(scale(matrix(rnorm(n * p), n), scale = FALSE)))
    right <- qr.Q(qr(matrix(rnorm(p * p), p)))
  })
  sdev <- condition^-seq(0, 1, length.out = p)
  list(x = as.data.frame(left %*% (sdev * sqrt(n - 1) * t(right))), sdev = sdev)
}

expect_accurate_sdev <- function(actual, expected) {
  allowed <- pmax(1e-10, 10 * .Machine$double.eps * expected[1L] / expected)
  expect_length(actual, length(expected))
  expect_lte(max(abs(actual / expected - 1) / allowed), 1)
}

expect_fit_of_rows <- function(fit, reference) {
  expect_equal(fit$sdev / reference$sdev, rep(1, length(reference$sdev)), tolerance = 1e-10)
  expect_lte(max(abs(fit$rotation - reference$rotation)), 1e-9)
  expect_identical(dimnames(fit$rotation), dimnames(reference$rotation))
  for (field in c("center", "scale", "contribution", "column_sd", "n", "rank", "settings")) {
    expect_equal(fit[[field]], reference[[field]], tolerance = 1e-10, label = field)
  }
}

# The batches of `sizes` rows, summarised and merged one after another.
streamed_moments <- function(x, sizes, ...) {
  batch <- rep(seq_along(sizes), sizes)
  parts <- lapply(seq_along(sizes), function(i) pca_moments(x[batch == i, , drop = FALSE], ...))
  Reduce(pca_merge, parts)
}

# What every engine must do. `store` puts a data frame in the engine.
test_engine_contract <- function(engine, store, names = awkward_names) {
  test_that(paste(engine, "equals the fit in memory, with NULLs, weights and awkward names"), {
    withr::local_options(briskpca.batch_values = 500)
    x <- piece_data(names = names)
    x[c(3L, 150L), 2L] <- NA
    x[150:151, 4L] <- NA
    x$count <- seq_len(nrow(x)) %% 7L
    x$w <- rep(c(0, 1, 2.5), 100L)
    x$id <- sprintf("p%03d", seq_len(nrow(x)))
    table <- store(x)
    expect_message(
      fit <- pca_fit(table, scale. = TRUE, weights = "w", supplementary = "id"),
      "Omitted 3 of 300 rows",
      class = "briskpca_message_missing"
    )
    reference <- suppressMessages(pca_fit(x[1:7], scale. = TRUE, weights = "w"))
    expect_fit_of_rows(fit, reference)
    expect_equal(fit$gaps, reference$gaps)

    lazy <- predict(fit, table)
    expect_false(is.data.frame(lazy))
    scores <- as.data.frame(dplyr::collect(lazy))
    expect_named(scores, c("w", "id", paste0("PC", 1:6)))
    expect_equal(
      unname(as.matrix(scores[order(scores$id), -(1:2)])), unname(reference$x),
      tolerance = 1e-10
    )
    expect_error(pca_fit(table), "`id`", class = "briskpca_error_not_numeric")
    expect_error(
      pca_fit(table, missing = "fail", supplementary = "id"),
      class = "briskpca_error_missing"
    )
  })

  test_that(paste(engine, "fits and scores categories and worded answers"), {
    withr::local_options(briskpca.batch_values = 200)
    x <- data.frame(id = sprintf("p%03d", 1:150), a = iris$Sepal.Length, b = iris$Petal.Width)
    x$kind <- replace(as.character(iris$Species), 7L, NA)
    x$answer <- c("No", " maybe", "YES")[findInterval(iris$Sepal.Width, c(2.8, 3.3)) + 1L]
    table <- store(x)
    levels <- list(answer = c("no", "maybe", "yes"))
    fitter <- function(rows) quietly(pca_mixed(rows, supplementary = "id", levels = levels))
    fit <- fitter(table)
    expect_equal(fit$sdev, fitter(x)$sdev)
    scores <- as.data.frame(dplyr::collect(predict(fit, table)))
    expect_within(as.matrix(scores[order(scores$id), -1L]), fitter(x)$x, 1e-9)
  })

  test_that(paste(engine, "computes terms and covariates as R does, and reports their domains"), {
    withr::local_options(briskpca.batch_values = 200)
    x <- data.frame(id = 1:150, a = iris$Sepal.Length, b = iris$Petal.Width, m = (1:150) %% 7L + 1L)
    x <- cbind(x, n = 3L + x$id %% 5L, kind = as.character(iris$Species), on = x$id %% 3L == 0L)
    terms <- ~ log(a) + log10(b) + log(b + m, 3) + I(m / n) + I(-m %/% n + (b - 2) %% 0.37) +
      sqrt(a + n) + I(b^-0.5 + (-m)^2) + pmax(a, m) + plogis(b) + ifelse(b > 1 & !on, exp(b), -1) +
      I(kind %in% c("setosa", "it's") * a) + scale(ceiling(a * m)) + asinh(b - 1) + log1p(m * on)
    fit <- pca_fit(terms, x, adjust = ~ a:kind + kind + factor(n), rank. = 3)
    y <- x
    y$a[2:3] <- c(0, NA)
    y$b[4L] <- -1
    scores <- as.data.frame(dplyr::collect(predict(fit, store(y))))
    scores <- scores[order(scores$id), ]
    expect_named(scores, c("id", "a", "n", "kind", "PC1", "PC2", "PC3", "out_of_domain"))
    expect_within(as.matrix(scores[5:7]), fit$x + ifelse(x$id %in% 2:4, NA, 0), 1e-9)
    expect_identical(scores$out_of_domain[1:5], c(NA, "log(a)", NA, "log10(b)", NA))

    fitted <- pca_fit(~ log(a) + I(m / n) + b, store(x), scale. = TRUE)
    expect_fit_of_rows(fitted, pca_fit(~ log(a) + I(m / n) + b, x, scale. = TRUE))
    expect_false(any(pca_drift(fitted, store(x))$variables$flag))
  })

  test_that(paste(engine, "loses nothing to means of 1e9"), {
    withr::local_options(briskpca.batch_values = 500)
    x <- piece_data(mean = 1e9, names = names)
    table <- store(x)
    fit <- pca_fit(table)
    expect_fit_of_rows(fit, pca_fit(x))
    expect_accurate_sdev(fit$sdev, prcomp(x - 1e9)$sdev)
    scores <- dplyr::collect(predict(fit, table, whiten = TRUE))
    expect_equal(sort(scores$PC5), sort(predict(fit, x, whiten = TRUE)[, 5L]), tolerance = 1e-12)
  })

  test_that(paste(engine, "takes a second pass for small components"), {
    withr::local_options(briskpca.batch_values = 500)
    graded <- graded_data(1e10)
    expect_accurate_sdev(pca_fit(store(graded$x))$sdev, graded$sdev)
  })

  test_that(paste(engine, "follows a query, and says when it has no rows"), {
    x <- data.frame(a = 1:40, b = sin(1:40), c = cos(1:40))
    table <- store(x)
    query <- dplyr::mutate(dplyr::filter(table, a > 10L), b = b * 2)
    expect_fit_of_rows(pca_fit(query), pca_fit(transform(x[11:40, ], b = b * 2)))
    expect_error(pca_fit(dplyr::filter(table, a < 0L)), class = "briskpca_error_too_few_rows")
  })
}
