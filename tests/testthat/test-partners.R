partner_cases <- function() {
  weighted <- cov.wt(USArrests, 1:50, method = "ML")$cov * 50 / 49
  list(
    full = list(fit = pca_fit(USArrests, scale. = TRUE), matrix = cor(USArrests)),
    truncated = list(fit = pca_power(USArrests, scale. = TRUE, rank. = 2), matrix = cor(USArrests)),
    weighted = list(fit = pca_fit(USArrests, weights = 1:50, rank. = 3), matrix = weighted),
    published = list(fit = pca_cov(cov(USArrests), rank. = 2), matrix = cov(USArrests))
  )
}

true_shares <- function(case) {
  prop.table(eigen(case$matrix)$values)[!is.na(case$fit$sdev)]
}

test_that("the tidiers give true shares, in broom's layout", {
  skip_if_not_installed("broom")
  for (case in partner_cases()) {
    expect_equal(broom::tidy(case$fit, "pcs")$percent, true_shares(case))
    kept <- seq_along(case$fit$eigenvalues)
    expect_equal(broom::glance(case$fit)$cumulative, sum(true_shares(case)[kept]))
  }
  expect_identical(nrow(tidy(pca_fit(USArrests, rank. = 2), "d")), 4L)
  fit <- pca_fit(USArrests)
  reference <- oriented(prcomp(USArrests))
  for (matrix in c("u", "v")) {
    expect_equal(tidy(fit, matrix), as.data.frame(broom::tidy(reference, matrix)))
  }
  expect_equal(
    as.matrix(augment(fit, USArrests[50:1, ])[5:8]),
    reference$x[50:1, ],
    ignore_attr = TRUE
  )
  expect_named(augment(fit), names(broom::augment(reference)))
  expect_refusal(augment(pca_cov(cov(USArrests))), "no_scores")
})

test_that("factoextra shows true numbers or refuses", {
  skip_if_not_installed("factoextra")
  for (case in partner_cases()) {
    fit <- case$fit
    shares <- true_shares(case)
    expect_equal(factoextra::get_eigenvalue(fit)$variance.percent, 100 * shares)
    expect_equal(factoextra::fviz_eig(fit)$data$eig, 100 * shares)
    pairs <- eigen(case$matrix)
    cos2 <- t(t(pairs$vectors^2) * pairs$values) / diag(case$matrix)
    expect_within(factoextra::get_pca_var(fit)$cos2, cos2[, seq_along(fit$eigenvalues)], 1e-9)
    title <- sprintf("Dim1 (%s%%)", round(100 * shares[1L], 1L))
    expect_identical(factoextra::fviz_pca_var(fit)$labels$x, title)
    expect_equal(sum(factoextra::fviz_contrib(fit, "var")$data$contrib), 100)
    if (is.null(fit$x)) {
      expect_refusal(factoextra::get_pca_ind(fit), "no_scores")
    } else {
      distances <- rowSums(scale(USArrests, fit$center, fit$scale)^2)
      expect_within(factoextra::get_pca_ind(fit)$cos2, fit$x^2 / distances, 1e-9)
      expect_equal(factoextra::fviz_pca_ind(fit)$data$x, unname(fit$x[, 1L]))
      expect_identical(factoextra::fviz_pca_biplot(fit)$labels$x, title)
    }
  }
})

test_that("base R's plots draw the known values", {
  withr::local_pdf(NULL)
  for (case in partner_cases()) {
    screeplot(case$fit)
    expect_equal(par("usr")[4L], eigen(case$matrix)$values[1L])
    if (is.null(case$fit$x)) {
      expect_refusal(biplot(case$fit), "no_scores")
    } else {
      expect_silent(biplot(case$fit))
    }
  }
  expect_silent(biplot(quietly(pca_fit(airquality, scale. = TRUE))))
  expect_silent(plot(pca_fit(USArrests), type = "l", main = "Scree"))
  expect_refusal(screeplot(pca_power(USArrests, rank. = 2), npcs = 4), "argument")
})

