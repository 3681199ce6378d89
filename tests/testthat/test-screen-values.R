q <- likert_items()

test_that("a total row is refused, wherever it stands", {
  expected <- pca_fit(q[1:40, ])
  summed <- `rownames<-`(rbind(q[1:40, ], colSums(q[1:40, ])), c(1:40, "Total"))
  expect_same_fit(with_remedy(pca_fit(summed), "screen", 'Row 41 [(]"Total"[)]'), expected)
  sorted <- summed[c(41L, 1:40), ]
  expect_same_fit(with_remedy(pca_fit(~., sorted), "screen", "Row 1 "), expected)
  weighted <- cbind(summed, w = c(rep(1, 40L), 40))
  expect_same_fit(with_remedy(pca_fit(weighted, weights = "w"), "screen"), expected)
  centred <- scale(as.matrix(attitude), 60:66, FALSE)
  centred <- rbind(centred, colSums(centred))
  expect_identical(with_remedy(pca_fit(centred), "screen")$n, 30)
})

test_that("an identifier is refused, unless a formula names it", {
  withr::local_seed(1L)
  read_back <- read.csv(text = capture.output(write.csv(q)))
  expect_same_fit(with_remedy(pca_fit(read_back), "screen", "`X`"), pca_fit(q))
  expect_same_fit(with_remedy(pca_fit(~., read_back), "screen"), pca_fit(q))
  expect_length(pca_fit(~ . + X, read_back)$center, 7L)
  identifiers <- list(
    PatientID = rep(sample(1e5, 100L), 3L), contact = 9e9 + sample(1e9, 300L), Nummer = 1:300,
    record_no = sample(5000, 300L)
  )
  for (name in names(identifiers)) {
    data <- cbind(q, identifiers[name], site = "a")
    fit <- with_remedy(pca_fit(data, supplementary = "site"), "screen", name)
    expect_named(fit$center, names(q))
  }
  for (data in list(longley, women, airquality, transform(q, lipid = 1:300 %% 97, day = 1:300))) {
    expect_length(quietly(pca_fit(data))$center, ncol(data))
  }
})

test_that("a constant column gets its cause, and a remedy that works", {
  flat <- transform(q, q6 = 3)
  expect_length(with_remedy(pca_fit(flat, correlation = "polychoric"), "constant")$center, 5L)
  hidden <- transform(q, q6 = c(2, rep(1, 299L)), q1 = replace(q1, 1L, NA))
  fit <- with_remedy(pca_fit(hidden, scale. = TRUE), "constant", "left out, for missing values")
  expect_length(fit$center, 5L)
})

test_that("a column that is constant in some draws is named", {
  rare <- transform(q, q6 = c(2, rep(1, 299L)))
  fit <- pca_fit(rare, scale. = TRUE)
  withr::local_seed(1L)
  expect_warning(pca_bootstrap(fit, rare, 50), "`q6`", class = "briskpca_warning_failed_draws")
})
