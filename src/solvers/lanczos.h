#pragma once

#include "solvers/search.h"

namespace briskpca {

constexpr Index kLanczosBlock = 8;

// Block Lanczos with full reorthogonalisation and thick restarts.
Finding lanczos(const Search& search);

// The same, with the columns of `start` leading the first block.
Finding lanczos_from(const Search& search, const Matrix& start);

}  // namespace briskpca
