#pragma once

#include "solvers/search.h"

namespace briskpca {

// Randomized subspace iteration (Halko, Martinsson and Tropp, 2011), run until it converges
// rather than for a fixed number of steps.
SearchResult randomized(const Search& search);

}  // namespace briskpca
