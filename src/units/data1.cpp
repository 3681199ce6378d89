// Written by tools/generate.R.
#include "data/cluster_source.cpp"
#include "data/dense_source.cpp"
#include "data/factor_operator.cpp"
#include "data/filled_source.cpp"
#include "data/fused_product.cpp"
#include "data/moments.cpp"
#include "data/observed.cpp"
#include "data/preparation.cpp"
