// Written by tools/generate.R.
#include "models/estimate.cpp"
#include "models/estimator.cpp"
#include "models/imputation.cpp"
#include "models/kernel_basis.cpp"
#include "models/kernel_pca.cpp"
#include "models/levels.cpp"
#include "models/mcd.cpp"
#include "models/moment_pca.cpp"
