#pragma once

#include "data/source.h"

namespace briskpca {

// For a standardised row z with scores t = V'z, T^2 is the squared length of V diag(1 / sds) t and
// Q that of z - V t. Each variable's share is its term in that sum of squares.
struct RowDistances {
  Map totals;  // T^2 and Q, side by side.
  Map t2_shares;
  Map q_shares;
};

void measure_distances(Runtime& runtime, const Source& source, const Standardization& columns,
                       const Matrix& vectors, const Vector& sds, RowDistances out);

}  // namespace briskpca
