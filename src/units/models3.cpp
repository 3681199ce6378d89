// Written by tools/generate.R.
#include "models/normal.cpp"
#include "models/pairwise.cpp"
#include "models/pairwise_sums.cpp"
#include "models/parallel_analysis.cpp"
#include "models/pca.cpp"
#include "models/polychoric.cpp"
#include "models/probabilistic.cpp"
