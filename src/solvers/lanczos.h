#pragma once

#include "solvers/search.h"

namespace briskpca {

constexpr Index kLanczosBlock = 8;

// Block Lanczos with full reorthogonalisation and thick restarts.
SearchResult lanczos(const Search& search);

// The same, with the columns of `start` leading the first block.
SearchResult lanczos_from(const Search& search, const Matrix& start);

// A start that saves about one product with A'A: the leading components of one row in 64.
// It has no columns where it would not pay.
Matrix sketched_start(const Search& search, const Operator& a);

}  // namespace briskpca
