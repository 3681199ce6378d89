test_that("only the rows that were fitted are accepted", {
  fit <- pca_fit(~ log(mpg) + wt + hp, mtcars, subset = cyl > 4, rank. = 1)
  expect_s3_class(pca_adequacy(fit, subset(mtcars, cyl > 4)), "briskpca_adequacy")
  expect_refusal(pca_adequacy(fit, mtcars), "other_data", "n = 32")
  expect_refusal(pca_adequacy(fit, transform(subset(mtcars, cyl > 4), hp = rev(hp))), "other_data")
})

test_that("weights come from the fit, or are asked for", {
  expected <- pca_adequacy(quietly(pca_fit(airquality[-6], weights = "Month")))
  terms <- ~ Ozone + Solar.R + Wind + Temp
  trimmed <- quietly(pca_fit(terms, airquality, weights = Month, na.action = na.omit, rank. = 1))
  expect_equal(pca_adequacy(trimmed, airquality), expected)
  bare <- quietly(pca_fit(terms, airquality, weights = Month, retx = FALSE))
  expect_equal(pca_adequacy(bare, airquality), expected)
  bare <- quietly(pca_fit(airquality[1:4], weights = airquality$Month, retx = FALSE))
  expect_refusal(pca_adequacy(bare, airquality), "weights")
  expect_equal(pca_adequacy(bare, airquality, "Month"), expected)
})
