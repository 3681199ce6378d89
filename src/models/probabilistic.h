// Probabilistic PCA: rows are normal with covariance W W' + noise I.
#pragma once

#include <vector>

#include "models/pca.h"

namespace briskpca {

// The mean of the eigenvalues that are not among the `rank` leading ones. Fails if it is lost in
// rounding, for then the likelihood has no maximum.
double noise_variance(const Vector& values, Index rank, double total, Index p);

struct ExpectedMoments {
  Matrix covariance;  // In units of Prepared::unit^2.
  // Of the observed values in those units, before each iteration.
  std::vector<double> log_likelihoods;
};

// EM with the gaps as the only unknowns. Each E step takes the expected mean and covariance of the
// complete rows, and each M step is the closed form for those. That converges at the rate of the
// missing information, however small the noise.
//
// `prepared` comes from prepare_observed(), and gets the fitted centre and variances.
ExpectedMoments expectation_maximization(Runtime& runtime, const Source& source, Prepared& prepared,
                                         Index rank, int most_iterations);

}  // namespace briskpca
