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

// Entry (i, j) of each is taken over the rows that have both columns, which may be none.
struct PairMoments {
  Matrix rows;
  Matrix weight;
  Matrix mean;     // Of column i.
  Matrix squares;  // Of column i, about that mean.
  Matrix cross;    // About both means.
};

// `sample` has the rows that count, and `audit` is that of the source.
PairMoments pair_moments(Runtime& runtime, const Source& source, const Sample& sample,
                         const Audit& audit);

// What prepare_observed() and pairwise_covariance() would give of the rows behind these moments.
Prepared prepare_pairs(const PairMoments& pairs, const Preprocessing& options);
PairwiseCovariance pairwise_covariance(const PairMoments& pairs, const Prepared& prepared,
                                       const Preprocessing& options);

}  // namespace briskpca
