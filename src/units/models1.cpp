// Written by tools/generate.R.
#include "models/bootstrap.cpp"
#include "models/cross_validation.cpp"
#include "models/definite.cpp"
#include "models/distances.cpp"
#include "models/draws.cpp"
#include "models/eigenvalues.cpp"
#include "models/elastic_net.cpp"
