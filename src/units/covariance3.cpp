// Written by tools/generate.R.
#include "covariance/pairwise_sums.cpp"
#include "covariance/polychoric.cpp"
#include "covariance/regression.cpp"
#include "covariance/residual_source.cpp"
#include "covariance/univariate.cpp"
#include "covariance/wide_em.cpp"
