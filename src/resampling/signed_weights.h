// Calibration can make a weight negative. Such a weight has no square root, so the covariance
// matrix is the difference of two Gram matrices: that of the positive rows and that of the rest.
#pragma once

#include "covariance/estimator.h"

namespace briskpca {

// The estimate under one weight per member of the estimator's sample. Only Pearson's matrix of
// complete rows allows negative ones, and is repaired if they leave it indefinite.
Estimate reweighted(Runtime& runtime, const Estimator& estimator, const Vector& weights);

// The same for the estimator's own weights, with their signs.
inline Estimate signed_estimate(Runtime& runtime, const Estimator& estimator,
                                const Vector& weights) {
  return weights.minCoeff() < 0 ? reweighted(runtime, estimator, weights) : estimator(runtime);
}

}  // namespace briskpca
