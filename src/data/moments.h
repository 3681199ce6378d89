// The count, means and co-moments of some rows: all that PCA needs of them.
#pragma once

#include "data/preparation.h"

namespace briskpca {

// The co-moment of columns i and j is spread(i) * spread(j) * correlation(i, j), so nothing is
// squared in the data's own units. No field holds a value of a single row.
struct Moments {
  double rows = 0;
  double weight = 0;
  Vector mean;
  Vector remainder;    // What rounding took from the mean. Large means need it to merge exactly.
  Vector spread;       // The root of the sum of weight * (x - mean)^2.
  Matrix correlation;  // Zero where a column is constant.

  Index cols() const { return mean.size(); }

  // The extremes are not kept, since each is a value of one row. One SD either side of the mean
  // stands in for them.
  ColumnSummary column(Index j) const;
};

// The rows of one batch that count. Unlike a whole data set, a batch may have one or none.
struct Batch {
  Sample sample;
  std::vector<ColumnSummary> summaries;  // Empty if the sample is.
  std::optional<Audit> audit;            // Absent if no cell needed a closer look.
};

Batch read_batch(Runtime& runtime, const Source& source, const Preprocessing& options);

Moments batch_moments(Runtime& runtime, const Source& source, const Batch& batch);

// The moments of the rows of both, by Chan, Golub and LeVeque's update.
Moments merge_moments(const Moments& a, const Moments& b);

}  // namespace briskpca
