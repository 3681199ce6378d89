// Follows the leading eigenpairs of a matrix that changes a little from one iteration to the next.
#pragma once

#include <functional>

#include "linalg/symmetric_eigen.h"

namespace briskpca {

// How many pairs to carry so as to follow `wanted` of them. The spare ones keep the rest of the
// spectrum at a distance.
constexpr Index tracked_count(Index wanted) { return round_up(wanted + 3, kSparseBlock); }

// The products beyond the first that cut the error of the wanted pairs tenfold. It may be infinite.
double tracking_steps(const Vector& values, Index wanted);

// Replaces the pairs by the best in the span of V, S V, ..., S^steps V, which must have no more
// columns than rows. With no steps, the values are the best in the span of V, and the vectors
// move on to that of S V. Returns |S v - value v| for each pair as it was.
Vector track(Runtime& runtime, const std::function<void(Operand, View)>& times, Index steps,
             Eigenpairs& pairs);

}  // namespace briskpca
