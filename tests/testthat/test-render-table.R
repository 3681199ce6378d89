test_that("loadings are grouped, sorted and blanked", {
  loadings <- rbind(a = c(0.1, 0.6), b = c(0.7, 0), c = c(0, 0.9), d = c(-0.8, 0.1), e = c(0.9, 0))
  rotated <- pca_rotate(loadings)
  frame <- as.data.frame(pca_table(rotated, labels = c(d = "Reversed")))
  expect_identical(
    frame$label,
    c("e", "Reversed", "b", "c", "a", "Variance", "Contribution", "Cumulative")
  )
  expect_identical(is.na(frame$RC1[1:5]), c(FALSE, FALSE, FALSE, TRUE, TRUE))
  expect_within(frame$communality[1:5], c(0.81, 0.65, 0.49, 0.81, 0.37), 1e-12)
  expect_within(frame$RC2[8L], sum(loadings^2) / 5, 1e-12)
  expect_identical(as.data.frame(pca_table(rotated, sort = FALSE))$variable[1:5], letters[1:5])
})

test_that("a covariance fit is shown as correlations", {
  fit <- pca_fit(USArrests, rank. = 2)
  frame <- as.data.frame(pca_table(fit, threshold = 0, sort = FALSE))
  expect_within(as.matrix(frame[1:4, c("PC1", "PC2")]), cor(USArrests, fit$x), 1e-12)
  expect_output(print(pca_table(fit)), "Cumulative +96.6% +99.3%")
  expect_output(print(pca_rotate(fit, method = "promax")), "Correlation with RC2")
})

test_that("labels stay text in Markdown", {
  skip_if_not_installed("knitr")
  table <- pca_table(pca_fit(USArrests), labels = c(Rape = "<b>a|b</b>\n*c*"))
  expect_match(
    knitr::knit_print(table),
    "| &#60;b&#62;a&#124;b&#60;&#47;b&#62; &#42;c&#42; |",
    fixed = TRUE
  )
  expect_refusal(pca_table(pca_fit(USArrests), labels = c(other = "x")), "argument", "labels")
  expect_refusal(pca_table(pca_fit(USArrests), threshold = 30), "argument", "threshold")
})

test_that("a cutoff that keeps every component is followed", {
  expect_identical(ncol(pca_table(pca_fit(USArrests, scale. = TRUE, cutoff = 0.99))$loadings), 4L)
})

test_that("only correlations are called correlations", {
  expect_output(print(pca_table(pca_fit(mtcars[1:5], center = FALSE), 2)), "are cosines")
  covariances <- pca_loadings(pca_fit(mtcars[1:5]), "scaled")[, 1:2]
  expect_output(print(pca_rotate(covariances)), "in the units given")
})

test_that("variances are in the unit of the loadings, and the note names the matrix and n", {
  table <- pca_table(pca_rotate(pca_fit(USArrests), 2), threshold = 0)
  expect_within(table$variance, colSums(table$loadings^2), 1e-12)
  expect_match(table_note(table), "covariance matrix, n = 50")
})

test_that("a wide table shows the leading variables of each component", {
  fit <- pca_fit(correlated_data(30L, 400L), rank. = 2)
  sizes <- abs(pca_loadings(fit, "correlation"))
  leading <- rownames(sizes)[apply(-sizes, 2L, order)[1:3, ]]
  expect_setequal(pca_table(fit, top = 3)$variables, leading)
  expect_match(table_note(pca_table(fit)), "leading variables, of 400")
  expect_length(pca_table(fit, top = Inf)$variables, 400L)
})

test_that("a table converts to a flextable", {
  skip_if_not_installed("flextable")
  table <- pca_table(pca_label(pca_fit(USArrests, rank. = 2), `Violent crime` = "Assault"))
  converted <- flextable::as_flextable(table)
  expect_identical(unname(as.matrix(converted$body$dataset[-1L])), unname(format(table)))
})
