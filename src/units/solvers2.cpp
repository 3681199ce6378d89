// Written by tools/generate.R.
#include "solvers/randomized.cpp"
#include "solvers/route.cpp"
#include "solvers/search.cpp"
#include "solvers/svd.cpp"
#include "solvers/tracking.cpp"
