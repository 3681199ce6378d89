# The features of a fit, up to three at a time, against a reference in plain R.

skip_if_not_installed("survey")

combined_data <- clinic_data(70L, seed = 2L)
combined_data$kind <- as.character(cut(combined_data$d, 3L, c("low", "middle", "high")))

features <- c(
  "weights", "design", "cluster", "omit", "pairwise", "impute", "categories", "adjust", "within",
  "between", "varimax"
)
exclusive <- list(
  c("weights", "design"), c("omit", "pairwise", "impute"), c("cluster", "within", "between")
)

weighted_center <- function(x, w) sweep(x, 2L, colSums(x * w) / sum(w))

# The maximum-likelihood covariance matrix of incomplete rows.
em_covariance <- function(x, w) {
  absent <- is.na(x)
  filled <- ifelse(absent, rep(colMeans(x, na.rm = TRUE), each = nrow(x)), x)
  s <- cov(filled)
  patterns <- split(seq_len(nrow(x)), apply(absent, 1L, paste, collapse = ""))
  for (step in 1:80) {
    center <- colSums(filled * w) / sum(w)
    extra <- 0 * s
    for (rows in patterns[vapply(patterns, \(rows) any(absent[rows[1L], ]), NA)]) {
      m <- absent[rows[1L], ]
      slopes <- MASS::ginv(s[!m, !m]) %*% s[!m, m, drop = FALSE]
      known <- sweep(x[rows, !m, drop = FALSE], 2L, center[!m])
      filled[rows, m] <- sweep(known %*% slopes, 2L, center[m], `+`)
      extra[m, m] <- extra[m, m] + sum(w[rows]) * (s[m, m] - s[m, !m, drop = FALSE] %*% slopes)
    }
    s <- (crossprod(weighted_center(filled, w) * sqrt(w)) + extra) / sum(w)
  }
  s
}

pairwise_correlations <- function(x, w) {
  outer(seq_len(ncol(x)), seq_len(ncol(x)), Vectorize(function(i, j) {
    both <- !is.na(x[, i] + x[, j])
    cov.wt(x[both, c(i, j)], w[both], cor = TRUE)$cor[1L, 2L]
  }))
}

reference_matrix <- function(has, data) {
  if (has("omit")) data <- na.omit(data)
  w <- if (has("weights") || has("design")) data$w else rep(1, nrow(data))
  x <- as.matrix(data[c("a", "b", "c")])
  indicators <- if (has("categories")) model.matrix(~ kind - 1, data)
  z <- model.matrix(if (has("adjust")) ~ age + site else ~1, data)
  at_level <- function(x) {
    means <- (rowsum(x * w, data$id) / c(rowsum(w, data$id)))[data$id, , drop = FALSE]
    if (has("within")) x - means else if (has("between")) means else x
  }
  x <- cbind(at_level(x), indicators)
  z <- cbind(1, zapsmall(at_level(z)))
  own <- seq_len(ncol(x))
  left <- apply(x, 2L, function(y) {
    seen <- !is.na(y)
    replace(y, seen, lm.wfit(z[seen, , drop = FALSE], y[seen], w[seen])$residuals)
  })
  if (has("pairwise")) {
    return(pairwise_correlations(left, w))
  }
  s <- if (has("impute")) em_covariance(cbind(x, z), w) else cov.wt(left, w, method = "ML")$cov
  if (has("impute") && has("adjust")) {
    s <- s[own, own] - s[own, -own] %*% MASS::ginv(s[-own, -own]) %*% s[-own, own]
  }
  variances <- c(diag(s)[1:3], if (has("categories")) colSums(indicators * w) / sum(w))
  s[own, own] / tcrossprod(sqrt(variances))
}

combined_fit <- function(has, data) {
  arguments <- list(
    if (has("categories")) ~ a + b + c + kind else ~ a + b + c,
    data = if (has("design")) survey::svydesign(~id, weights = ~w, data = data) else data,
    weights = if (has("weights")) "w", adjust = if (has("adjust")) ~ age + site,
    cluster = if (has("cluster") || has("within") || has("between")) "id",
    level = c(Filter(has, c("within", "between")), "total")[1L],
    missing = c(Filter(has, c("pairwise", "impute")), "omit")[1L], rank. = 2L
  )
  if (!has("categories")) arguments$scale. <- TRUE
  fit <- quietly(do.call(if (has("categories")) pca_mixed else pca_fit, arguments))
  list(fit = if (has("varimax")) pca_rotate(fit) else fit, data = arguments$data)
}

stated_refusal <- function(has) {
  leveled <- has("within") || has("between")
  if (has("categories") && (has("adjust") || leveled)) {
    "no longer categories"
  } else if (has("categories") && has("pairwise")) {
    "cannot be paired"
  } else if (leveled && (has("pairwise") || has("impute"))) {
    "cannot use incomplete rows"
  }
}

combinations <- unlist(lapply(1:3, \(size) combn(features, size, simplify = FALSE)), FALSE)
possible <- function(chosen) all(vapply(exclusive, \(set) sum(set %in% chosen) <= 1L, NA))

for (chosen in Filter(possible, combinations)) {
  test_that(paste(toString(chosen), "agree with plain R, or are refused for a reason"), {
    has <- function(feature) feature %in% chosen
    data <- combined_data
    if (any(has(c("omit", "pairwise", "impute")))) {
      data$a[seq(3L, nrow(data), 9L)] <- NA
      data$c[seq(5L, nrow(data), 13L)] <- NA
    }
    if (!is.null(stated_refusal(has))) {
      return(expect_error(combined_fit(has, data), stated_refusal(has), class = "briskpca_error"))
    }
    found <- combined_fit(has, data)
    fit <- found$fit
    pairs <- eigen(reference_matrix(has, data), symmetric = TRUE)
    expected <- pairs$vectors[, 1:2] %*% diag(sqrt(pairs$values[1:2]))
    loadings <- if (has("varimax")) fit$loadings else pca_loadings(fit, "scaled")
    expect_within(tcrossprod(loadings), tcrossprod(expected), 1e-6)
    if (has("varimax") && !has("categories")) {
      turned <- varimax(expected, eps = 1e-14)$loadings
      expect_within(unname(fit$variance), sort(colSums(turned^2), TRUE), 1e-5)
    }
    expect_within(predict(fit, found$data), fit$x, 1e-9)
    expect_within(quietly(update(fit, data = found$data))$x, fit$x, 1e-7)
    intervals <- withr::with_seed(1L, pca_bootstrap(fit, found$data, 50L))$eigenvalues
    expect_true(all(intervals$std.error > 0 & intervals$std.error < intervals$estimate))
  })
}
