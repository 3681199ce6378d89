answers <- function(values, ...) list2DF(list(age = c(3, 1, 4, 1, 5), q = structure(values, ...)))

test_that("new rows are matched by their value labels, or refused with both codings", {
  fit <- pca_fit(answers(c(0, 1, 1, 0, 1), labels = c(No = 0, Yes = 1)))
  expect_equal(predict(fit, answers(c(2, 1, 1, 2, 1), labels = c(YES = 1, no = 2))), fit$x)
  expect_equal(predict(fit, answers(c("No", "Yes", "yes ", "No", "Yes"))), fit$x)
  expect_equal(predict(fit, answers(c(0, 1, 1, 0, 1))), fit$x)
  for (labels in list(c(Yes = 1, Never = 2, No = 3), c(Nein = 2, Ja = 1))) {
    other <- answers(c(2, 1, 1, 2, 1), labels = labels)
    expect_refusal(predict(fit, other), "mismatch", '(?s)`q`.*=\\s2.*"No"\\s=\\s0', perl = TRUE)
  }

  in_term <- pca_fit(~ age + I(q == 1), answers(c(0, 1, 1, 0, 1), labels = c(No = 0, Yes = 1)))
  swapped <- answers(c(1, 0, 0, 1, 0), labels = c(Yes = 0, No = 1))
  expect_refusal(predict(in_term, swapped), "mismatch")
})

test_that("a label may be reworded, but must keep its unit", {
  values <- c(1, 2, 8, 3, 4)
  for (formula in c(~., ~ age + log(q))) {
    fit <- pca_fit(formula, answers(values, label = "Bilirubin (mg/dL)"))
    expect_within(predict(fit, answers(values, label = "Serum bilirubin, mg/dl")), fit$x, 1e-12)
    expect_refusal(predict(fit, answers(values, label = "Bilirubin (umol/L)")), "mismatch", "umol")
  }
  fit <- pca_fit(answers(values, label = "Weight in kg"))
  expect_refusal(predict(fit, answers(values, label = "Weight in pounds")), "mismatch")
})

test_that("completed data keep their coding", {
  data <- as.data.frame(lapply(attitude[1:4], \(x) ordered(findInterval(x, c(50, 60, 70)), 0:3)))
  data$stay <- as.difftime(attitude$raises, units = "days")
  data$sex <- structure(rep(c(1, 2), 15L), labels = c(f = 1, m = 2), label = "Sex")
  data[2L, 1L] <- NA
  fit <- quietly(pca_fit(data, scale. = TRUE, missing = "impute"))
  completed <- pca_complete(fit, data)
  expect_identical(completed[-2L, 1:5], transform(data[-2L, 1:5], stay = stay + 0))
  expect_identical(attr(completed$sex, "labels"), c(f = 1, m = 2))
  expect_false(anyNA(completed))
  expect_equal(predict(fit, completed)[-2L, ], fit$x[-2L, ])
})
