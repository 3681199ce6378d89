// Written by tools/generate.R.
#include "pca/distances.cpp"
#include "pca/moment_pca.cpp"
#include "pca/pca.cpp"
#include "pca/scores.cpp"
#include "pca/supplementary.cpp"
