test_that("scoring never looks in the workspace", {
  fit <- pca_fit(~ Murder + Assault + log(Rape), USArrests)
  Murder <- 500
  expect_refusal(pca_outliers(fit, USArrests[1L, -1L], k = 2), "absent_column", "Murder")

  shift <- 1
  squash <- function(x, by = shift) {
    moved <- x + by
    if (by > 5) stop("Too far.")
    return(log(moved))
  }
  points <- c(0, 0, 1, 4, 9)
  fit <- pca_fit(~ squash(hp) + points[gear] + sqrt(wt), mtcars)
  squash <- sqrt <- function(x) 0
  shift <- points <- 100
  expect_equal(predict(fit, mtcars[3L, ]), fit$x[3L, , drop = FALSE])
})

test_that("a function that fills in the mean keeps the fitted mean", {
  fills <- list(
    function(x) ifelse(is.na(x), mean(x, na.rm = TRUE), x),
    function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)),
    function(x) {
      x[is.na(x)] <- mean(x, na.rm = TRUE)
      x
    }
  )
  for (fill in fills) {
    fit <- pca_fit(~ fill(Ozone) + Wind, airquality)
    expect_equal(predict(fit, airquality[4:6, ]), fit$x[4:6, ])
  }
})

test_that("any term fits, and one that needs other rows is refused by name for new ones", {
  id <- rep(1:8, 4L)
  lagged <- function(x) c(0, x[-length(x)])
  terms <- alist(
    ave(wt, cyl, FUN = median), cumsum(wt), lagged(wt), I(wt * c(1, -1)), as.numeric(cut(wt, 3)),
    replace(wt, 1, 0), I(wt - ifelse(TRUE, hp, 0) * rev(wt)), sapply(wt, function(w) w^2),
    mtcars$hp, match(cyl, unique(cyl)), I(wt + rnorm(32)), wt[order(id)]
  )
  for (term in terms) {
    fit <- withr::with_seed(1L, pca_fit(eval(bquote(~ mpg + .(term))), mtcars))
    expect_equal(fit$center[[2L]], withr::with_seed(1L, mean(eval(term, mtcars))))
    start <- substr(deparse(term), 1L, 4L)
    expect_refusal(predict(fit, mtcars[1:3, ]), "pooled_term", start, fixed = TRUE)
    expect_refusal(pca_formula(fit), "pooled_term")
  }
})

test_that("known functions score one row as they did among all", {
  cuts <- c(-Inf, 20, Inf)
  data <- transform(mtcars, name = rownames(mtcars), seen = as.Date("2020-01-01") + hp)
  terms <- alist(
    pmin(wt, 3), I(cyl %in% 5:500), as.numeric(cut(mpg, cuts)), findInterval(hp, quantile(hp)),
    scale(log(hp)), splines::bs(wt, df = 4), poly(wt, hp, degree = 2), rowMeans(cbind(wt, drat)),
    I(wt / max(wt)), nchar(name), as.numeric(seen - as.Date("2019-12-01")), I(wt > median(wt))
  )
  for (term in terms) {
    fit <- pca_fit(eval(bquote(~ mpg + .(term))), data)
    expect_equal(predict(fit, data[9L, ]), fit$x[9L, , drop = FALSE], label = deparse(term))
  }
})
