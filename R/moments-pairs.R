# A summary under `missing = "pairwise"` has `pairs`, which mirror PairMoments in
# src/covariance/pairwise.h, and only the `rows` and the `weight` of its `sums`.

pair_fields <- c("rows", "weight", "mean", "squares", "cross")

# The summary in that form. Complete rows have every pair.
as_pairwise <- function(moments) {
  if (!is.null(moments$pairs)) {
    return(moments)
  }
  sums <- moments$sums
  by_row <- function(x) matrix(x, length(sums$mean), length(sums$mean))
  moments$pairs <- list(
    rows = by_row(sums$rows), weight = by_row(sums$weight), mean = by_row(sums$mean),
    squares = by_row(sums$spread^2), cross = sums$correlation * tcrossprod(sums$spread)
  )
  moments$sums <- sums[c("rows", "weight")]
  moments
}

# Chan, Golub and LeVeque's update, for each pair on its own rows.
merge_pairs <- function(a, b) {
  weight <- a$weight + b$weight
  share <- ifelse(weight > 0, b$weight / weight, 0)
  step <- b$mean - a$mean
  list(
    rows = a$rows + b$rows, weight = weight, mean = a$mean + step * share,
    squares = a$squares + b$squares + a$weight * share * step^2,
    cross = a$cross + b$cross + a$weight * share * step * t(step)
  )
}

# The summary with the columns that only the `other` has, in which all its rows are missing.
add_absent_columns <- function(moments, other) {
  encoder <- moments$encoder
  absent <- which(!other$encoder$variables %in% encoder$variables)
  if (length(absent) == 0L || is.null(encoder$variables)) {
    return(moments)
  }
  inform_briskpca("absent_column", c(
    "{.var {other$encoder$variables[absent]}} {?is/are} not in {part_name(moments, 1L)}, and \\
     {cli::qty(length(absent))}{?counts/count} as missing there."
  ))
  records <- function(one) one$records %||% vector("list", length(one$variables))
  wider <- new_encoder(
    c(encoder$variables, other$encoder$variables[absent]),
    c(records(encoder), records(other$encoder)[absent])
  )
  moments <- select_moments(moments, match(seq_len(wider$width), seq_len(encoder$width)), wider)
  moments$gaps$cells[is.na(moments$gaps$cells)] <- moments$seen
  moments
}

# By column, the `rows` that have it, and their `mean` and `sd`.
column_moments <- function(moments) {
  sums <- moments$sums
  pairs <- if (is.null(moments$pairs)) {
    rows <- rep(sums$rows, length(sums$mean))
    list(rows = rows, weight = sums$weight, mean = sums$mean, squares = sums$spread^2)
  } else {
    lapply(moments$pairs, diag, names = FALSE)
  }
  known <- ifelse(pairs$rows > 0, 1, NA)
  list(
    rows = pairs$rows, mean = pairs$mean * known,
    sd = sqrt(pmax(pairs$squares, 0) / pairs$weight) * known
  )
}
