// Products of data with a few vectors. These are bound by memory, so they read the columns where
// they lie, centre them in registers, and fetch the next group of columns while they work.
#pragma once

#include "simd/vector.h"

namespace briskpca::loops {

template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void thin_tile(const ColumnGroup& x, const Operand& v, const Target& y, Index i,
                               Index c) {
  using V = Vector<Set, Lanes>;
  typename V::Type sums[Width][Height] = {};
  const double* factors = v.data + c;
  const double* const* ahead = c == 0 ? x.ahead : x.columns;
  for (Index j = 0; j < x.count; ++j, factors += v.row_step) {
    typename V::Type column[Height];
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      column[h] = V::load(x.columns[j] + i + h * Lanes) - x.centers[j];
      if (h * Lanes % 8 == 0) __builtin_prefetch(ahead[j] + i + h * Lanes, 0, 2);
    }
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      BRISKPCA_UNROLL
      for (Index h = 0; h < Height; ++h) sums[w][h] += column[h] * factors[w];
    }
  }
  double* out = y.data + i + c * y.col_step;
  const Index step = y.col_step;
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h)
      write_result<V>(out + w * step + h * Lanes, sums[w][h], Update::kAdd);
  }
}

template <class Set, int Lanes, int Height, int Width = Set::kColumnTileWidth>
BRISKPCA_TARGET void thin_tiles(const ColumnGroup& x, const Operand& v, const Target& y, Index i,
                                Index c) {
  for (; c + Width <= v.cols; c += Width) thin_tile<Set, Lanes, Height, Width>(x, v, y, i, c);
  if constexpr (Width > 1) thin_tiles<Set, Lanes, Height, Width / 2>(x, v, y, i, c);
}

template <class Set>
BRISKPCA_TARGET void thin_product(const ColumnGroup& x, Operand v, Target y) {
  constexpr Index kRows = Index{Set::kLanes} * Set::kColumnTileHeight;
  Index i = 0;
  for (; i + kRows <= x.rows; i += kRows)
    thin_tiles<Set, Set::kLanes, Set::kColumnTileHeight>(x, v, y, i, 0);
  for (; i + Set::kLanes <= x.rows; i += Set::kLanes)
    thin_tiles<Set, Set::kLanes, 1>(x, v, y, i, 0);
  for (; i < x.rows; ++i) thin_tiles<Set, 1, 1>(x, v, y, i, 0);
}

template <class Set, int Height, int Width>
BRISKPCA_TARGET void thin_dot_tile(const ColumnGroup& x, const Operand& u, const Target& z, Index j,
                                   Index c) {
  using V = Vector<Set>;
  typename V::Type sums[Height][Width] = {};
  const double* right = u.data + c * u.col_step;
  const double* const* columns = x.columns + j;
  const double* const* ahead = c == 0 ? x.ahead + j : columns;
  Index i = 0;
  for (; i + Set::kLanes <= x.rows; i += Set::kLanes) {
    typename V::Type rows[Height];
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      rows[h] = V::load(columns[h] + i) - x.centers[j + h];
      __builtin_prefetch(ahead[h] + i, 0, 2);
    }
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      const typename V::Type column = V::in_register(V::load(right + w * u.col_step + i));
      BRISKPCA_UNROLL
      for (Index h = 0; h < Height; ++h) sums[h][w] += rows[h] * column;
    }
  }
  double* out = z.data + c + j * z.col_step;
  BRISKPCA_UNROLL
  for (Index h = 0; h < Height; ++h) {
    write_sums<Set, Set::kLanes, Width>(sums[h], out + h * z.col_step, Update::kAdd);
  }
  for (; i < x.rows; ++i) {
    for (Index h = 0; h < Height; ++h) {
      const double value = columns[h][i] - x.centers[j + h];
      BRISKPCA_UNROLL
      for (Index w = 0; w < Width; ++w)
        out[h * z.col_step + w] += value * right[w * u.col_step + i];
    }
  }
}

template <class Set, int Height, int Width = Set::kColumnTileWidth>
BRISKPCA_TARGET void thin_dot_tiles(const ColumnGroup& x, const Operand& u, const Target& z,
                                    Index j, Index c) {
  for (; c + Width <= u.cols; c += Width) thin_dot_tile<Set, Height, Width>(x, u, z, j, c);
  if constexpr (Width > 1) thin_dot_tiles<Set, Height, Width / 2>(x, u, z, j, c);
}

template <class Set>
BRISKPCA_TARGET void thin_transpose_product(const ColumnGroup& x, Operand u, Target z) {
  constexpr int kHeight = Set::kColumnTileHeight;
  Index j = 0;
  for (; j + kHeight <= x.count; j += kHeight) thin_dot_tiles<Set, kHeight>(x, u, z, j, 0);
  for (; j < x.count; ++j) thin_dot_tiles<Set, 1>(x, u, z, j, 0);
}

template <class V>
BRISKPCA_INLINE void add_group_squares(const ColumnGroup& x, const double* factors, double* sums,
                                       Index i) {
  typename V::Type sum = V::load(sums + i);
  for (Index j = 0; j < x.count; ++j) {
    const typename V::Type z = (V::load(x.columns[j] + i) - x.centers[j]) * factors[j];
    sum += z * z;
  }
  V::store(sums + i, sum);
}

template <class Set>
BRISKPCA_TARGET void thin_squares(const ColumnGroup& x, const double* factors, double* sums) {
  Index i = 0;
  for (; i + Set::kLanes <= x.rows; i += Set::kLanes)
    add_group_squares<Vector<Set>>(x, factors, sums, i);
  for (; i < x.rows; ++i) add_group_squares<Vector<Set, 1>>(x, factors, sums, i);
}

}  // namespace briskpca::loops
