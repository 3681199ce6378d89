// Written by tools/generate.R.
#include "api_moments.cpp"
#include "api_predict.cpp"
#include "api_probabilistic.cpp"
#include "api_reshape.cpp"
#include "api_result.cpp"
#include "api_robust.cpp"
#include "api_sparse.cpp"
#include "api_supplementary.cpp"
