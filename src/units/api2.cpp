// Written by tools/generate.R.
#include "api/groups.cpp"
#include "api/kernel.cpp"
#include "api/moments.cpp"
#include "api/predict.cpp"
#include "api/probabilistic.cpp"
#include "api/result.cpp"
