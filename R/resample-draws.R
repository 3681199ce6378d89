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

# A draw that cannot be fitted is a row of NaN. `allowed` is the share that may be.
count_failed_draws <- function(draws, noun, allowed = 0.5) {
  failed <- sum(is.na(draws[, 1L]))
  if (failed == 0L) {
    return(0L)
  }
  message <- c(
    "{failed} of {nrow(draws)} {noun} could not be fitted.",
    i = "The usual cause is a column that varies in very few rows. Remove it."
  )
  if (failed > allowed * nrow(draws)) {
    abort_briskpca("failed_draws", message)
  }
  warn_briskpca("failed_draws", message)
  failed
}
