// Maximum likelihood for normal rows with values missing at random; Little and Rubin (2019),
// ch. 11.
//
// The missing values are the only unknowns. Each E step takes the expected mean and covariance of
// the complete rows, and each M step is the closed form for those. That converges at the rate of
// the missing information, however small the noise.
#pragma once

#include <vector>

#include "covariance/normal_model.h"
#include "data/source.h"

namespace briskpca {

// EM stops when no mean or covariance moves by more than this, in SDs of its columns.
constexpr double kEmTolerance = 1e-9;

struct EmPlan {
  Index rank;
  int most_iterations;
  // The noise is kept from falling below this. At zero, a model that leaves none is a failure.
  double least_noise = 0;
  // A model of similar rows. Without one, EM starts from noise of this variance alone.
  const NormalModel* start = nullptr;
  double mean_variance = 1;
};

// All of it describes the standardised rows, with the sum of the weights as divisor.
struct EmFit {
  NormalModel model;
  // What is expected of the complete rows, whose mean is the model's.
  Vector variances;
  Matrix covariance = {};  // Empty if it was never stored.
  // Of the observed values, at each model that was accepted on the way.
  std::vector<double> log_likelihoods = {};
};

// The mean of the eigenvalues that are not among the `rank` leading ones, or `least` if that is
// more. Fails if it is lost in rounding, for then the likelihood has no maximum.
double noise_variance(const Vector& values, Index rank, double total, Index p, double least = 0);

// By whichever is faster of stored_em() and wide_em().
EmFit maximize_likelihood(Runtime& runtime, const Source& source, const Sample& sample,
                          const Standardization& columns, const EmPlan& plan);

EmFit stored_em(Runtime& runtime, const Source& source, const Sample& sample,
                const Standardization& columns, const EmPlan& plan);

// The covariance matrix that these moments of [row, 1] give.
Matrix covariance_of(const Matrix& moments);

}  // namespace briskpca
