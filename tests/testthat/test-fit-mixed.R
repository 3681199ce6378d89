# Two numbers, an ordered answer and three nominal variables that share one trait.
mixed_table <- function(n = 240L, seed = 1L) {
  withr::with_seed(seed, {
    trait <- rnorm(n)
    noisy <- function() trait + rnorm(n)
    data.frame(
      size = noisy(), cost = exp(noisy() / 2),
      grade = ordered(findInterval(noisy(), -1:1), 0:3, c("low", "fair", "good", "top")),
      water = c("well", "river", "tap")[findInterval(noisy(), c(-0.5, 0.7)) + 1L],
      floor = factor(findInterval(noisy(), -1:1), 0:3, c("earth", "wood", "it's tile", "\u7573")),
      region = sample(c("north", "south", "east"), n, TRUE)
    )
  })
}

homes <- mixed_table()

test_that("eigenvalues, scores and categories are those of FAMD, with row weights too", {
  wine <- package_data("wine", "FactoMineR")[c(1:2, 13:22)]
  for (weights in list(NULL, 1:21)) {
    # Asked for few components, FactoMineR may approximate them.
    peer <- FactoMineR::FAMD(wine, 15, graph = FALSE, row.w = weights)
    fit <- pca_mixed(wine, rank. = 4, weights = weights)
    expect_within(fit$eigenvalues, peer$eig[1:4, 1L], 1e-9)
    expect_within(fit$x, signs_as_in(peer$ind$coord[, 1:4], fit$x), 1e-9)
    found <- pca_categories(fit)
    expect_within(as.matrix(found$variables[-1L]), peer$var$coord[names(wine), 1:4], 1e-9)
    centers <- as.matrix(found$categories[-(1:3)])
    expect_within(centers, signs_as_in(peer$quali.var$coord[, 1:4], centers), 1e-9)
  }
})

test_that("factors alone give MCA, and its adjusted shares", {
  tea <- package_data("tea", "FactoMineR")[13:18]
  for (weights in list(NULL, rep(1:3, 100L))) {
    peer <- FactoMineR::MCA(tea, 15, graph = FALSE, row.w = weights)
    fit <- pca_mixed(tea, weights = weights)
    expect_within(100 * fit$contribution, peer$eig[, 2L], 1e-9)
    centers <- scale_columns(as.matrix(pca_categories(fit)$categories[4:7]), 1 / fit$sdev[1:4])
    expect_within(centers, signs_as_in(peer$var$coord[, 1:4], centers), 1e-9)
  }
  inertia <- peer$eig[, 1L]
  adjusted <- (6 / 5 * pmax(inertia - 1 / 6, 0))^2
  total <- 6 / 5 * (sum(inertia^2) - length(inertia) / 36)
  expect_within(summary(fit)$adjusted, rbind(adjusted / sum(adjusted), adjusted / total), 1e-10)
  expect_output(print(summary(fit)), "Greenacre")
})

test_that("standardised indicators are the PCA of their correlations", {
  dummies <- lapply(homes[4:6], function(x) outer(x, levels(factor(x)), `==`))
  reference <- prcomp(do.call(cbind, c(data.matrix(homes[1:3]) |> list(), dummies)), scale. = TRUE)
  fit <- pca_mixed(homes, indicators = "standardized", divisor = "n-1")
  expect_within(fit$sdev, reference$sdev[1:10], 1e-10)
  expect_within(fit$x, signs_as_in(reference$x[, 1:10], fit$x), 1e-8)
})

test_that("rotation keeps a variable's categories together, as PCArot does", {
  skip_if_not_installed("PCAmixdata")
  wine <- package_data("wine", "PCAmixdata")[c(1:2, 13:22)]
  peer <- PCAmixdata::PCAmix(wine[-(1:2)], wine[1:2], 3, rename.level = TRUE, graph = FALSE)
  expected <- PCAmixdata::PCArot(peer, 3, graph = FALSE)$sqload[names(wine), ]
  found <- as.matrix(pca_categories(pca_rotate(pca_mixed(wine), 3))$variables[-1L])
  # The peer stops at angles under 0.0005.
  expect_within(found, aligned_to(expected, found), 2e-3)
  expect_refusal(pca_rotate(pca_mixed(wine), 3, "promax"), "unsupported", "varimax")
})

