// Written by tools/generate.R.
#include "solvers/power.cpp"
#include "solvers/randomized.cpp"
#include "solvers/route.cpp"
#include "solvers/search.cpp"
#include "solvers/svd.cpp"
