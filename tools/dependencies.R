# Installs what the package needs into the first library that the user can write.

writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  .libPaths()[1L]
}

# The lowest acceptable version of each package in these fields of DESCRIPTION.
requirements <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>= *|[)]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

unmet <- function(required) {
  met <- vapply(names(required), function(package) {
    nzchar(system.file(package = package)) && packageVersion(package) >= required[[package]]
  }, NA)
  names(required)[!met]
}

count_cores <- function() max(parallel::detectCores(), 1L, na.rm = TRUE)

# Installs from CRAN any of `required` that is absent or too old, as far as it can.
try_to_install <- function(required) {
  library <- writable_library()
  if (length(unmet(required)) > 0L) {
    if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) {
      chooseCRANmirror(ind = 1L, local.only = TRUE)
    }
    # testthat needs fs, which otherwise stops unless root has installed libuv's headers.
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
    install.packages(unmet(required), lib = library, Ncpus = count_cores())
  }
}

install_unmet <- function(required) {
  try_to_install(required)
  if (length(unmet(required)) > 0L) stop("Could not install ", toString(unmet(required)), ".")
}

# An older roxygen2 would write other pages.
install_roxygen <- function() {
  install_unmet(c(roxygen2 = read.dcf("DESCRIPTION", "Config/roxygen2/version")[[1L]]))
}

# Installs what is unmet, and then this package.
install_with <- function(required) {
  install_unmet(required)
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", count_cores()))
  arguments <- c("CMD INSTALL -l", shQuote(writable_library()), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) stop("briskpca did not install.")
}
