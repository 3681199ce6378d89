# What the answers of a questionnaire mean: which of them is no answer, and what their order is.

no_answer_pattern <- paste(collapse = "|", c(
  "\\b(do ?n.?t|do not|does ?n.?t|does not|did ?n.?t) (know|remember|recall|apply)",
  "^(dk|d/k|n/?a|nr|iap|missing|unknown|skip(ped)?|blank|inapplicable|no opinion)\\b",
  "\\brefus(ed|al)|\\bdeclined|prefer not|rather not|can.?t (say|choose)|cannot (say|choose)",
  "\\bno (answer|response|reply)|\\bnot (answered|applicable|ascertained|asked|known|stated)",
  "keine angabe|wei(ss|\u00df) nicht|ne sait pas|no sabe|no contesta",
  "\u308f\u304b\u3089\u306a\u3044|\u5206\u304b\u3089\u306a\u3044|\u7121\u56de\u7b54",
  "^\u4e0d\u660e|\u975e\u8a72\u5f53"
))

is_no_answer <- function(labels) grepl(no_answer_pattern, tidy_words(labels), perl = TRUE)

# The steps of a scale with two poles, each as a pattern.
bipolar_scale <- function(low, high) {
  strong <- "(strongly|completely|totally|extremely|very|definitely)"
  weak <- "(somewhat|slightly|fairly|mildly|tend to|a little)"
  steps <- function(pole) {
    around <- function(degree) sprintf("%1$s %2$s|%2$s %1$s", degree, pole)
    c(around(strong), pole, around("moderately"), around(weak))
  }
  middle <- "neutral|undecided|unsure|uncertain|not sure|neither.*"
  c(steps(low), middle, rev(steps(high)))
}

known_scales <- list(
  bipolar_scale("disagree", "agree"),
  bipolar_scale("(dis|un)satisfied", "satisfied"),
  bipolar_scale("unlikely", "likely"),
  bipolar_scale("unimportant", "important"),
  bipolar_scale("inaccurate", "accurate"),
  bipolar_scale("unhappy", "happy"),
  c(
    "never", "almost never|hardly ever", "rarely|seldom", "occasionally", "sometimes",
    "fairly often", "often|frequently", "very often|usually", "almost always", "always"
  ),
  c("very (poor|bad)", "poor|bad", "fair|average", "good", "very good", "excellent"),
  c("none|absent|no|normal", "mild|slight", "moderate", "severe", "very severe|extreme"),
  c("very low", "low", "medium|middle|mid|moderate", "high", "very high"),
  c(
    "not at all", "a little( bit)?|slightly", "somewhat|moderately", "quite a bit",
    "very( much)?|a lot", "extremely"
  ),
  c("not at all", "several days", "more than half the days", "nearly every day"),
  c("no|n|false|absent|negative|\u3044\u3044\u3048", "yes|y|true|present|positive|\u306f\u3044")
)

# The answers in their order, or NULL if their words do not tell it.
order_by_meaning <- function(answers) {
  words <- tidy_words(answers)
  numbers <- suppressWarnings(as.double(sub("^(-?[0-9.]+)([ :=)].*)?$", "\\1", words)))
  steps <- lapply(known_scales, function(scale) {
    vapply(words, \(word) match(TRUE, vapply(sprintf("^(%s)$", scale), grepl, NA, word)), 1L)
  })
  ranks <- Find(function(ranks) !anyNA(ranks) && !anyDuplicated(ranks), c(list(numbers), steps))
  if (!is.null(ranks)) answers[order(ranks)]
}

# The same from how items with these answers go together, in any language; NULL if they do so no
# more than by chance. Whichever way two items are keyed, their table of standardised residuals has
# the scale's scores as its leading singular vector.
order_by_association <- function(columns, answers) {
  count <- length(answers)
  codes <- lapply(utils::head(columns, 12L), function(column) {
    factor(match_words(as.character(utils::head(column, 5000L)), answers), seq_len(count))
  })
  if (length(codes) < 2L || count < 3L) {
    return(NULL)
  }
  residuals <- utils::combn(codes, 2L, simplify = FALSE, function(pair) {
    counts <- unclass(table(pair[[1L]], pair[[2L]]))
    expected <- outer(rowSums(counts), colSums(counts)) / max(sum(counts), 1L)
    (counts - expected) / sqrt(pmax(expected, 1))
  })
  statistics <- vapply(residuals, function(r) sum(r^2), 1)
  related <- residuals[statistics > stats::qchisq(1 - 1e-4, (count - 1)^2)]
  if (length(related) > 0L) {
    inertia <- Reduce(`+`, lapply(related, function(r) tcrossprod(r) + crossprod(r)))
    shares <- tabulate(unlist(codes), count)
    answers[order(eigen(inertia, symmetric = TRUE)$vectors[, 1L] / sqrt(shares))]
  }
}

# A scale has no more steps than this.
most_answers <- 12L

# Groups text and factor columns by the scale that they share. Each group has the names of its
# `columns`, its `levels` in order, and the `codes` for no answer. Other columns are in no group.
find_scales <- function(columns) {
  answers <- lapply(columns, distinct_answers)
  answers <- answers[lengths(answers) %in% seq_len(most_answers)]
  groups <- list()
  for (name in names(answers)[order(-lengths(answers))]) {
    words <- tidy_words(answers[[name]][!is_no_answer(answers[[name]])])
    fits <- function(group) {
      known <- tidy_words(group$answers)
      all(words %in% known) || sum(words %in% known) > max(length(words) / 2, 1)
    }
    at <- Position(fits, groups, nomatch = length(groups) + 1L)
    group <- groups[at][[1L]]
    said <- c(group$answers, answers[[name]])
    said <- said[!duplicated(tidy_words(said))]
    groups[[at]] <- list(columns = c(group$columns, name), answers = said)
  }
  Filter(function(group) length(group$levels) > 1L, lapply(groups, function(group) {
    blank <- is_no_answer(group$answers)
    levels <- order_by_meaning(group$answers[!blank])
    items <- columns[intersect(names(columns), group$columns)]
    # Either order of two answers gives the same components.
    paired <- if (sum(!blank) == 2L && length(items) > 1L) sort(group$answers[!blank])
    list(
      columns = names(items), codes = group$answers[blank], certain = !is.null(levels),
      levels = levels %||% paired %||% order_by_association(items, group$answers[!blank])
    )
  }))
}
