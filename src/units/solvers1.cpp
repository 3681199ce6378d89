// Written by tools/generate.R.
#include "solvers/cost_model.cpp"
#include "solvers/covariance.cpp"
#include "solvers/deflation.cpp"
#include "solvers/lanczos.cpp"
#include "solvers/power.cpp"
