// Written by tools/generate.R.
#include "models/elastic_net.cpp"
#include "models/kernel_basis.cpp"
#include "models/kernel_pca.cpp"
#include "models/optimal_scaling.cpp"
#include "models/probabilistic.cpp"
#include "models/robust.cpp"
#include "models/rotation.cpp"
#include "models/sparse.cpp"
