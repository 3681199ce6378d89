#' Write the whole analysis as a Word or HTML file
#'
#' The report has what a manuscript needs: a methods paragraph that states what was
#' done, the data's screening and descriptive statistics, their adequacy, the
#' evidence for the number of components, the table of loadings, reliability,
#' intervals, supplementary columns, plots, score equations and outliers.
#'
#' Every model has a report. Its last section lists the parts that do not apply
#' to the fit, and why. The file is self-contained, and writing it needs neither
#' Word nor pandoc.
#'
#' # The number of components
#'
#' A rotated fit, or one with a `rank.` or `cutoff`, has its number already. For
#' another fit without `k`, the report follows parallel analysis or, where that
#' cannot be done, the minimum average partial, Kaiser's rule or the 80% rule. It
#' shows what each of them keeps, and says which it followed.
#'
#' # Repeating a report
#'
#' The report draws its random numbers from a fixed seed, and leaves your own
#' stream as it was. So the same call gives the same numbers.
#'
#' # Privacy
#'
#' Names and labels are written as text, whatever they look like. Rows appear as
#' unnamed points. Unless you ask, no row is named or numbered, and no group of a
#' supplementary column is shown, since a group may be the visits of one person.
#'
#' @param fit A fit from any fitting function, or from [pca_rotate()].
#' @param data The rows that were fitted, in any in-memory form that [predict.briskpca()]
#'   takes, or `NULL` to leave out the parts that need them.
#' @param file A string: the path to write. It ends in `.docx` for Word, or `.html`.
#' @param k `NULL` or a whole number: the components to report.
#' @param title A string.
#' @param identifiers A flag: whether to list the outlying rows by name or number,
#'   and to show the groups of supplementary columns in a table and in the biplot.
#' @param overwrite A flag: whether `file` may be replaced.
#' @param scales `NULL`, or the result of [pca_scales()] for this fit. By default
#'   the report makes scales itself, if the variables are ratings of at most 12
#'   points and the components are rotated or there is only one.
#' @param comparison `NULL`, or the result of [pca_compare()] for this fit.
#' @param times A whole number of draws for the intervals, from 50 to 100,000.
#' @return The path, invisibly.
#' @examples
#' path <- tempfile(fileext = ".docx")
#' pca_report(pca_fit(USArrests, scale. = TRUE), USArrests, path)
#' unlink(path)
#' @export
pca_report <- function(fit, data, file, k = NULL, title = "Principal component analysis",
                       identifiers = FALSE, overwrite = FALSE, scales = NULL, comparison = NULL,
                       times = 1000L) {
  fit <- open_model(fit)
  require_scorer(fit)
  write <- report_writer(if (!missing(file)) file, check_flag(overwrite, "overwrite"))
  if (!rlang::is_string(title)) abort_argument("title", "a string", title)
  if (missing(data)) data <- NULL
  study <- list(
    fit = fit, data = data, identifiers = check_flag(identifiers, "identifiers"),
    k = if (!is.null(k)) length(used_components(fit, k)),
    times = check_count(times, "times", limits$draws, least_draws),
    scales = scales, comparison = comparison
  )
  check_companions(study)
  study$rows <- report_rows(fit, data)

  # A failure must not spoil a file that is there.
  draft <- tempfile()
  on.exit(unlink(draft))
  with_fixed_seed(write(draft, title, report_blocks(study)))
  if (!file.copy(draft, file, overwrite = TRUE, copy.mode = FALSE)) {
    abort_argument("file", "a path that you may write to, and that is not open", file)
  }
  invisible(file)
}

# The function that writes the format of this file.
report_writer <- function(file, overwrite) {
  if (!rlang::is_string(file) || dir.exists(file) || !dir.exists(dirname(file))) {
    abort_argument("file", "the path of a file in a folder that exists", file)
  }
  if (!grepl("[.](docx|html?)$", file, ignore.case = TRUE)) {
    abort_argument("file", "a path that ends in .docx or .html", file)
  }
  if (file.access(if (file.exists(file)) file else dirname(file), 2L) != 0L) {
    abort_argument("file", "a path that you may write to", file)
  }
  if (file.exists(file) && !overwrite) {
    abort_briskpca("file_exists", c(
      "{.file {file}} exists already.",
      i = "Choose another name, or set {.code overwrite = TRUE}."
    ))
  }
  if (endsWith(tolower(file), "docx")) write_word else write_html
}

