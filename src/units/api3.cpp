// Written by tools/generate.R.
#include "api_reshape.cpp"
#include "api_result.cpp"
#include "api_robust.cpp"
#include "api_shares.cpp"
#include "api_sparse.cpp"
#include "api_supplementary.cpp"
