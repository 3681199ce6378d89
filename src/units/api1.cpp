// Written by tools/generate.R.
#include "api/adjust.cpp"
#include "api/analyses.cpp"
#include "api/bridge.cpp"
#include "api/covariance.cpp"
#include "api/drift.cpp"
#include "api/fit.cpp"
