# shellcheck shell=bash disable=SC2034
# What the scripts that compile C++ without R CMD INSTALL share. Source it from the package root.

cache=${BRISKPCA_CI_CACHE:-/var/cache/briskpca-ci}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mapfile -t core_flags < <(Rscript -e '
  folders <- c(R.home("include"), sapply(c("Rcpp", "RcppEigen"), \(p) system.file("include", package = p)))
  writeLines(c("-std=gnu++17", "-pthread", "-Isrc", paste0("-isystem", folders)))')
core_flags+=(-Wall -Wextra -Werror)

# Each instruction set needs a unit of its own.
mapfile -t instruction_sets < <(grep -l 'define BRISKPCA_TARGET' src/simd/*.cpp)

# Prints one unit that includes these sources, less the instruction sets. It is far quicker to
# compile than many, because Eigen and Rcpp are parsed once.
one_unit() {
  printf '%s\n' "$@" | grep -vxF -f <(printf '%s\n' "${instruction_sets[@]}") |
    sed "s|.*|#include \"$PWD/&\"|"
}
