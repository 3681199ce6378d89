# `message` is a cli template, filled in from the caller's variables.

abort_briskpca <- function(cause, message, ..., env = parent.frame()) {
  frame <- user_frame()
  cli::cli_abort(
    message, ...,
    class = c(paste0("briskpca_error_", cause), "briskpca_error"),
    call = sys.frame(frame), .envir = env
  )
}

warn_briskpca <- function(cause, message, env = parent.frame()) {
  cli::cli_warn(
    message,
    class = c(paste0("briskpca_warning_", cause), "briskpca_warning"),
    .envir = env
  )
}

inform_briskpca <- function(cause, message, env = parent.frame()) {
  cli::cli_inform(
    message,
    class = c(paste0("briskpca_message_", cause), "briskpca_message"),
    .envir = env
  )
}

# The number of the outermost of our frames in the chain of callers: the call that the user made,
# and so the one that an error should name.
user_frame <- function() {
  parents <- sys.parents()
  namespace <- environment(user_frame)
  frame <- found <- sys.nframe()
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), namespace)) found <- frame
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  found
}

# Columns as a message shows them: `age`, or 3 when there is no name.
column_labels <- function(names, positions) {
  labels <- as.character(positions)
  named <- !is.na(names[positions]) & nzchar(names[positions])
  labels[named] <- encodeString(names[positions][named], quote = "`")
  labels
}

# "a, b and c", cut short after `most` items.
enumerate <- function(items, most = 8L, last = "and") {
  if (length(items) > most) {
    items <- c(items[seq_len(most - 1L)], paste(length(items) - most + 1L, "more"))
  }
  if (length(items) < 2L) {
    return(as.character(items))
  }
  paste(paste(items[-length(items)], collapse = ", "), last, items[length(items)])
}

# "Column `a`" or "Columns `a` and `b`".
columns_phrase <- function(labels, noun = "Column") {
  paste0(noun, if (length(labels) > 1L) "s", " ", enumerate(labels))
}

# With commas between thousands, for which format()'s own `big.mark` takes five times as long.
format_count <- function(n) {
  text <- format(n, scientific = FALSE, trim = TRUE, digits = 15L)
  text[] <- gsub("[.][0-9]+(*SKIP)(*F)|([0-9])(?=([0-9]{3})+\\b)", "\\1,", text, perl = TRUE)
  text
}

format_percent <- function(share) sprintf("%.1f%%", 100 * share)

quoted <- function(text) encodeString(as.character(text), quote = "\"")

# For text that is finished. cli and rlang would take longer over it than many fits do.
inform_text <- function(cause, action, notes) {
  class <- c(paste0("briskpca_message_", cause), "briskpca_message")
  text <- paste0(c(action, sprintf("%s %s", cli::symbol$info, notes)), "\n", collapse = "")
  message(structure(list(message = text), class = c(class, "message", "condition")))
}

# The same for an error. Its lines are not wrapped, so that code in them can be pasted.
abort_text <- function(cause, problems, advice, ...) {
  lines <- c(
    problems[1L], sprintf("%s %s", cli::symbol$cross, problems[-1L]),
    sprintf("%s %s", cli::symbol$info, advice)
  )
  frame <- user_frame()
  class <- c(paste0("briskpca_error_", cause), "briskpca_error")
  rlang::abort(paste(lines, collapse = "\n"), class, ..., call = sys.frame(frame))
}
