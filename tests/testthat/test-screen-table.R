q <- likert_items()

test_that("a clean table has no findings", {
  for (data in list(q, USArrests, attitude, longley, as.matrix(swiss))) {
    expect_identical(dim(pca_screen(data)), c(0L, 4L))
  }
  expect_named(pca_screen(q), c("column", "problem", "rows", "remedy"))
})

test_that("strong and weak findings are listed with their columns, rows and remedies", {
  data <- data.frame(id = 1:300, q, rare = c(1, numeric(299L)), dose = as.character(1:300 / 7))
  data$q1[1:3] <- 99
  data$follow_up <- c(1:100 / 3, rep(NA, 200L))
  data$water <- structure(rep(c(11, 12, 43), 100L), labels = c(Pipe = 11, Tap = 12, River = 43))
  found <- pca_screen(data)
  expect_setequal(found$column, c("id", "q1", "rare", "dose", "follow_up", "water"))
  expect_identical(found$rows[match(c("q1", "follow_up"), found$column)], c(3L, 200L))
  expect_match(found$remedy[found$column == "water"], 'nominal = "water"')
  expect_identical(found$remedy[found$column == "dose"], "type.convert(data, as.is = TRUE)")
  expect_identical(nrow(pca_screen(data[1:7], na_codes = 99, supplementary = "id")), 0L)
})

test_that("a remedy that is too long to show is kept whole in the error", {
  x <- random_matrix(12L, 1200L)
  x[, -(1:2)] <- 1
  colnames(x) <- paste0("gene", seq_len(1200L))
  error <- expect_error(pca_fit(x, scale. = TRUE), "last_error", class = "briskpca_error_constant")
  expect_lt(nchar(conditionMessage(error)), 500L)
  fit <- eval(str2lang(sprintf("pca_fit(x, scale. = TRUE, retx = FALSE, %s)", error$remedy)))
  expect_identical(rownames(fit$loadings), c("gene1", "gene2"))
})
