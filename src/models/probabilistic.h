// Probabilistic PCA: rows are normal with covariance W W' + noise I.
#pragma once

#include <vector>

#include "pca/pca.h"

namespace briskpca {

// EM stops when no mean or covariance moves by more than this, in SDs of its columns.
constexpr double kEmTolerance = 1e-9;

constexpr double kLogTwoPi = 1.8378770664093453;

// Variances are in units of Prepared::unit^2.
struct ProbabilisticFit {
  Eigenpairs pairs;  // At least as many as the rank.
  double total;
  double noise;
  // Of the observed values in those units, before each iteration of EM.
  std::vector<double> log_likelihoods = {};
};

// The G for which rows are mean + sqrt(noise) (G' z + e), with standard normal z and e.
Matrix latent_map(const Eigenpairs& pairs, Index rank, double noise);

// The mean of the eigenvalues that are not among the `rank` leading ones. Fails if it is lost in
// rounding, for then the likelihood has no maximum.
double noise_variance(const Vector& values, Index rank, double total, Index p);

// For complete rows.
ProbabilisticFit closed_form(Runtime& runtime, const Source& source, const Prepared& prepared,
                             Index rank);

// EM with the missing values as the only unknowns. Each E step takes the expected mean and
// covariance of the complete rows, and each M step is the closed form for those. That converges at
// the rate of the missing information, however small the noise.
//
// `prepared` comes from prepare_observed(), and gets the fitted centre.
ProbabilisticFit expectation_maximization(Runtime& runtime, const Source& source,
                                          Prepared& prepared, Index rank, int most_iterations);

}  // namespace briskpca
