bfi_items <- function() package_data("bfi", "psych")[1:25]

bfi_fit <- function(...) quietly(pca_fit(bfi_items(), scale. = TRUE, ...))

# `items` noisy indicators of each of some independent factors.
indicator_data <- function(n, factors, items = 5L, seed = 1L) {
  common <- random_matrix(n, factors, seed)[, rep(seq_len(factors), each = items)]
  x <- common + 0.7 * random_matrix(n, factors * items, seed + 1L)
  colnames(x) <- paste0("v", seq_len(ncol(x)))
  x
}

# The columns of `x` in the order and with the signs of those of `target`.
aligned_to <- function(x, target) {
  cosines <- crossprod(target, unclass(x)) / rep(sqrt(colSums(x^2)), each = ncol(x))
  order <- max.col(abs(cosines))
  sweep(unclass(x)[, order], 2L, sign(cosines[cbind(seq_along(order), order)]), `*`)
}

agreement <- c("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")

# Six items from 1 to 5 that measure two traits, as numbers or in the `words` of a scale.
likert_items <- function(words = 1:5) {
  withr::with_seed(1L, {
    trait <- matrix(rnorm(600), 300)
    list2DF(lapply(setNames(1:6, paste0("q", 1:6)), function(j) {
      attitude <- 0.75 * trait[, 2 - j %% 2] + 0.66 * rnorm(300)
      words[findInterval(attitude, c(-1.2, -0.4, 0.4, 1.2)) + 1]
    }))
  })
}

# Expects a refusal, pastes the code that it shows into the call, and returns what that gives.
with_remedy <- function(call, cause, pattern = NULL, env = parent.frame()) {
  quoted <- substitute(call)
  class <- paste0("briskpca_error_", cause)
  error <- testthat::expect_error(quietly(eval(quoted, env)), pattern, class = class)
  testthat::expect_gt(length(error$remedy), 0L)
  for (kind in names(error$remedy)) {
    code <- error$remedy[[kind]]
    testthat::expect_match(conditionMessage(error), code, fixed = TRUE)
    if (kind == "arguments") {
      added <- as.list(str2lang(sprintf("list(%s)", code)))[-1L]
      quoted[names(added)] <- added
    } else {
      second <- kind == "data" && (is.call(quoted[[2L]]) || identical(quoted[[1L]], quote(predict)))
      quoted[[2L + second]] <- str2lang(code)
    }
  }
  quietly(eval(quoted, env))
}
