// Probabilistic PCA: rows are normal with covariance W W' + noise I.
#pragma once

#include <vector>

#include "pca/pca.h"

namespace briskpca {

// Variances are in units of Prepared::unit^2.
struct ProbabilisticFit {
  Eigenpairs pairs;  // At least as many as the rank.
  double total;
  double noise;
  // Of the observed values in those units, before each iteration of EM.
  std::vector<double> log_likelihoods = {};
};

// For complete rows.
ProbabilisticFit closed_form(Runtime& runtime, const Source& source, const Prepared& prepared,
                             Index rank);

// For rows with missing values; see covariance/em.h. `prepared` comes from prepare_observed(), and
// gets the fitted centre.
ProbabilisticFit expectation_maximization(Runtime& runtime, const Source& source,
                                          Prepared& prepared, Index rank, int most_iterations);

}  // namespace briskpca
