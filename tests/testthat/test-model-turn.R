two_traits <- as.data.frame(indicator_data(150L, 2L, items = 3L))

test_that("a name goes where its marker loads most, and turns the component", {
  rotated <- pca_rotate(pca_fit(two_traits, scale. = TRUE), 2, "oblimin")
  named <- pca_label(rotated, First = "v1", `Not second` = "-v5")
  order <- max.col(abs(rotated$loadings[c("v1", "v5"), ]))
  expect_identical(colnames(named$loadings)[order], c("First", "Not second"))
  expect_equal(unname(named$x[, order]), unname(rotated$x[, order] * rep(c(1, -1), each = 150L)))
  expect_equal(named$phi, cor(named$x))
  expect_equal(named$structure, cor(two_traits, named$x))
  expect_match(pca_formula(named)[["Not second"]], "^`Not second` = ")
  expect_setequal(tidy(named, "loadings")$component, c("First", "Not second"))
  expect_equal(pca_flip(named, "Not second")$x, rotated$x, ignore_attr = TRUE)

  expect_refusal(pca_label(rotated, A = "v1", B = "v2"), "marker", "same component")
  expect_refusal(pca_label(rotated, A = "v9"), "absent_column", "v9")
  expect_refusal(pca_label(rotated, "v1"), "argument")
  expect_refusal(pca_flip(rotated, 3), "argument", "components")
})

test_that("a sign reversed by hand is reversed everywhere, and any other edit is refused", {
  fit <- pca_fit(two_traits, scale. = TRUE, supplementary = "v6")
  models <- list(fit, pca_rotate(fit, 2, "promax"))
  edits <- list("loadings", c("loadings", "x"), "rotation", c("rotation", "x"), "x")
  for (model in models) {
    flipped <- pca_flip(model, 2)
    for (fields in Filter(function(fields) !is.null(model[[fields[1L]]]), edits)) {
      edited <- model
      for (field in fields) edited[[field]][, 2L] <- -edited[[field]][, 2L]
      for (verb in list(predict, coef, pca_table, pca_supplementary)) {
        expect_equal(verb(edited), verb(flipped))
      }
      expect_equal(predict(edited, two_traits), flipped$x)
    }
    model$loadings[1L, 1L] <- 0
    expect_refusal(pca_table(model), "damaged_fit", "pca_flip")
  }
})
