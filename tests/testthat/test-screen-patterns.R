q <- likert_items()

test_that("repeated rows and one answer throughout are listed when chance does not explain them", {
  found <- pca_screen(USArrests[c(1:50, 7L, 9L), ])
  expect_identical(found$rows, 2L)
  expect_match(found$problem, "51 and 52")
  q[1:25, ] <- rep(1:5, 5L)
  expect_match(pca_screen(q)$problem, "one answer", all = FALSE)
})

test_that("the rows that repeat are those that duplicated() finds", {
  withr::local_seed(1L)
  for (p in c(1L, 3L, 9L)) {
    values <- matrix(sample(c(0, -0, 0.5, NA), 400L * p, TRUE), 400L)
    found <- repeated_rows(values, seq_len(400L), seq_len(p))
    expect_gt(length(found), 0L)
    expect_identical(found, which(duplicated(as.data.frame(values))))
  }
})
