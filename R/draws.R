# What resampling and simulation share. See src/models/draws.h.

most_draws <- 100000L

# The draws are held in memory until they are summarised: 800 MB.
most_drawn_values <- 1e8

# `width` is the number of values that each draw gives. The seed comes from R's
# stream, so that set.seed() repeats the draws.
draw_plan <- function(draws, width) {
  check_draw_size(draws, width)
  list(draws = draws, width = width, seed = sample.int(2^50, 1L))
}

check_draw_size <- function(draws, width) {
  if (as.double(draws) * width > most_drawn_values) {
    abort_briskpca(
      "too_many_draws",
      c(
        "{format_count(draws)} draws of {format_count(width)} values pass the limit of \\
       {format_count(most_drawn_values)} values.",
        i = "Ask for fewer draws, or fewer components if those make up the values."
      )
    )
  }
}

check_draws <- function(x, name, least) {
  if (!is_number(x) || x < least || x > most_draws || x != trunc(x)) {
    abort_argument(
      name,
      sprintf("a whole number from %d to %s", least, format_count(most_draws)),
      x
    )
  }
  as.integer(x)
}

check_level <- function(x, name = "level") {
  if (!is_number(x) || x < 0.5 || x >= 1) {
    abort_argument(name, "a number from 0.5 to below 1", x)
  }
  as.double(x)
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
