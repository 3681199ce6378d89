#pragma once

#include "solvers/search.h"

namespace briskpca {

// The power method: one eigenpair, by repeating v <- S v / |S v| on the deflated matrix.
SearchResult power(const Search& search);

}  // namespace briskpca