test_that("the recipes step bakes the fit's scores, with case weights", {
  skip_if_not_installed("recipes")
  data <- transform(iris, w = 1)
  data$w <- recipes::frequency_weights(rep(1:3, 50))
  recipe <- recipes::recipe(Species ~ ., data) |>
    step_briskpca(recipes::all_numeric_predictors(), threshold = 0.9, options = list(scale. = TRUE))
  expect_identical(tidy(recipe, 1L)$value, NA_real_)
  prepared <- recipes::prep(recipe)
  reference <- oriented(prcomp(iris[rep(1:150, data$w), 1:4], scale. = TRUE, rank. = 2))
  baked <- recipes::bake(prepared, data[1:5, ], recipes::all_predictors())
  expect_equal(as.matrix(baked), predict(reference, iris[1:5, ]), ignore_attr = TRUE)
  expect_equal(tidy(prepared, 1L)$value, as.vector(t(reference$rotation)))
  expect_true("briskpca" %in% generics::required_pkgs(prepared))
})

test_that("augment() takes one row as a vector, and a sparse matrix", {
  fit <- pca_fit(cars)
  one <- augment(fit, newdata = unlist(cars[7L, ]))
  expect_equal(one, augment(fit, cars)[7L, ], ignore_attr = TRUE)
  skip_if_not_installed("Matrix")
  expect_equal(augment(fit, newdata = Matrix::Matrix(as.matrix(cars), sparse = TRUE)), augment(fit))
})

test_that("a data.table and what is made from it do not change each other", {
  skip_if_not_installed("data.table")
  table <- data.table::as.data.table(mtcars)
  fit <- pca_fit(~ mpg + hp, table, weights = wt, supplementary = "qsec")
  data.table::setorderv(augment(fit, table), ".fittedPC1")
  expect_identical(table$mpg, mtcars$mpg)
  data.table::setorderv(table, "mpg")
  expect_identical(fit$rows$weights, mtcars$wt)
  expect_identical(fit$rows$supplementary$qsec, mtcars$qsec)
})

test_that("factoextra sees the complete rows, and their supplementary groups", {
  skip_if_not_installed("factoextra")
  fit <- quietly(pca_fit(airquality[1:5], scale. = TRUE, supplementary = "Month"))
  kept <- na.omit(airquality)
  expect_identical(rownames(factoextra::get_pca_ind(fit)$coord), rownames(kept))
  plot <- factoextra::fviz_pca_ind(fit, habillage = "Month")
  expect_identical(plot$data$Month, factor(kept$Month))
})

test_that("the recipes step gives variances as step_pca() does, and guards its own arguments", {
  skip_if_not_installed("recipes")
  start <- recipes::recipe(~., as.data.frame(scale(USArrests)))
  variances <- function(step) {
    prepared <- recipes::prep(step(start, recipes::all_predictors(), id = "pca"))
    as.data.frame(tidy(prepared, 1L, type = "variance"))
  }
  expect_equal(variances(step_briskpca), variances(recipes::step_pca))
  expect_refusal(step_briskpca(start, options = list(rank. = 2)), "argument", "num_comp")
})

test_that("base R's plot functions take the other models", {
  withr::local_pdf(NULL)
  fit <- pca_fit(USArrests, scale. = TRUE)
  rotated <- pca_rotate(fit, 2)
  expect_identical(biplot(rotated)$data$x, unname(rotated$x[, 1L]))
  expect_s3_class(biplot(pca_sparse(fit, c(2, 2))), "ggplot")
  expect_silent(screeplot(rotated))
})

test_that("the documented lines for other packages work with incomplete rows", {
  for (package in c("factoextra", "FactoMineR", "haven")) skip_if_not_installed(package)
  d <- transform(iris, Sepal.Width = replace(Sepal.Width, 2:3, NA))
  fit <- quietly(pca_fit(d[1:4]))
  plot <- factoextra::fviz_pca_ind(fit, habillage = d$Species[complete.cases(fit$x)])
  expect_identical(nrow(plot$data), 148L)
  described <- FactoMineR::condes(na.omit(cbind(PC1 = fit$x[, 1], d)), 1)
  expect_equal(described$quanti["Petal.Length", 1L], pca_loadings(fit, "correlation")[3L, 1L])
  path <- withr::local_tempfile(fileext = ".sav")
  haven::write_sav(cbind(d, predict(fit, d)), path)
  expect_equal(as.vector(haven::read_sav(path)$PC1), unname(fit$x[, 1L]))
})
