// Written by tools/generate.R.
#include "covariance/definite.cpp"
#include "covariance/estimate.cpp"
#include "covariance/estimator.cpp"
#include "covariance/imputation.cpp"
#include "covariance/levels.cpp"
