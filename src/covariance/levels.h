#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

// A column as the positions of its values among its distinct values.
struct Levels {
  static constexpr int kAbsent = -1;

  Levels() = default;
  // Rows outside the sample count as absent.
  Levels(const Source& source, Index column, const Sample& sample);

  // The weight at each level. Null weights are ones.
  Vector masses(const double* weights) const;

  // The weight below each row's level plus half the weight at it, as a share; NaN where absent.
  void midranks(const double* weights, double* out) const;

  std::vector<double> values;  // Ascending.
  std::vector<int> codes;      // By row of the source.
};

}  // namespace briskpca
