// Written by tools/generate.R.
#include "api_analyses.cpp"
#include "api_bridge.cpp"
#include "api_columns.cpp"
#include "api_covariance.cpp"
#include "api_equations.cpp"
