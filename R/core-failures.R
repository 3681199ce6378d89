# The words for each status that the C++ core can return. The templates see
# `subject` ("Columns `a` and `b`"), their `count`, and `rows`.
failure_messages <- list(
  infinite = c(
    "{subject} {cli::qty(count)}{?has/have} infinite values, first in \\
     {columns_phrase(unique(rows), 'row')}.",
    i = "Correct them or set them to NA. They often come from {.code log(0)} or a division by zero."
  ),
  missing = c(
    "{subject} {cli::qty(count)}{?has/have} missing values, in {columns_phrase(rows, 'row')}.",
    i = "Set {.arg missing} to {.val omit}, {.val pairwise} or {.val impute}."
  ),
  empty_column = c(
    "{subject} {cli::qty(count)}{?is/are} empty, so no row is complete.",
    i = "{cli::qty(count)}Remove {?it/them} from the data."
  ),
  too_few_rows = c(
    "PCA needs at least two rows that have values and a positive weight.",
    i = "Frequency weights must also add up to more than 1."
  ),
  too_few_complete_rows = c(
    "Fewer than two rows are complete.",
    x = "{subject} {cli::qty(count)}{?has/have} missing values.",
    i = "Remove the emptiest columns, or set {.arg missing} to {.val pairwise} or {.val impute}."
  ),
  too_few_values = c(
    "{subject} {cli::qty(count)}{?has/have} fewer than two values.",
    i = "{cli::qty(count)}Remove {?it/them} from the data."
  ),
  explained = c(
    "{subject} {cli::qty(count)}{?is/are} wholly explained by the covariates.",
    i = "Analyse a column or adjust for it, not both, and use fewer covariates than rows."
  ),
  no_variance = c(
    "Every column is constant in the rows used, so there are no components.",
    i = "Check that the right rows and columns were selected."
  ),
  out_of_range = c(
    "{subject} {cli::qty(count)}{?has/have} a spread outside 1e-290 to 1e300.",
    i = "Change the units."
  ),
  negative_weights = c(
    "Some weights are negative. Those allow only a plain fit of Pearson correlations or \\
     covariances, to complete rows and without covariates.",
    i = "Calibrate with {.code calfun = \"raking\"}, or set such weights to 0."
  ),
  outweighed = c(
    "The negative weights leave a column with a negative variance.",
    i = "Calibrate with {.code calfun = \"raking\"}, which keeps weights positive."
  ),
  no_overlap = c(
    "{subject} do not vary together in two or more rows.",
    i = "Remove one of them. Pearson correlations also allow {.code missing = \"impute\"}."
  ),
  too_small_to_impute = c(
    "Imputation needs at least three rows, and two columns that vary.",
    i = "Use {.code missing = \"omit\"}."
  ),
  em_unsettled = c(
    "The model of the missing values did not converge.",
    i = "Set a low {.arg impute_rank}, or remove the emptiest rows and columns."
  ),
  no_convergence = c(
    "The solver did not converge.",
    i = "Use {.code solver = \"auto\"} or {.code solver = \"svd\"}."
  ),
  too_large = c(
    "With over {limit_text('order')} rows and columns, at most {limit_text('components')} \\
     components can be computed.",
    i = "Set {.arg rank.} or a lower {.arg cutoff}, and use {.code solver = \"auto\"}."
  ),
  out_of_memory = c(
    "There is not enough memory for this job.",
    i = "Ask for fewer components, use fewer {.arg threads}, or fit with {.code retx = FALSE}."
  ),
  damaged_fit = c(
    "The parts of this fit do not match each other.",
    i = "Fit it again. To change a fit, use {.fn pca_flip}, {.fn pca_label} or {.fn update}."
  ),
  unknown_kernel = c(
    "Option {.code briskpca.kernel} names no instruction set of this processor.",
    i = "Use {.val auto} or one of {.val {cpp_kernel_names()}}."
  )
)

abort_failure <- function(failure, table, messages = NULL) {
  if (failure$status == "constant") refuse_constant(table, failure$columns)
  columns <- column_labels(table$names, failure$columns)
  facts <- list(
    subject = columns_phrase(columns),
    count = length(columns),
    rows = table$source_rows[failure$rows] %||% failure$rows
  )
  abort_briskpca(
    failure$status, c(messages, failure_messages)[[failure$status]],
    columns = failure$columns, rows = facts$rows,
    env = list2env(facts, parent = environment())
  )
}
