#pragma once

#include "covariance/em.h"

namespace briskpca {

// Whether wide_em() can fit this shape, and is the faster way to.
bool suits_wide_em(Index rows, Index cols, Index rank);

// EM for many columns. The expected covariance matrix is only multiplied, never stored, and each M
// step finds the best model in a subspace that holds the last one. So the likelihood still rises at
// every step. Slow iterations are extrapolated.
EmFit wide_em(Runtime& runtime, const Source& source, const Sample& sample,
              const Standardization& columns, const EmPlan& plan);

}  // namespace briskpca
