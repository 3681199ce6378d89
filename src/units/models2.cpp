// Written by tools/generate.R.
#include "models/optimal_scaling.cpp"
#include "models/probabilistic.cpp"
#include "models/robust.cpp"
#include "models/rotation.cpp"
#include "models/sparse.cpp"
