// Written by tools/generate.R.
#include "models/elastic_net.cpp"
#include "models/kernel_basis.cpp"
#include "models/kernel_pca.cpp"
#include "models/kernel_spectrum.cpp"
