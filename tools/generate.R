# Rewrites the generated files: src/units/, src/exports.h, src/core/limits.h, the lists in
# src/Makevars, the Rcpp glue, NAMESPACE and man/. Run it from the package root.

source("tools/dependencies.R")
install_roxygen()

as_make_list <- function(start, files) {
  paste0(start, " \\\n", paste0("  ", files, collapse = " \\\n"))
}

files_in_src <- function(pattern) {
  sort(list.files("src", pattern, recursive = TRUE), method = "radix")
}

# Rcpp looks only at the top of src/, so the exports of src/api/ are declared there.
api <- sort(list.files("src/api", "[.]cpp$", full.names = TRUE), method = "radix")
api <- paste(unlist(lapply(api, readLines)), collapse = "\n")
exports <- regmatches(api, gregexpr("// ..Rcpp::export[^{]*[)](?= [{])", api, perl = TRUE))[[1L]]
writeLines(c("// Written by tools/generate.R.", paste0("\n", exports, ";")), "src/exports.h")
Rcpp::compileAttributes()

source("R/limits.R")
writeLines(
  c(
    "// Written by tools/generate.R, from R/limits.R.",
    "#pragma once\n",
    "#include \"core/index.h\"\n",
    "namespace briskpca {\n",
    sprintf("constexpr Index kLargestOrder = %d;", limits$order),
    sprintf("constexpr Index kMostComponents = %d;\n", limits$components),
    "}  // namespace briskpca"
  ),
  "src/core/limits.h"
)

# Parsing Eigen and Rcpp anew for every file would double the time of an install, so each layer
# is compiled in a few units. Larger ones would take over a gigabyte of memory.
unlink("src/units", recursive = TRUE)
sources <- files_in_src("[.]cpp$")
alone <- grep("^(simd/|RcppExports)", sources, value = TRUE)
grouped <- setdiff(sources, alone)
layer <- sub("/.*", "", grouped)
part <- stats::ave(seq_along(layer), layer, FUN = function(i) {
  ceiling(seq_along(i) * ceiling(length(i) / 8) / length(i))
})
units <- split(grouped, sprintf("units/%s%d", layer, part))
dir.create("src/units")
for (unit in names(units)) {
  includes <- sprintf('#include "%s"', units[[unit]])
  writeLines(c("// Written by tools/generate.R.", includes), sprintf("src/%s.cpp", unit))
}

marker <- "# From here on, written by tools/generate.R."
makevars <- readLines("src/Makevars")
writeLines(
  c(
    makevars[seq_len(match(marker, makevars))],
    as_make_list("OBJECTS =", paste0(c(names(units), sub("[.]cpp$", "", alone)), ".o")),
    as_make_list("HEADERS =", files_in_src("[.]h$") |> setdiff("exports.h")),
    "",
    "all: $(SHLIB)",
    "$(OBJECTS): $(HEADERS)",
    mapply(as_make_list, paste0(names(units), ".o:"), units)
  ),
  "src/Makevars"
)

# roxygen2 needs no compiled code, so the warning that there is none says nothing.
load_uncompiled <- function(path) {
  suppressWarnings(pkgload::load_all(path, compile = FALSE, helpers = FALSE, quiet = TRUE))$env
}
roxygen2::roxygenise(load_code = load_uncompiled)