test_that("predict(), equations and SQL match categories by their labels", {
  homes$roof <- structure(c(11, 43, 21)[factor(homes$water)], labels = c(A = 11, B = 21, C = 43))
  homes$roof[1:60] <- 11
  homes$water[2L] <- NA
  models <- quietly(list(
    pca_mixed(homes, nominal = "roof", rank. = 3),
    pca_mixed(homes, nominal = "roof", ordinal = "optimal"),
    pca_rotate(pca_mixed(homes, nominal = "roof", ordinal = "nominal"), 2)
  ))
  new <- transform(homes, water = toupper(water), floor = factor(floor, rev(levels(floor))))
  new$roof <- as.vector(new$roof)
  for (fit in models) {
    expect_within(predict(fit, new), fit$x, 1e-10)
    expect_within(eval(str2lang(pca_formula(fit, 17L)[[2L]]), new), fit$x[, 2L], 1e-10)
    expect_within(quietly(update(fit, data = homes))$x, fit$x, 1e-10)
    expect_refusal(predict(fit, transform(new, water = "lake")), "unknown_level", "lake")
    if (rlang::is_installed(c("dbplyr", "RSQLite"))) {
      scores <- dplyr::collect(predict(fit, dbplyr::memdb_frame(!!!new)))
      expect_within(as.matrix(scores), fit$x, 1e-10)
    }
  }
  fit <- pca_mixed(~ mpg + wt + factor(cyl), mtcars)
  expect_equal(predict(fit, mtcars[3L, ]), fit$x[3L, , drop = FALSE])
})

test_that("sites with different categories merge", {
  sites <- split(homes, homes$region == "north" | homes$floor == "earth")
  sites[[2L]]$region[1L] <- NA
  pooled <- quietly(pca_mixed(do.call(rbind, sites), rank. = 3))
  parts <- quietly(lapply(list(homes[0L, ], sites[[1L]], sites[[2L]][6:1]), pca_moments))
  merged <- pca_mixed(do.call(pca_merge, parts), rank. = 3)
  expect_equal(merged$sdev, pooled$sdev)
  expect_equal(predict(merged, homes), predict(pooled, homes))
  expect_refusal(pca_fit(parts[[2L]]), "not_numeric", "pca_mixed")
})

test_that("weights, designs and missing values work, and unused categories leave no trace", {
  counts <- rep(0:2, 80L)
  homes$region[1L] <- "west"
  fit <- pca_mixed(homes, weights = counts, weight_type = "frequency")
  expect_equal(fit$loadings, pca_mixed(homes[rep(1:240, counts), ])$loadings)
  expect_equal(predict(fit, homes), fit$x)

  incomplete <- mixed_table(2000L)
  truth <- pca_mixed(incomplete, rank. = 1)
  incomplete$water[1:400] <- incomplete$size[301:700] <- NA
  expect_message(fit <- pca_mixed(incomplete, rank. = 1, missing = "impute"), "Imputed 800 values")
  expect_within(fit$contribution, truth$contribution, 0.005)
  completed <- pca_complete(fit, incomplete)
  expect_identical(as.character(completed$water[-(1:400)]), incomplete$water[-(1:400)])
  expect_false(anyNA(completed))
  expect_refusal(pca_mixed(incomplete, missing = "pairwise"), "argument", "impute")

  skip_if_not_installed("survey")
  design <- survey::svydesign(~psu, weights = ~w, data = cbind(homes, psu = 1:24, w = 1:4))
  fit <- quietly(pca_mixed(~., design, rank. = 2))
  expect_equal(fit$sdev, pca_mixed(homes, weights = rep(1:4, 60L), rank. = 2)$sdev)
  expect_gt(pca_bootstrap(fit, design, k = 1)$eigenvalues$std.error, 0)
})

test_that("retention allows for the structure that indicators have by construction", {
  withr::local_seed(1L)
  for (indicators in c("mca", "standardized")) {
    kept <- replicate(40L, {
      noise <- as.data.frame(lapply(2:6, \(size) sample(letters[1:size], 150L, TRUE, size:1)))
      pca_retain(pca_mixed(noise, indicators = indicators), "parallel", data = noise)$k
    })
    expect_lte(mean(kept > 0L), 0.15)
  }
  found <- pca_retain(pca_mixed(homes), "all", data = homes)
  expect_identical(found$k[["parallel"]], 1L)
  expect_equal(found$mean_eigenvalue, 1)
})

