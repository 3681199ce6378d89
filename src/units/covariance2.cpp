// Written by tools/generate.R.
#include "covariance/imputation.cpp"
#include "covariance/incomplete_rows.cpp"
#include "covariance/levels.cpp"
#include "covariance/mcd.cpp"
#include "covariance/normal.cpp"
#include "covariance/pairwise.cpp"
