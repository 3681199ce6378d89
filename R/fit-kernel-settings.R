# The checks of pca_kernel()'s arguments, and the words for its failures.

row_arguments <- c("center", "scale.", "supplementary", "adjust", "cluster")

# The optional arguments that each kernel takes.
kernel_parameters <- list(
  rbf = c("gamma", "landmarks", row_arguments),
  polynomial = c("gamma", "degree", "offset", "landmarks", row_arguments),
  sigmoid = c("gamma", "offset", "landmarks", row_arguments),
  linear = c("landmarks", row_arguments),
  precomputed = character()
)

check_kernel_arguments <- function(kernel, given) {
  idle <- setdiff(names(Filter(Negate(is.null), given)), kernel_parameters[[kernel]])
  if (length(idle) > 0L) {
    abort_briskpca("argument", c(
      "The {kernel} kernel does not use {.arg {idle}}.",
      i = "{cli::qty(idle)}Remove {?it/them}, or choose another {.arg kernel}."
    ))
  }
}

kernel_settings <- function(kernel, given, table) {
  settings <- list(name = kernel)
  if (kernel %in% c("polynomial", "sigmoid")) {
    given$gamma <- given$gamma %||% (1 / table$p)
    settings$offset <- given$offset %||% 1
    if (!is_number(settings$offset) || !is.finite(settings$offset)) {
      abort_argument("offset", "a finite number", settings$offset)
    }
  }
  if (kernel == "polynomial") {
    settings$degree <- check_count(given$degree %||% 3L, "degree", limits$degree)
  }
  if (!is.null(given$gamma)) settings$gamma <- check_positive(given$gamma, "gamma")
  if (is.null(given$landmarks)) {
    return(settings)
  }
  if (!takes_landmarks(settings)) {
    abort_briskpca("argument", c(
      "{.arg landmarks} needs a kernel that cannot have negative eigenvalues.",
      i = "Use the rbf kernel, or a polynomial one whose {.arg offset} is not negative."
    ))
  }
  settings$landmarks <- min(check_count(given$landmarks, "landmarks"), table$n)
  settings
}

takes_landmarks <- function(settings) {
  !settings$name %in% c("sigmoid", "precomputed") && !isTRUE(settings$offset < 0)
}

check_kernel_memory <- function(settings, table, limit) {
  order <- settings$landmarks %||% table$n
  needed <- 8 * order * max(order, table$p) / 1e9
  if (needed <= limit) {
    return(invisible())
  }
  abort_briskpca("too_large", c(
    "A kernel on {format_count(order)} rows would take {format_count(signif(needed, 3))} GB,
    and {.arg memory_limit} is {limit} GB.",
    i = if (!is.null(settings$landmarks)) {
      "Use fewer {.arg landmarks}, or raise the limit."
    } else if (takes_landmarks(settings)) {
      "Approximate it with {.code landmarks = 500}, or raise the limit."
    } else {
      "Use the rbf kernel with {.arg landmarks}, or raise the limit."
    }
  ))
}

kernel_matrix_table <- function(x) {
  table <- table_of(as_rectangle(x))
  if (table$n != table$p || table$n < 2L) {
    abort_briskpca("kernel_matrix", c(
      "A precomputed kernel must be a square matrix of at least two rows,
      not {table$n} x {table$p}.",
      i = "For rows of observations, choose another {.arg kernel}."
    ))
  }
  table
}

kernel_failures <- list(
  flat_kernel = c(
    "The centred kernel has no positive component above rounding error.",
    i = "Use {.code scale. = TRUE}, which also centres the columns, or another {.arg gamma}.",
    i = "A precomputed kernel holds similarities. For distances {.code d}, give {.code -d^2 / 2}."
  ),
  kernel_overflow = c(
    "The kernel's values overflow.",
    i = "Use {.code scale. = TRUE}, or a smaller {.arg gamma} or {.arg degree}."
  ),
  no_distances = c(
    "Nearly all rows are identical, so there is no median distance.",
    i = "Set {.arg gamma}."
  ),
  kernel_not_finite = c(
    "{subject} of the kernel matrix {cli::qty(count)}{?has/have} missing or infinite values.",
    i = "Remove the rows and columns of incomplete observations."
  ),
  asymmetric = c(
    "{subject} of the kernel matrix differs from its mirror image in row {rows}.",
    i = "A precomputed kernel must be symmetric."
  )
)
