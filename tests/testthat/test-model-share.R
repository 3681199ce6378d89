patients <- clinic_data(150L)
patients <- patients[!duplicated(patients$id), ]
rownames(patients) <- patients$id

numbers_in <- function(object) {
  if (is.numeric(object)) {
    return(as.vector(object))
  }
  if (is.list(object) || is.call(object)) unlist(lapply(as.list(unclass(object)), numbers_in))
}

releases <- local({
  gappy <- transform(patients, a = replace(a, 1:12, NA))
  fit <- pca_fit(
    assays, patients, id != "MRN0002",
    weights = w, adjust = covariates, supplementary = "id"
  )
  list(
    fit, pca_rotate(fit, 2), pca_sparse(fit, nonzero = 2),
    pca_robust(assays, patients, rank. = 2, supplementary = "id"),
    pca_rotate(pca_robust(assays, patients, rank. = 2)),
    quietly(pca_fit(assays, gappy, missing = "impute")),
    quietly(pca_fit(assays, gappy, na.action = na.omit)),
    quietly(pca_probabilistic(assays, gappy)), pca_fit(assays, patients, correlation = "spearman"),
    pca_mixed(~ a + b + site + scale(age), patients),
    pca_fit(assays, clinic_data(150L), cluster = "id", level = "between"),
    pca_moments(~ a + log(b) + age + sex, patients, weights = w),
    pca_moments(assays, gappy, missing = "pairwise")
  )
})

test_that("no patient can be found in the bytes or the numbers of what is shared", {
  values <- c(unlist(patients[c("age", "w", letters[1:4])]), log(patients$b))
  for (release in releases) {
    release$notes <- patients
    shared <- pca_share(release)
    expect_true(holds_text(release, "MRN"))
    expect_false(holds_text(shared, "MRN"))
    by_row <- list(release$x, release$rows, release$distances[1:2])
    personal <- na.omit(c(values, numbers_in(by_row)))
    personal <- personal[personal != round(personal)]
    bytes <- serialize(shared, NULL)
    found <- vapply(personal, FUN.VALUE = NA, function(value) {
      length(grepRaw(writeBin(value, raw(), endian = "big"), bytes, fixed = TRUE)) > 0L
    })
    expect_false(any(found))
    held <- numbers_in(shared)
    expect_gt(min(abs(outer(held[is.finite(held)], values, `-`))), 1e-9)
    # Nothing has an entry for each patient.
    expect_lt(length(held), 4L * nrow(patients))
    expect_output(print(shared), "not differential\\s+privacy")
  }
})

test_that("what is shared still scores, merges and saves", {
  for (fit in Filter(\(x) inherits(x, "briskpca_model"), releases)) {
    shared <- unserialize(serialize(pca_share(fit), NULL))
    expect_identical(predict(shared, patients), predict(fit, patients))
    expect_identical(pca_share(shared), shared)
  }
  parts <- lapply(split(patients, patients$site), \(site) pca_moments(assays, site))
  expect_equal(do.call(pca_merge, lapply(parts, pca_share)), do.call(pca_merge, parts))
  expect_output(print(pca_share(releases[[1L]])), "\"east\", \"north\", \"south\"")
  expect_output(print(pca_share(releases[[10L]])), "stored as\\s+scale\\(x = age, center")
})

