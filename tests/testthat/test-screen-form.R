q <- likert_items()
worded <- likert_items(agreement)

test_that("answers as text or factors are offered `levels`, which gives the fit of the numbers", {
  expect_same_fit(with_remedy(pca_fit(worded), "not_numeric", "levels = c"), pca_fit(q))
  factors <- list2DF(lapply(worded, factor))
  expect_same_fit(with_remedy(pca_fit(~., factors), "not_numeric"), pca_fit(q))
  for (words in list(c("no", "yes"), 0:1)) {
    binary <- list2DF(lapply(q, function(x) factor(words[1L + (x > 3)])))
    expect_equal(with_remedy(pca_fit(binary), "not_numeric")$sdev, pca_fit(1 * (q > 3))$sdev)
  }
  mixed <- transform(worded, q6 = c("Never", "Rarely", "Sometimes", "Often", "Always")[q$q6])
  mixed$q1[1L] <- "Don't know"
  mixed$site <- c("north", "south", "east")
  expect_equal(with_remedy(pca_fit(mixed), "not_numeric")$sdev, pca_fit(q[-1L, ])$sdev)
})

test_that("answers in any language are put in order by how the items go together", {
  foreign <- likert_items(c("nie", "selten", "manchmal", "oft", "immer"))
  expect_equal(with_remedy(pca_fit(foreign), "not_numeric", "Check")$sdev, pca_fit(q)$sdev)
  sorted <- list2DF(lapply(foreign, ordered))
  expect_equal(with_remedy(pca_fit(sorted), "screen", "alphabetical")$sdev, pca_fit(q)$sdev)
})

test_that("an alphabetical order is refused where it is an accident, and print() shows the order", {
  sorted <- list2DF(lapply(worded, ordered))
  fit <- with_remedy(pca_fit(sorted, correlation = "polychoric"), "screen", "alphabetical")
  expect_printed(unname(fit$eigenvalues[1:2]), c(2.26, 2.05), 2L)
  expect_output(print(fit), "Strongly\\s+disagree\\s+<\\s+Disagree\\s+<\\s+Neutral")
  expect_same_fit(pca_fit(list2DF(lapply(likert_items(LETTERS), ordered))), pca_fit(q))
})

test_that("the remedy for many text columns clears the error", {
  data <- cbind(q, lapply(setNames(1:10, paste("note", 1:10)), \(j) paste0("text", j, 1:300)))
  data$site <- "a"
  expect_same_fit(with_remedy(pca_fit(data, supplementary = "site"), "not_numeric"), pca_fit(q))
})

test_that("headings under the names, and numbers kept as text, get code that mends them", {
  headings <- rbind(paste("How much", 1:6), sprintf('{"ImportId":"QID%d"}', 1:6))
  export <- rbind(setNames(as.data.frame(headings), names(q)), q)
  expect_same_fit(with_remedy(pca_fit(export), "not_numeric", "2 rows of headings"), pca_fit(q))
  titled <- read.csv(text = c("Survey,,,,,", capture.output(write.csv(q, row.names = FALSE))))
  expect_refusal(pca_fit(titled, supplementary = "q6"), "not_numeric", "skip = 1")
  typed <- transform(q, q1 = replace(q1, 4L, "n/a"), q2 = paste0(q2, ",0"))
  expect_equal(with_remedy(pca_fit(typed), "not_numeric")$sdev, pca_fit(q[-4L, ])$sdev)
})

test_that("a wrong separator or encoding is named as the cause", {
  for (mark in c(";", "\t")) {
    lines <- capture.output(write.table(cbind(id = 1:300, q), sep = mark, row.names = FALSE))
    data <- read.csv(text = lines)
    expect_refusal(pca_fit(data, supplementary = "id"), "not_numeric", "separator")
    expect_refusal(pca_fit(~ q1 + q2, data), "not_numeric", "separator")
  }
  skip_if_not(l10n_info()[["UTF-8"]])
  shift_jis <- rawToChar(as.raw(c(0x96, 0xe2)))
  expect_refusal(pca_fit(setNames(q, paste0(shift_jis, 1:6))), "encoding", "fileEncoding")
  expect_refusal(pca_fit(cbind(q, answer = shift_jis)), "encoding", "fileEncoding")
})

test_that("a grouped table is refused, and its groups are then no items", {
  skip_if_not_installed("dplyr")
  grouped <- dplyr::group_by(cbind(q, gender = 1:2), gender)
  expect_same_fit(with_remedy(pca_fit(grouped), "screen", "pca_compare"), pca_fit(q))
})

test_that("formulas of other software are refused, with the right spelling", {
  data <- cbind(q, id = 1:30, age = 21:70)
  expect_same_fit(with_remedy(pca_fit(~ q1:q6, data), "formula", "range"), pca_fit(q))
  expect_same_fit(with_remedy(pca_fit(~ q1 - q3 + q4 - q6, data), "formula"), pca_fit(q))
  clustered <- with_remedy(pca_fit(~ q1 + q2 + cluster(id), data), "formula")
  expect_identical(clustered$spec$cluster, "id")
  expect_named(with_remedy(pca_fit(~ q1 + q2 | age, data), "formula")$center, c("q1", "q2"))
  expect_length(pca_fit(~ q1 + q6 + q1:q6, data)$center, 3L)
  expect_refusal(pca_rotate(pca_fit(q)$rotation), "argument", "pca_rotate[(]fit, k[)]")
})
