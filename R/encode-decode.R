# From encoded columns back to the variables.

# A matrix of encoded columns as the user's own variables, stored as `types` if those are known.
# It stays a matrix if all are numbers that are doubles, or that are `as_matrix`.
decode_columns <- function(encoder, values, types = NULL, as_matrix = FALSE) {
  records <- encoder$records %||% vector("list", encoder$width)
  types <- types %||% rep("double", encoder$width)
  if (!any(c("levels", "duration", "value_labels") %in% unlist(lapply(records, names)))) {
    if (all(types == "double") || as_matrix || is.null(encoder$variables)) {
      return(store_as(values, types))
    }
  }
  positions <- split(seq_len(ncol(values)), factor(column_variables(encoder), seq_along(records)))
  columns <- lapply(positions, \(j) store_as(unname(values[, j, drop = FALSE]), types[j]))
  columns <- Map(decode_column, columns, records)
  rows <- rownames(values)
  if (is.null(rows) || anyDuplicated(rows)) rows <- .set_row_names(nrow(values))
  structure(columns, names = encoder$variables, row.names = rows, class = "data.frame")
}

decode_column <- function(values, record) {
  if (is_nominal(record)) {
    column <- factor(record$levels, record$levels)[max.col(values, "first")]
    return(structure(column, label = record$label))
  }
  if (!is.null(record$parts)) {
    return(`colnames<-`(values, if (is.character(record$parts)) record$parts))
  }
  column <- values[, 1L]
  if (!is.null(record$levels)) {
    steps <- record$values %||% seq_along(record$levels)
    nearest <- findInterval(column, steps[-1L] - diff(steps) / 2, left.open = TRUE) + 1L
    column <- ordered(record$levels, record$levels)[nearest]
  } else if (!is.null(record$duration)) {
    column <- .difftime(column, record$duration)
  } else if (!is.null(record$value_labels)) {
    labels <- record$value_labels
    type <- if (is.integer(labels) && is.integer(column)) "integer" else "double"
    storage.mode(labels) <- storage.mode(column) <- type
    class <- c("haven_labelled", "vctrs_vctr", type)
    attributes(column) <- list(labels = labels, class = class)
  }
  structure(column, label = record$label)
}

# New rows may hold values that the fitted type cannot, and those must not change.
store_as <- function(values, types) {
  if (any(types != types[1L]) || types[1L] == "double") {
    return(values)
  }
  stored <- suppressWarnings(`storage.mode<-`(values, types[1L]))
  if (identical(is.na(stored), is.na(values)) && all(stored == values, na.rm = TRUE)) {
    values <- stored
  }
  values
}

# What each column of a table can hold:
#
# type          How it is stored.
# lower, upper  Bounds on its values.
# whole         Whether they are whole numbers, by their type or as labelled codes.
# choices       The values, if they are labelled and there are no others.
column_domains <- function(table, options, threads) {
  table <- given_table(table)
  # A filled indicator stays a probability, until its variable takes the likeliest category.
  counts <- table$categories %||% integer(length(table$blocks))
  types <- replace(vapply(table$blocks, typeof, ""), counts > 0L, "double")
  types <- rep(types, pmax(vapply(table$blocks, NCOL, 1L), counts))
  types <- if (is.null(table$sparse)) unname(types[table$select %||% TRUE]) else "double"
  types <- rep_len(types, table$p)
  ranges <- run_core(cpp_ranges, table, options, threads = threads)
  width <- ranges[, 2L] - ranges[, 1L]
  domains <- list(
    type = types,
    lower = round_down(ranges[, 1L], width), upper = -round_down(-ranges[, 2L], width),
    whole = types != "double", choices = vector("list", table$p)
  )
  records <- records_by_column(table$encoder)
  labelled <- records_with(records, "value_labels")
  values <- if (length(labelled) > 0L) dense_values(table)
  for (j in labelled) {
    seen <- unique(values[!is.na(values[, j]), j])
    labels <- as.double(records[[j]]$value_labels)
    domains$whole[j] <- all(seen == round(seen))
    if (all(seen %in% labels)) domains$choices[[j]] <- sort(labels)
  }
  domains
}

# An extreme is one person's value, so only a round number beyond it is kept. The step is a power
# of ten that is small enough to keep the sign, and to keep the ends of a rating scale as they are.
round_down <- function(x, width) {
  digits <- -floor(log10(pmin(ifelse(width > 0, width / 2, Inf), ifelse(x == 0, 1, abs(x)))))
  nearest <- round(x, digits)
  ifelse(width == 0, x, ifelse(nearest > x, round(nearest - 10^-digits, digits), nearest))
}

# Moves each `filled` value to the nearest that its column can hold.
confine_values <- function(values, filled, domains) {
  for (j in which(colSums(filled) > 0L)) {
    x <- pmin(pmax(values[filled[, j], j], domains$lower[j]), domains$upper[j])
    choices <- domains$choices[[j]]
    if (!is.null(choices)) {
      x <- choices[findInterval(x, choices[-1L] - diff(choices) / 2) + 1L]
    } else if (domains$whole[j]) {
      x <- round(x)
    }
    values[filled[, j], j] <- x
  }
  values
}
