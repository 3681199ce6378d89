// Written by tools/generate.R.
#include "covariance/levels.cpp"
#include "covariance/mcd.cpp"
#include "covariance/normal.cpp"
#include "covariance/pairwise.cpp"
#include "covariance/pairwise_sums.cpp"
#include "covariance/polychoric.cpp"
#include "covariance/univariate.cpp"
#include "covariance/wide_em.cpp"
