clinic <- clinic_data()
sites <- split(clinic, clinic$site)

test_that("sites' summaries of a formula merge into the fit of all the rows", {
  panel <- ~ log(a) + b + I(c / d)
  pooled <- do.call(pca_merge, lapply(sites, \(site) pca_moments(panel, site, weights = w)))
  fit <- pca_fit(pooled, scale. = TRUE)
  expect_within(predict(fit, clinic), pca_fit(panel, clinic, weights = w, scale. = TRUE)$x, 1e-9)
  # A constant that each site takes from its own rows would differ between them.
  for (term in c(~ b + I(a - mean(a)), ~ b + rank(a))) {
    parts <- lapply(sites, \(site) pca_moments(term, site))
    expect_refusal(do.call(pca_merge, parts), "mismatch", "in `east`, but .* in `north`")
  }
})

test_that("a pairwise summary keeps the patients of a site that lacks an assay", {
  clinic$c[clinic$site == "east"] <- NA
  clinic$a[c(3L, 50L, 90L)] <- NA
  sites <- split(clinic, clinic$site)
  sites$east$c <- NULL
  for (weights in list(NULL, "w")) {
    paired <- function(f, ...) quietly(f(..., weights = weights, missing = "pairwise"))
    summarise <- function(...) paired(pca_moments, ...)
    by_formula <- lapply(sites, \(site) summarise(assays, site))
    by_table <- lapply(sites, \(site) summarise(site[names(site) %in% c(letters[1:4], weights)]))
    for (parts in list(by_formula, by_table[3:1])) {
      for (scaled in c(FALSE, TRUE)) {
        fit <- quietly(pca_fit(do.call(pca_merge, parts), scale. = scaled))
        rows <- paired(pca_fit, assays, clinic, scale. = scaled)
        fields <- c("sdev", "rotation", "center", "scale", "n", "effective_n", "gaps")
        expect_equal(fit[fields], rows[fields])
      }
    }
  }
  apart <- list(pca_moments(~ b + d, clinic), pca_moments(~ b + c, clinic, missing = "pairwise"))
  expect_refusal(quietly(pca_fit(do.call(pca_merge, apart))), "no_overlap", "`d` and `c`")
})

test_that("errors of a merge name the site", {
  north <- pca_moments(assays, sites$north)
  south <- pca_moments(~ a + b + c, sites$south)
  expect_refusal(pca_merge(north, south), "mismatch", "present in `north`, but absent in `south`")
  weighted <- pca_moments(assays, sites$east, weights = "w")
  expect_refusal(pca_merge(north, Oslo = weighted), "mismatch", "sampling weights in `Oslo`")
  expect_refusal(pca_merge(north, pca_moments(cars)), "mismatch", "summary 2")
})

test_that("a summary is adjusted for its own columns as the rows would be", {
  all <- ~ a + age + b + sex + c + d + site
  pooled <- do.call(pca_merge, lapply(sites, \(site) pca_moments(all, site, weights = w)))
  fit <- pca_fit(pooled, adjust = covariates, scale. = TRUE)
  rows <- pca_fit(assays, clinic, weights = w, adjust = covariates, scale. = TRUE)
  expect_within(predict(fit, clinic), rows$x, 1e-9)
  expect_equal(fit[c("sdev", "effective_n")], rows[c("sdev", "effective_n")])
  expect_equal(fit$details$explained, rows$details$explained)
  expect_equal(update(fit, data = pooled)$sdev, fit$sdev)
  expect_refusal(pca_fit(pooled, adjust = ~ log(age)), "absent_column", "log\\(age\\)")
  paired <- pca_moments(~ a + b + age, clinic, missing = "pairwise")
  expect_refusal(pca_fit(paired, adjust = ~age), "unsupported", "pairwise")
})
