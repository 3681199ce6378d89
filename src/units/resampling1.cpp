// Written by tools/generate.R.
#include "resampling/bootstrap.cpp"
#include "resampling/comparison.cpp"
#include "resampling/cross_validation.cpp"
#include "resampling/draws.cpp"
#include "resampling/parallel_analysis.cpp"
#include "resampling/random_signs.cpp"
#include "resampling/signed_weights.cpp"
