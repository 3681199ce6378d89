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

count_failed_draws <- function(draws, noun, rows) {
  failed <- sum(is.na(draws[, 1L]))
  if (failed == 0L) {
    return(0L)
  }
  refused <- failed > most_failed * nrow(draws)
  rare <- if (!is.null(rows)) rarely_varying(rows)
  cause <- if (length(rare) > 0L) {
    "{.var {rare}} {?varies/vary} in so few rows or clusters that a draw can miss them all."
  } else {
    "They leave out every row of a small domain, or the few clusters in which a column varies."
  }
  remedy <- if (length(rare) > 0L) "Fit again without {.var {rare}}." else "Widen the domain."
  message <- c(
    "{failed} of {nrow(draws)} {noun} could not be fitted.",
    i = cause, i = paste(c(if (!refused) "They were dropped.", remedy), collapse = " ")
  )
  if (refused) abort_briskpca("failed_draws", message)
  warn_briskpca("failed_draws", message)
  failed
}

# The columns in which at most ten rows differ from the commonest value, and most rows do not.
rarely_varying <- function(rows) {
  table <- rows$table
  rare <- Filter(x = which(!is_indicator(table$encoder)), function(j) {
    values <- table_column(table, j)[rows$used %||% TRUE]
    counts <- tabulate(match(values, values)[!is.na(values)])
    sum(counts) - max(counts) <= min(10, sum(counts) / 4)
  })
  filled_names(table$names, table$p)[rare]
}
