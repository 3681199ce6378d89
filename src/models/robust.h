// ROBPCA: projection pursuit finds a clean subspace, and the MCD finds the axes within it.
#pragma once

#include "covariance/mcd.h"
#include "pca/pca.h"

namespace briskpca {

struct RobustComponents {
  Vector center;  // In the units of the data.
  Vector scale;
  Matrix loadings;
  Vector sds;
  Vector contributions;
  Vector column_sds;  // Under the model, after scaling.
  Index cover;
  std::vector<Index> uniform_columns;  // Those with one value in `cover` rows or more.
  // Each row's orthogonal distance from a subspace that was fitted without it. Empty where there
  // are so many rows that it would be the distance from the fit itself.
  Vector held_out;
};

// `coverage` is the least share of the rows that is assumed to be clean. Of `prepared`, only the
// sample and, unless `estimate_scale`, the scale are used.
RobustComponents robust_pca(Runtime& runtime, const Source& source, const Prepared& prepared,
                            bool estimate_scale, const Truncation& truncation, double coverage,
                            ChiSquared chi_squared);

// The distance of each row of A from the span of the orthonormal V; zero if it is only rounding.
Vector orthogonal_distances(Runtime& runtime, const Operator& a, Operand v);

}  // namespace briskpca