check_companions <- function(study) {
  for (name in c("scales", "comparison")) {
    if (is.null(study[[name]])) next
    given <- open_saved(study[[name]], name, paste0("briskpca_", name))
    same <- identical(unname(given$labels), variable_labels(study$fit)) &&
      identical(given$settings$n, study$fit$n) &&
      all(given$congruence$component %in% component_names(study$fit))
    if (!same) {
      abort_briskpca("argument", c(
        "{.arg {name}} comes from another fit.",
        i = "Compute it again from the fit that you report."
      ))
    }
  }
}

with_fixed_seed <- function(code) {
  stream <- globalenv()[[".Random.seed"]]
  on.exit(if (is.null(stream)) {
    rm(".Random.seed", envir = globalenv())
  } else {
    assign(".Random.seed", stream, envir = globalenv())
  })
  set.seed(1L)
  code
}

# The encoded `table` and its `weights`; NULL without data, or if the weights are lost. A report
# must not describe one data set with the fit of another.
report_rows <- function(fit, data) {
  weights_known <- is.null(fit$settings$weight_type) || !is.null(fit$rows) ||
    !is.null(fit$spec$weights) || is_survey_design(data)
  if (is.null(data) || !weights_known) {
    return(NULL)
  }
  base <- fit$unrotated %||% fit
  if (!is.null(base$solver) && fit$settings$source == "data") {
    rows <- fitted_rows(spectral_model(fit, "A report"), data, NULL)
    return(list(table = rows$table, weights = rows$options$weights))
  }
  table <- encode_rows(fit$encoder, first_imputation(data), "data")
  if (!is.null(fit$x) && !is_imputations(data)) {
    scores <- list(fit$x, score_table(fit, table))
    scores <- lapply(scores, function(x) unname(x[!is.na(x[, 1L]), , drop = FALSE]))
    if (!isTRUE(all.equal(scores[[1L]], scores[[2L]], tolerance = same_data_tolerance))) {
      abort_briskpca("other_data", c(
        "{.arg data} does not reproduce the fit.",
        i = "Supply the rows that were fitted, in their order."
      ))
    }
  }
  weights <- if (fit$settings$source == "data") {
    fitted_weights(fit, first_imputation(data), NULL, table)
  }
  list(table = table, weights = weights)
}

require_report_rows <- function(study) {
  if (is.null(study$data)) abort_briskpca("no_data", "It needs the data.")
  study$rows %||% abort_briskpca("weights", "It needs the weights, which this fit does not hold.")
}

# A section is a function of the study that gives a list of blocks, or NULL to be left out.
report_blocks <- function(study) {
  study <- c(study[names(study) != "k"], choose_count(study))
  sections <- list(
    "Data" = report_data,
    "Screening" = report_screening,
    "Adequacy" = report_adequacy,
    "Number of components" = report_retention,
    "Loadings" = report_loadings,
    "Reliability" = report_reliability,
    "Intervals" = report_intervals,
    "Comparison of groups" = report_comparison,
    "Supplementary columns" = report_supplementary,
    "Scores" = report_scores,
    "Score equations" = report_equations,
    "Outliers" = report_outliers
  )
  parts <- lapply(sections, function(section) tryCatch(section(study), briskpca_error = identity))
  refused <- vapply(parts, inherits, NA, "condition")
  reasons <- Map(function(heading, refusal) {
    # The first part of a message gives the reason, and the rest are remedies for the console.
    reason <- gsub("\\s*\\\\?\n\\s*", " ", cli::ansi_strip(refusal$message[1L]))
    note_block(paste0(heading, ": ", reason))
  }, names(parts)[refused], parts[refused])

  parts <- c(parts[!refused], list("Not available" = reasons))
  parts <- Filter(length, lapply(parts, function(blocks) Filter(length, unname(blocks))))
  headed <- function(heading, part) c(list(heading_block(heading)), part)
  blocks <- do.call(c, unname(Map(headed, names(parts), parts)))
  stated <- vapply(blocks, function(block) block$kind == "method", NA)
  methods <- c(methods_sentences(study), unlist(field_of(blocks[stated], "text")))
  number_captions(c(list(heading_block("Methods"), paragraph_block(methods)), blocks[!stated]))
}
