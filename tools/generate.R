# Rewrites the generated files: the object list in src/Makevars, the Rcpp glue,
# NAMESPACE and man/. Run it from the package root.

as_make_list <- function(name, files) {
  paste0(name, " = \\\n", paste0("  ", files, collapse = " \\\n"))
}

files_in_src <- function(pattern) {
  sort(list.files("src", pattern, recursive = TRUE), method = "radix")
}

Rcpp::compileAttributes()

marker <- "# From here on, written by tools/generate.R."
makevars <- readLines("src/Makevars")
writeLines(
  c(
    makevars[seq_len(match(marker, makevars))],
    as_make_list("OBJECTS", sub("cpp$", "o", files_in_src("[.]cpp$"))),
    as_make_list("HEADERS", files_in_src("[.]h$")),
    "",
    "all: $(SHLIB)",
    "$(OBJECTS): $(HEADERS)"
  ),
  "src/Makevars"
)

# Reading the sources is enough for roxygen2, and spares a build.
suppressPackageStartupMessages(roxygen2::roxygenise(load_code = "source"))
