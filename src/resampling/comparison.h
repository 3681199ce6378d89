#pragma once

#include "covariance/estimator.h"

namespace briskpca {

struct Comparison {
  Matrix reference;  // The fit's pattern, per SD of each variable.
  bool oblique;
  Vector sds;               // Every group's matrix is given these SDs, up to a common factor.
  std::vector<int> groups;  // By member of the sample, from 0; negative for none.
  Vector shares;            // What each group counts for in the pooled matrix.
};

// The pooled loadings, rotated to the reference, and then each group's, rotated to the pooled
// ones. All are per SD of each variable. A failure has the group as its row.
Vector group_loadings(Runtime& runtime, const Estimator& estimator, const Comparison& comparison,
                      const Vector& weights);

}  // namespace briskpca
