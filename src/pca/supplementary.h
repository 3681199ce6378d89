// How scores relate to columns that took no part in the fit.
#pragma once

#include <cmath>
#include <vector>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Rows count unless their weight is zero or their scores are NaN.
struct ScoredRows {
  Operand scores;
  const double* weights;  // Null when unweighted.

  bool counts(Index row) const {
    return !std::isnan(scores.data[row]) && (weights == nullptr || weights[row] > 0);
  }
};

// The weighted correlations of each of the `columns` with the scores, one row each, from the rows
// where that column has a value. NaN where either side is constant.
Matrix correlate(Runtime& runtime, const ScoredRows& rows,
                 const std::vector<const double*>& columns);

struct GroupCenters {
  Matrix means;  // One row per group.
  std::vector<int> sizes;
  Vector weights;
};

// The weighted mean scores of the groups. They are numbered from 1; any other number is no group.
GroupCenters group_centers(Runtime& runtime, const ScoredRows& rows, const int* groups,
                           Index group_count);

}  // namespace briskpca