test_that("intervals, outliers, tables and plots take a mixed fit", {
  withr::local_seed(1L)
  withr::local_pdf(NULL)
  fit <- pca_mixed(homes, rank. = 2, supplementary = "region")
  for (model in list(fit, pca_rotate(fit))) {
    intervals <- pca_bootstrap(model, homes, 100L)$eigenvalues
    expect_true(with(intervals, conf.low[1L] < estimate[1L] && estimate[1L] < conf.high[1L]))
    expect_lt(mean(pca_outliers(model, homes)$outlier), 0.05)
    expect_output(print(pca_table(model)), "water: tap")
    expect_equal(pca_table(model)$variance, model$eigenvalues)
    expect_identical(nrow(pca_plot_categories(model)$data), 7L)
    expect_identical(nrow(pca_plot_categories(model, "variables")$data), 5L)
  }
  expect_refusal(pca_adequacy(fit, homes), "unsupported")
})

test_that("optimal values never decrease, beat ranks, and find a known transformation", {
  steps <- c(0, 0.2, 0.4, 3, 3.2)
  data <- withr::with_seed(1L, {
    level <- sample(5L, 3000L, TRUE)
    data.frame(item = ordered(level), steps[level] + matrix(rnorm(9000L), 3000L))
  })
  fit <- pca_mixed(data, ordinal = "optimal", rank. = 1)
  values <- pca_categories(fit)$values$value
  expect_false(is.unsorted(values))
  expect_gt(cor(values, steps), 0.999)
  expect_gt(fit$eigenvalues, pca_mixed(data, rank. = 1)$eigenvalues)
  expect_equal(pca_plot_categories(fit, "values")$data$value, values)
  expect_refusal(pca_bootstrap(fit, data), "unsupported", "rank")
})

test_that("free text is refused, and pca_fit() points here", {
  noted <- transform(homes, note = paste("remark", 1:240))
  expect_equal(with_remedy(pca_mixed(noted), "too_large", "`note`")$sdev, pca_mixed(homes)$sdev)
  expect_refusal(pca_fit(iris), "not_numeric", "pca_mixed")
  expect_refusal(pca_mixed(transform(homes, region = "all")), "constant", "region")
  expect_refusal(pca_mixed(homes, nominal = "roof"), "absent_column", "roof")
})

test_that("quantiles are weighted, keep ties together, and place new rows by their breaks", {
  weights <- rep(1:4, 60L)
  quintiles <- pca_quantiles(pca_mixed(homes, weights = weights))
  expect_within(c(rowsum(weights, quintiles$group)) / 600, rep(0.2, 5L), 4 / 600)
  expect_identical(predict(quintiles, homes[240:1, ]), rev(quintiles$group), ignore_attr = TRUE)
  tied <- pca_mixed(homes[4:5])
  groups <- pca_quantiles(tied, 3)$group
  expect_identical(max(rowSums(table(paste(homes$water, homes$floor), groups) > 0L)), 1)
  expect_warning(pca_quantiles(tied, 30), class = "briskpca_warning_tied_quantiles")
  expect_output(print(quintiles), "5 groups along PC1")
})

test_that("counted categories give what their indicators give as numbers", {
  withr::local_seed(2L)
  n <- 5003L
  # One category holds all but three rows, and one factor has enough for counting to pay.
  data <- cbind(mixed_table(n), rare = replace(rep("no", n), c(7L, 99L, 4001L), "yes"))
  data$town <- sample(state.name, n, TRUE)
  data$water[c(3L, 500L)] <- NA
  data$size <- data$size + 1e6
  spread <- function(x) if (is.numeric(x)) x else 1 * outer(x, levels(factor(x)), `==`)
  for (columns in list(-3L, 4:8)) {
    numbers <- unname(do.call(cbind, lapply(data[columns], spread)))
    for (weights in list(NULL, replace(rexp(n), 11:20, 0))) {
      for (k in c(3L, 20L)) {
        mixed <- function(threads) {
          quietly(pca_mixed(
            data[columns],
            indicators = "standardized", rank. = k, weights = weights, threads = threads
          ))
        }
        fit <- mixed(1L)
        dense <- quietly(pca_fit(
          numbers,
          scale. = TRUE, divisor = "n", rank. = k, weights = weights, solver = "svd"
        ))
        expect_within(fit$eigenvalues, dense$eigenvalues, 1e-11)
        expect_equal(unname(fit$x), unname(dense$x), tolerance = 1e-8)
        expect_equal(pca_cos2(fit, "rows"), pca_cos2(dense, "rows"), tolerance = 1e-8)
        expect_identical(mixed(3L)$x, fit$x)
      }
    }
  }
})

test_that("a table with as many rows as numbers and categories is fitted", {
  square <- data.frame(size = c(3, 1, 4, 9), kind = c("a", "b", "c", "a"))
  expect_within(expect_silent(pca_mixed(square))$total_variance, 3, 1e-12)
})
