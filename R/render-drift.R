#' @rdname pca_drift
#' @export
print.briskpca_drift <- function(x, ...) {
  check_no_dots(...)
  variables <- open_saved(x, "x", "briskpca_drift")$variables
  flagged <- variables[variables$flag, ]
  findings <- drift_sentences(flagged)
  writeLines(c(
    if (nrow(flagged) == 0L) {
      "No variable differs by more than chance and a small margin."
    } else {
      paste0("Flagged: ", count_of(length(unique(flagged$variable)), "variable"), ".")
    },
    as_bullets(utils::head(findings, 20L)),
    if (length(findings) > 20L) sprintf("... and %d more; see $variables.", length(findings) - 20L)
  ))
  if (!is.null(x$components)) {
    writeLines(c("", "Scores, with their shift in fitted SDs:"))
    components <- x$components
    components[c("shift", "sd_ratio")] <- round(components[c("shift", "sd_ratio")], 2L)
    print(utils::head(components, 20L), row.names = FALSE)
  }
  if (!is.null(x$outliers)) {
    expected <- ifelse(
      is.na(x$outliers$expected), "by limits that assume normal data; long tails pass those often",
      paste("where about", format_percent(x$outliers$expected), "are expected")
    )
    site <- if (is.null(x$outliers$site)) "" else paste(" of", x$outliers$site)
    shares <- format_percent(x$outliers$share)
    sentences <- sprintf("%s of the rows%s are outliers, %s.", shares, site, expected)
    writeLines(c("", strwrap(sentences)))
  }
  invisible(x)
}

drift_sentences <- function(flagged) {
  texts <- cbind(
    unit = sprintf("is about %.3g times as large. Is it in another unit?", flagged$factor),
    shift = sprintf("has a mean that moved by %+.2f SDs.", flagged$shift),
    spread = sprintf("has %.3g times the SD.", flagged$sd_ratio),
    missing = sprintf(
      "is missing in %s of the rows, against %s.", format_percent(flagged$missing),
      format_percent(flagged$missing_fitted)
    )
  )
  site <- if (is.null(flagged$site)) "" else sprintf("In %s, ", flagged$site)
  text <- texts[cbind(seq_len(nrow(texts)), match(flagged$reason, colnames(texts)))]
  sprintf("%s`%s` %s", site, flagged$variable, text)
}