test_that("whatever would give a patient away by subtraction is refused", {
  n <- nrow(patients)
  # The sum of `a` times each column. With an indicator of one patient, it is that patient's value.
  products <- function(moments) {
    with(moments$sums, correlation[1L, ] * spread[1L] * spread + n * mean[1L] * mean)
  }
  data <- transform(patients, one = seq_len(n) == 70L, male = sex == "m")
  data$stage <- 2 - data$one
  data$near <- xor(data$male, data$one)
  data$a2 <- replace(data$a, 70L, NA)
  data$site[70L] <- "west"
  target <- data$a[70L]

  expect_equal(products(pca_moments(~ a + one, data))[2L], target)
  expect_equal(abs(diff(products(pca_moments(~ a + male + near, data))[2:3])), target)
  paired <- pca_moments(~ a + a2, data, missing = "pairwise")
  expect_equal(-diff((paired$pairs$mean * paired$pairs$rows)[1L, ]), target)
  expect_refusal(pca_share(paired), "disclosure", "lack the other")

  for (terms in c(~one, ~stage, ~ I(3.7 * one), ~ male + near, ~site)) {
    all <- update(terms, ~ a + b + .)
    expect_refusal(pca_share(pca_moments(all, data)), "disclosure")
    expect_refusal(pca_share(pca_mixed(all, data)), "disclosure")
    expect_refusal(pca_share(pca_fit(~ a + b, data, adjust = terms)), "disclosure")
  }
  # One heavy row is still one person, and so are one patient's many visits.
  expect_refusal(pca_share(pca_fit(~ a + one, data, weights = 1 + 50 * one)), "disclosure", "`one")
  visits <- data[c(seq_len(n), rep(70L, 9L)), ]
  expect_s3_class(pca_share(pca_fit(~ a + one, visits)), "briskpca_shared")
  expect_refusal(pca_share(pca_fit(~ a + one, visits, cluster = "id")), "disclosure")
  # Nor do rows count that the fit left out.
  visits$a[-seq_len(n)] <- NA
  expect_refusal(pca_share(quietly(pca_fit(~ a + one, visits))), "disclosure")
})

test_that("one patient's change, and one site's only value of an assay, are refused", {
  visits <- clinic_data(400L)
  visits$treated <- as.double(visits$sex == "m")
  within <- function() pca_fit(assays, visits, cluster = "id", level = "within", adjust = ~treated)
  expect_null(pca_share(within())$x)
  row <- max(which(duplicated(visits$id)))
  visits$treated[row] <- 1 - visits$treated[row]
  expect_refusal(pca_share(within()), "disclosure", "`treated`")

  east <- which(patients$site == "east")
  patients$a[east[-1L]] <- NA
  fit <- quietly(pca_fit(assays, patients, adjust = ~site, missing = "pairwise"))
  effects <- with(fit$encoder$adjustment, slopes[1L, 1L] - sum(centers * slopes[, 1L]))
  expect_equal(fit$center[["a"]] + effects, patients$a[east[1L]])
  expect_refusal(pca_share(fit), "disclosure", "`site.east` have a value of `a`")
})

test_that("rare values are counted wherever they lie, and across batches", {
  data <- as.data.frame(correlated_data(3000L, 2L))
  for (count in c(4L, 5L)) {
    data$flag <- as.double(seq_len(3000L) > 3000L - count)
    merged <- pca_merge(pca_moments(data[1:2998, ]), pca_moments(data[2999:3000, ]))
    for (x in list(pca_fit(data), pca_moments(data))) {
      if (count < 5L) expect_refusal(pca_share(x), "disclosure") else expect_null(pca_share(x)$x)
    }
    expect_refusal(pca_share(merged, 6L), "disclosure", "`flag`")
  }
})

test_that("few rows, stored values and stored rows are refused", {
  expect_refusal(pca_share(pca_fit(assays, patients[1:8, ])), "disclosure", "8 people are too few")
  expect_refusal(pca_share(pca_moments(assays, patients[1L, ])), "disclosure", "1 person is")
  expect_refusal(pca_share(pca_kernel(assays, patients)), "disclosure", "stores rows")
  for (term in c(~ splines::ns(age, 2), ~ I(age / max(age)), ~ I(age > median(age)))) {
    fit <- pca_fit(assays, patients, adjust = term)
    expect_refusal(pca_share(fit), "disclosure", "round numbers")
  }
  rounded <- ~ splines::ns(age, knots = 55, Boundary.knots = c(30, 80))
  expect_null(pca_share(pca_fit(assays, patients, adjust = rounded))$x)
  expect_refusal(pca_share(releases[[1L]], 1), "argument", "min_cell")
})
