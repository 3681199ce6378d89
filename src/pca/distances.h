#pragma once

#include "data/source.h"

namespace briskpca {

// A standardised row z has the uncorrelated scores t = W'z of variance 1, and is fitted by P t.
struct DistanceModel {
  Matrix whitening;   // W
  Matrix pattern;     // P
  Matrix directions;  // The orthonormal matrix D that is nearest to W.
  Vector per_sd;      // What turns each entry of z into SDs of its column.
};

// T^2 is the squared length of D t, and Q that of z - P t. Each variable's share is its term in
// that sum of squares.
struct RowDistances {
  // Side by side: T^2, Q, the size in SDs of the most extreme value, and its column from 1.
  Map totals;
  // These have no columns if they are not wanted.
  Map t2_shares;
  Map q_shares;
};

void measure_distances(Runtime& runtime, const Source& source, const Standardization& columns,
                       const DistanceModel& model, RowDistances out);

}  // namespace briskpca
