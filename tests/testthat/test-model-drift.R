skip_if_not_installed("survival")

trial <- survival::pbc[1:312, ]
plain <- ~ bili + chol + albumin + copper + alk.phos + ast + trig + platelet + protime
logged <- ~ log(bili) + log(chol) + albumin + log(copper) + log(ast) + platelet + protime

flags <- function(drift) drift$variables[drift$variables$flag, ]

test_that("halved copper is flagged as a unit, and the same patients are not", {
  withr::local_seed(1L)
  for (panel in c(plain, logged)) {
    found <- replicate(15L, {
      half <- sample(312L, 156L)
      fit <- quietly(pca_fit(panel, trial[half, ], scale. = TRUE, missing = "impute"))
      same <- pca_drift(fit, trial[-half, ])
      shared <- pca_drift(pca_share(fit), trial[-half, ])
      expect_identical(shared$variables, same$variables)
      expect_identical(shared$outliers$expected, NA_real_)
      c(any(same$variables$flag, same$components$flag), same$outliers$share)
    })
    expect_identical(sum(found[1L, ]), 0)
    expect_lt(mean(found[2L, ]), 0.05)

    fit <- quietly(pca_fit(panel, trial, scale. = TRUE))
    drift <- pca_drift(fit, transform(trial, copper = copper / 2))
    expect_match(flags(drift)$variable, "copper")
    expect_identical(flags(drift)$reason, "unit")
    expect_equal(flags(drift)$factor, 0.5, tolerance = 0.05)
    expect_output(print(drift), "another unit")
  }
})

test_that("shifts, spreads and scores are those of the rows, weighted or summarised", {
  complete <- na.omit(trial[c(all.vars(logged), "age", "sex")])
  fit <- pca_fit(logged, complete[1:140, ], scale. = TRUE, rank. = 2, adjust = ~ age + sex)
  new <- complete[-(1:140), ]
  new$w <- rep_len(1:3, nrow(new))
  drift <- pca_drift(fit, new, weights = "w")
  old <- complete$albumin[1:140]
  moments <- cov.wt(cbind(new$albumin, predict(fit, new)), new$w, method = "ML")
  shift <- (moments$center[[1L]] - mean(old)) / sd(old)
  expect_equal(drift$variables$shift[3L], shift)
  expect_equal(drift$components$shift, unname(moments$center[-1L] / fit$sdev[1:2]))
  sds <- sqrt(diag(moments$cov) * nrow(new) / (nrow(new) - 1))
  expect_equal(drift$components$sd_ratio, unname(sds[-1L] / fit$sdev[1:2]))
  expect_identical(tail(drift$variables$variable, 3L), c("age", "sex.m", "sex.f"))

  summarised <- pca_drift(fit, pca_moments(update(logged, ~ sex + age + .), new, weights = w))
  expect_equal(summarised$variables[1:5], drift$variables[1:5])
  expect_equal(summarised$components[1:3], drift$components[1:3])
})

test_that("a moved mean, a wider spread and a lost assay each have their reason", {
  fit <- pca_fit(as.data.frame(random_matrix(2000L, 4L) + 50), rank. = 2)
  new <- as.data.frame(random_matrix(2000L, 4L, 2L) + 50)
  new[[1L]] <- new[[1L]] + 1
  new[[2L]] <- 50 + 3 * (new[[2L]] - 50)
  new[[3L]][1:600] <- NA
  drift <- pca_drift(fit, new)
  expect_identical(drift$variables$reason, c("shift", "spread", "missing", NA))
  expect_equal(drift$variables$missing, c(0, 0, 0.3, 0))
  expect_gt(drift$outliers$share, 0.1)
  expect_identical(autoplot(drift)$data$note, drift$variables$reason)
  expect_false(any(pca_drift(fit, new[1000L, ])$variables$reason %in% "spread"))
})

test_that("among summaries, only the site with another unit is flagged", {
  sites <- split(trial, rep_len(c("north", "south", "east"), 312L))
  sites$south$albumin <- sites$south$albumin * 10
  sites$east$chol <- NULL
  parts <- lapply(sites, \(site) quietly(pca_moments(logged, site, missing = "pairwise")))
  found <- flags(pca_drift(parts))
  expect_identical(found[c("site", "variable", "reason")], data.frame(
    site = c("east", "south"), variable = c("log(chol)", "albumin"), reason = c("missing", "unit")
  ), ignore_attr = TRUE)
  expect_equal(found$factor[2L], 10, tolerance = 0.05)
  expect_identical(flags(pca_drift(parts$north, parts$south))$variable, "albumin")
  expect_identical(flags(pca_drift(quietly(pca_fit(parts$north)), parts[-1L]))$site, "south")
  expect_s3_class(autoplot(pca_drift(parts))$facet, "FacetWrap")
  expect_refusal(pca_drift(pca_fit(cars), list(Oslo = trial)), "site", "Oslo")
})

test_that("the fitted rows have not drifted, and a constant that changed has", {
  for (fit in list(pca_fit(cars), pca_fit(cars, divisor = "n"), pca_fit(cars, adjust = ~speed))) {
    expect_equal(pca_drift(fit, cars)$variables$sd_ratio, c(1, 1))
    expect_equal(pca_drift(fit, pca_moments(cars))$components$sd_ratio, 1)
  }
  expect_identical(flags(pca_drift(pca_fit(cbind(cars, k = 1)), cbind(cars, k = 2)))$variable, "k")
  expect_identical(pca_drift(pca_fit(cars), transform(cars, dist = NA))$components$flag, NA)
  expect_refusal(pca_drift(fit, cars[0L, ]), "argument", "at least one row")
})

test_that("an infinite value in a cohort is refused, when it is compared with a summary too", {
  cohort <- transform(attitude, raises = replace(raises, 4L, Inf))
  expect_refusal(pca_drift(pca_moments(attitude), cohort), "infinite", "`raises`")
})
