test_that("terms read new rows by the fitted codes, levels and units", {
  data <- data.frame(
    a = mtcars$wt, grade = ordered(mtcars$gear), site = factor(mtcars$cyl),
    wait = as.difftime(mtcars$qsec, units = "days")
  )
  data$dose <- structure(c(999, mtcars$hp[-1L]), na_values = 999)
  formula <- ~ a + log(dose) + as.numeric(grade) + as.numeric(site) + log(as.numeric(wait))
  fit <- quietly(pca_fit(formula, data))
  new <- droplevels(data[c(1L, 5L, 20L), ])
  new$dose <- as.vector(new$dose)
  units(new$wait) <- "hours"
  expect_equal(predict(fit, new), fit$x[c(1L, 5L, 20L), ])
  expect_refusal(predict(fit, transform(new, grade = 7)), "unknown_level", "grade")
})

test_that("levels are kept only for a term that reads their codes", {
  data <- transform(cars, id = ordered(paste0("patient", rep(1:25, 2))))
  for (formula in c(~ speed + I(id == "patient1") + dist, ~ speed + I(dist - ave(dist, id)))) {
    fit <- pca_fit(formula, data, retx = FALSE)
    expect_length(grepRaw("patient2", serialize(fit, NULL)), 0L)
  }
  fit <- pca_fit(~ speed + I(id == "patient1"), data)
  expect_equal(predict(fit, transform(data[2L, ], id = "other")), fit$x[2L, , drop = FALSE])
})

test_that("new rows keep their own labels, and their own kind of duration", {
  skip_if_not_installed("haven")
  data <- transform(mtcars, am = haven::labelled(am, c(auto = 0, manual = 1)))
  data$time <- structure(3600 * rep(8:15, 4), units = "secs", class = c("clock", "difftime"))
  hour <- function(time) if (inherits(time, "clock")) as.double(time) %/% 3600
  fit <- pca_fit(~ mpg + I(haven::as_factor(am) == "manual") + hour(time), data)
  data$am <- haven::labelled(mtcars$am + 1, c(auto = 1, manual = 2))
  expect_equal(predict(fit, data), fit$x)
})
