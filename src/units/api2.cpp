// Written by tools/generate.R.
#include "api_fit.cpp"
#include "api_formula.cpp"
#include "api_kernel.cpp"
#include "api_moments.cpp"
#include "api_predict.cpp"
#include "api_probabilistic.cpp"
