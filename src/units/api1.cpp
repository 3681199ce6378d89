// Written by tools/generate.R.
#include "api/analyses.cpp"
#include "api/bridge.cpp"
#include "api/covariance.cpp"
#include "api/fit.cpp"
#include "api/kernel.cpp"
#include "api/moments.cpp"
#include "api/predict.cpp"
