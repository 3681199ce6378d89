// Written by tools/generate.R.
#include "covariance/definite.cpp"
#include "covariance/em.cpp"
#include "covariance/estimate.cpp"
#include "covariance/estimator.cpp"
#include "covariance/filling.cpp"
