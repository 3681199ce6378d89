// The minimum covariance determinant estimator, by concentration steps from many starts.
#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// The chi-squared distribution, which the caller supplies.
struct ChiSquared {
  double (*quantile)(double probability, double df);
  double (*probability)(double quantile, double df);
};

struct Scatter {
  Vector center;
  Matrix covariance;
};

// Ones for the `count` smallest values and zeros for the rest. Of equal values, the first win.
Vector mark_smallest(const Vector& values, Index count);

// The reweighted MCD of the rows of T, which covers `cover` of them. T must be scaled so that the
// identity is a fair guess at the answer. Subsets that lie in a hyperplane are passed over.
Scatter reweighted_mcd(Runtime& runtime, const Matrix& t, Index cover, ChiSquared chi_squared);

}  // namespace briskpca
