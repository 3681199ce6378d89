# What resampling and simulation share. See src/resampling/draws.h.

# `width` is the number of values that each draw gives. The seed comes from R's
# stream, so that set.seed() repeats the draws.
draw_plan <- function(draws, width) {
  list(draws = draws, width = width, seed = sample.int(2^50, 1L))
}

# The draws are held in memory until they are summarised.
check_draw_size <- function(draws, width, remedy = "Ask for fewer draws.") {
  request <- paste(format_count(draws), "draws would hold {size} values")
  check_limit(as.double(draws) * width, "drawn_values", request, remedy)
}

# A draw that cannot be fitted is a row of NaN. Up to this share may be.
most_failed <- 0.5

count_failed_draws <- function(draws, noun) {
  failed <- sum(is.na(draws[, 1L]))
  if (failed == 0L) {
    return(0L)
  }
  message <- c(
    "{failed} of {nrow(draws)} {noun} could not be fitted.",
    i = "They leave out every row of a small domain, or the few rows in which a column varies.",
    i = if (failed > most_failed * nrow(draws)) {
      "Widen the domain, or remove such a column."
    } else {
      "They were dropped."
    }
  )
  if (failed > most_failed * nrow(draws)) {
    abort_briskpca("failed_draws", message)
  }
  warn_briskpca("failed_draws", message)
  failed
}
