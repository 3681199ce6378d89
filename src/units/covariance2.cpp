// Written by tools/generate.R.
#include "covariance/mcd.cpp"
#include "covariance/normal.cpp"
#include "covariance/pairwise.cpp"
#include "covariance/pairwise_sums.cpp"
#include "covariance/polychoric.cpp"
#include "covariance/univariate.cpp"
