test_that("a value outside a term's domain is an error, and is never imputed", {
  data <- transform(cars, dist = replace(dist, 7L, -1))
  fit_of <- function(...) suppressWarnings(pca_fit(~ log(dist) + speed, ..., missing = "impute"))
  expect_refusal(fit_of(data), "domain", "`log\\(dist\\)` is not defined for the values in row 7")
  expect_refusal(suppressWarnings(predict(fit_of(cars), data)), "domain", "row 7")
  expect_refusal(suppressWarnings(pca_fit(~speed, data, adjust = ~ sqrt(dist))), "domain", "row 7")
  expect_same_fit(fit_of(data, dist > 0), fit_of(data[-7L, ]))
  data$dist[7L] <- NaN
  expect_false(anyNA(predict(fit_of(cars), data)))
})

test_that("SQL says how a domain is treated, and refuses terms that it cannot compute", {
  skip_if_not_installed("DBI")
  fit <- pca_fit(~ log(dist) + speed, cars)
  expect_message(sql <- pca_sql(fit, DBI::ANSI()), "scores NULL")
  expect_named(sql, c("PC1", "PC2"))
  expect_match(sql[[1L]], "LN(CASE WHEN", fixed = TRUE)
  expect_named(pca_sql(fit, DBI::ANSI(), out_of_domain = TRUE), c("PC1", "PC2", "out_of_domain"))
  for (term in c(~ round(dist), ~ poly(dist, 2), ~ rank(dist), ~ pmin(dist, speed, 9))) {
    fit <- pca_fit(update(term, ~ . + speed), cars)
    expect_refusal(pca_sql(fit, DBI::ANSI()), "computed_term", "dist")
  }
})

test_that("a factor in a term is compared by its levels, however the table spells them", {
  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  data <- transform(cars, stage = ordered(speed %% 4), answer = c("no", " YES")[1L + (dist > 30)])
  fit <- pca_fit(
    ~ dist + I(stage > 1) + I(as.numeric(stage) * (stage %in% c(0, 3))) + I(answer == "yes"), data,
    levels = list(answer = c("no", "yes"))
  )
  scores <- dplyr::collect(predict(fit, dbplyr::memdb_frame(!!!data)))
  expect_within(as.matrix(scores[colnames(fit$x)]), fit$x, 1e-9)
})
