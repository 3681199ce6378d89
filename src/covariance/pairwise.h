#pragma once

#include "data/preparation.h"

namespace briskpca {

struct PairwiseCovariance {
  Matrix matrix;          // Stands for A'A of the prepared data. It may be indefinite.
  double smallest_count;  // The sample size of the pair that has least.
};

// Each entry from the rows that have both values, as in cov() and cor() with
// use = "pairwise.complete.obs". `prepared` comes from prepare_observed().
PairwiseCovariance pairwise_covariance(Runtime& runtime, const Source& source,
                                       const Prepared& prepared, const Preprocessing& options);

}  // namespace briskpca
