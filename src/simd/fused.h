// X'(X V) for eight vectors, a few rows at a time. The second product finds its rows in the cache,
// and both fetch the rows that follow, so memory is never idle. It needs 32 registers of 8 lanes.
#pragma once

#include "simd/tiles.h"

namespace briskpca::loops {

// Rows are fetched this many at a time: enough for memory to deliver them quickly, and few enough
// that two such blocks stay in the second-level cache.
constexpr Index kFetchedRows = 3 * kFusedRows;

// Goes through a block of rows, column by column.
struct BlockFetcher {
  const double* const* column;
  Index first;
  Index offset = 0;

  void fetch_some() {
    BRISKPCA_UNROLL
    for (Index i = 0; i < kFusedRows; i += 8)
      __builtin_prefetch(*column + first + offset + i, 0, 2);
    offset += kFusedRows;
    if (offset < kFetchedRows) return;
    offset = 0;
    ++column;
  }
};

// Y = X V for kFusedRows rows from `first`, which are left in `centered`.
template <class Set>
BRISKPCA_INLINE void fused_image(const ColumnGroup& x, Index first, const double* v,
                                 double* centered, double* y, BlockFetcher& ahead) {
  using V = Vector<Set>;
  constexpr Index kHeight = kFusedRows / Set::kLanes;
  typename V::Type sums[kFusedVectors][kHeight] = {};
  for (Index j = 0; j < x.count; ++j, v += kFusedVectors, centered += kFusedRows) {
    const double* values = x.columns[j] + first;
    const double center = x.centers[j];
    typename V::Type column[kHeight];
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) {
      column[h] = V::load(values + h * Set::kLanes) - center;
      V::store(centered + h * Set::kLanes, column[h]);
    }
    if (j % 2 == 1) ahead.fetch_some();
    BRISKPCA_UNROLL
    for (Index w = 0; w < kFusedVectors; ++w) {
      BRISKPCA_UNROLL
      for (Index h = 0; h < kHeight; ++h) sums[w][h] += column[h] * v[w];
    }
  }
  BRISKPCA_UNROLL
  for (Index w = 0; w < kFusedVectors; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) V::store(y + w * kFusedRows + h * Set::kLanes, sums[w][h]);
  }
}

// Z += Y' X. Each row of Y is one register, so no sum has to be folded.
template <class Set>
BRISKPCA_INLINE void fused_overlap(const double* y, const double* roots, const double* centered,
                                   Index count, double* z, BlockFetcher& ahead) {
  using V = Vector<Set>;
  double transposed[kFusedRows * kFusedVectors];
  transpose<Set>({y, kFusedVectors, kFusedRows, kFusedRows, 1}, transposed, kFusedVectors);
  typename V::Type rows[kFusedRows];
#pragma GCC unroll 24
  for (Index i = 0; i < kFusedRows; ++i) {
    rows[i] = V::load(transposed + i * kFusedVectors);
    if (roots != nullptr) rows[i] = rows[i] * roots[i] * roots[i];
  }
  for (Index j = 0; j < count; j += kFusedColumns) {
    typename V::Type sums[kFusedColumns];
    BRISKPCA_UNROLL
    for (Index c = 0; c < kFusedColumns; ++c) {
      sums[c] = V::load(z + (j + c) * kFusedVectors);
      if (c % 2 == 1) ahead.fetch_some();
    }
#pragma GCC unroll 24
    for (Index i = 0; i < kFusedRows; ++i) {
      BRISKPCA_UNROLL
      for (Index c = 0; c < kFusedColumns; ++c)
        sums[c] += rows[i] * centered[(j + c) * kFusedRows + i];
    }
    BRISKPCA_UNROLL
    for (Index c = 0; c < kFusedColumns; ++c) V::store(z + (j + c) * kFusedVectors, sums[c]);
  }
}

template <class Set>
BRISKPCA_TARGET void fused_product(ColumnGroup x, Index begin, const double* v, const double* roots,
                                   double* scratch, double* z) {
  static_assert(Set::kLanes == kFusedVectors);
  BlockFetcher ahead{x.columns, 0};
  for (Index first = begin; first < begin + x.rows; first += kFusedRows) {
    if ((first - begin) % kFetchedRows == 0) ahead = {x.columns, first + kFetchedRows};
    double y[kFusedRows * kFusedVectors];
    fused_image<Set>(x, first, v, scratch, y, ahead);
    fused_overlap<Set>(y, roots != nullptr ? roots + first : nullptr, scratch, x.count, z, ahead);
  }
}

}  // namespace briskpca::loops
