// Optimal scaling: values for ordered categories that let a few components hold the most variance.
#pragma once

#include <vector>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Each of `items` is the range of the indicators of one ordered variable in `covariance`, which has
// the divisor n, and their `means` are its shares. Every other column is analysed as it is, times
// its entry of `factors`. Returns those factors, and for each item values that never decrease and
// have mean 0 and variance 1.
Vector optimal_values(Runtime& runtime, const Matrix& covariance, const Vector& means,
                      const std::vector<Range>& items, Vector factors, Index rank);

}  // namespace briskpca
