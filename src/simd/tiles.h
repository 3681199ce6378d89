// Matrix products on tiles that live in registers.
#pragma once

#include "simd/vector.h"

namespace briskpca::loops {

// Hides that offsets are evenly spaced. On Arm, Clang would otherwise step one pointer through
// them, and each load would wait for the one before.
template <class Set>
BRISKPCA_INLINE Index unrelated(Index offset) {
#ifdef __aarch64__
  __asm__("" : "+r"(offset));
#endif
  return offset;
}

// The tile of (Height vectors) x Width at (i, j), as a sum of outer products.
template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void column_tile(const Operand& a, const Operand& b, const Target& c, Index i,
                                 Index j) {
  using V = Vector<Set, Lanes>;
  typename V::Type sums[Width][Height] = {};
  const double* left = a.data + i;
  const double* right = b.data + j * b.col_step;
  double* out = c.data + i + j * c.col_step;
  Index offsets[Width];
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) {
    offsets[w] = unrelated<Set>(w * b.col_step);
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      __builtin_prefetch(out + w * c.col_step + h * Lanes, 1);
    }
  }
  for (Index k = a.cols; k > 0; --k, left += a.col_step, right += b.row_step) {
    typename V::Type column[Height];
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) column[h] = V::load(left + h * Lanes);
    if constexpr (Set::kLanes == 4 && Lanes * Height > 8) {
      // A step of AVX2 is too short for the processor to hide a load from the second-level cache.
      __builtin_prefetch(left + 8 * a.col_step);
      __builtin_prefetch(left + 8 * a.col_step + 8);
    }
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      const double factor = right[offsets[w]];
      BRISKPCA_UNROLL
      for (Index h = 0; h < Height; ++h) sums[w][h] += column[h] * factor;
    }
  }
  const Update update = c.update;
  const Index step = c.col_step;
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      write_result<V>(out + w * step + h * Lanes, sums[w][h], update);
    }
  }
}

// Covers rows from i down with the tallest tiles that fit, then with narrower vectors.
template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void column_strip(const Operand& a, const Operand& b, const Target& c, Index i,
                                  Index j) {
  constexpr Index kRows = Index{Lanes} * Height;
  for (; i + kRows <= a.rows; i += kRows) column_tile<Set, Lanes, Height, Width>(a, b, c, i, j);
  if constexpr (kRows > 1) {
    constexpr int kLanes = Height > 1 ? Lanes : Lanes / 2;
    if (i < a.rows) column_strip<Set, kLanes, std::max(Height - 1, 1), Width>(a, b, c, i, j);
  }
}

template <class Set, int Width = Set::kColumnTileWidth>
BRISKPCA_TARGET void column_strips(const Operand& a, const Operand& b, const Target& c, Index j) {
  for (; j + Width <= b.cols; j += Width) {
    const Index first = c.part == Part::kLower ? j - j % Set::kLanes : 0;
    column_strip<Set, Set::kLanes, Set::kColumnTileHeight, Width>(a, b, c, first, j);
  }
  if constexpr (Width > 1) column_strips<Set, Width / 2>(a, b, c, j);
}

template <class Set>
BRISKPCA_TARGET void column_product(Operand a, Operand b, Target c) {
  column_strips<Set>(a, b, c, 0);
}

// The tile of Height x Width at (i, j), as dot products. Needs at least one vector of depth.
template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void dot_tile(const Operand& a, const Operand& b, const Target& c, Index i,
                              Index j) {
  using V = Vector<Set, Lanes>;
  typename V::Type sums[Width][Height] = {};
  const double* left = a.data + i * a.row_step;
  const double* right = b.data + j * b.col_step;
  double* out = c.data + i + j * c.col_step;
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) __builtin_prefetch(out + w * c.col_step, 1);

  // A ragged depth is taken first, as one whole vector with its surplus lanes zeroed.
  const Index ragged = a.cols % Lanes;
  if (ragged > 0) {
    static constexpr double kMask[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    const typename V::Type mask = V::load(kMask + 8 - ragged);
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      const typename V::Type column = V::load(right + w * b.col_step) * mask;
      BRISKPCA_UNROLL
      for (Index h = 0; h < Height; ++h) {
        sums[w][h] = V::load(left + h * a.row_step) * column;
      }
    }
  }
  for (Index k = ragged; k < a.cols; k += Lanes) {
    typename V::Type rows[Height];
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) rows[h] = V::in_register(V::load(left + h * a.row_step + k));
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      const typename V::Type column = V::in_register(V::load(right + w * b.col_step + k));
      BRISKPCA_UNROLL
      for (Index h = 0; h < Height; ++h) sums[w][h] += rows[h] * column;
    }
  }
  const Update update = c.update;
  const Index step = c.col_step;
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      write_result<Vector<Set, 1>>(out + w * step + h, V::sum(sums[w][h]), update);
    }
  }
}

template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void dot_strip(const Operand& a, const Operand& b, const Target& c, Index i,
                               Index j) {
  for (; i + Height <= a.rows; i += Height) dot_tile<Set, Lanes, Height, Width>(a, b, c, i, j);
  if constexpr (Height > 1) dot_strip<Set, Lanes, (Height + 1) / 2, Width>(a, b, c, i, j);
}

template <class Set, int Lanes, int Height, int Width>
BRISKPCA_TARGET void dot_strips(const Operand& a, const Operand& b, const Target& c, Index j) {
  for (; j + Width <= b.cols; j += Width) {
    dot_strip<Set, Lanes, Height, Width>(a, b, c, c.part == Part::kLower ? j : 0, j);
  }
  if constexpr (Width > 1) dot_strips<Set, Lanes, Height, std::min(Width - 1, 2)>(a, b, c, j);
}

template <class Set>
BRISKPCA_TARGET void dot_product(Operand a, Operand b, Target c) {
  if (a.cols >= Set::kLanes) {
    dot_strips<Set, Set::kLanes, Set::kDotTileHeight, Set::kDotTileWidth>(a, b, c, 0);
  } else {
    dot_strips<Set, 1, 1, 1>(a, b, c, 0);
  }
}

template <class Set>
BRISKPCA_TARGET void transpose(Operand from, double* to, Index col_step) {
  using V = Vector<Set>;
  constexpr int kLanes = Set::kLanes;
  constexpr std::make_index_sequence<kLanes> kAll;
  const Index rows = from.rows - from.rows % kLanes;
  const Index cols = from.cols - from.cols % kLanes;
  for (Index i = 0; i < rows; i += kLanes) {
    for (Index j = 0; j < cols; j += kLanes) {
      typename V::Type v[kLanes];
      BRISKPCA_UNROLL
      for (Index r = 0; r < kLanes; ++r) v[r] = V::load(from.data + (i + r) * from.row_step + j);
      // Dealing the lanes into even and odd, log2(kLanes) times over, transposes the square.
      BRISKPCA_UNROLL
      for (int span = 1; span < kLanes; span *= 2) {
        typename V::Type dealt[kLanes];
        BRISKPCA_UNROLL
        for (Index r = 0; r < kLanes / 2; ++r) {
          dealt[r] = alternate<0, Set, kLanes>(v[2 * r], v[2 * r + 1], kAll);
          dealt[r + kLanes / 2] = alternate<1, Set, kLanes>(v[2 * r], v[2 * r + 1], kAll);
        }
        BRISKPCA_UNROLL
        for (Index r = 0; r < kLanes; ++r) v[r] = dealt[r];
      }
      BRISKPCA_UNROLL
      for (Index r = 0; r < kLanes; ++r) V::store(to + i + (j + r) * col_step, v[r]);
    }
  }
  for (Index i = cols < from.cols ? 0 : rows; i < from.rows; ++i) {
    for (Index j = i < rows ? cols : 0; j < from.cols; ++j)
      to[i + j * col_step] = from.data[i * from.row_step + j];
  }
}

// Each entry below the diagonal is read once and used for both of its places.
template <class Set, int Width>
BRISKPCA_INLINE void symmetric_columns(const Operand& lower, Index j, const double* x, double* y) {
  using V = Vector<Set>;
  const double* column = lower.data + j * lower.col_step;
  const Index step = lower.col_step;
  const Index n = lower.rows;
  typename V::Type sums[Width] = {};
  double factors[Width];
  double edges[Width] = {};
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) factors[w] = x[j + w];

  const Index whole = j + Width + (n - j - Width) % Set::kLanes;
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) {
    edges[w] = column[w * step + j + w] * factors[w];
    for (Index i = j + w + 1; i < whole; ++i) {
      edges[w] += column[w * step + i] * x[i];
      y[i] += column[w * step + i] * factors[w];
    }
  }
  for (Index i = whole; i < n; i += Set::kLanes) {
    const typename V::Type xs = V::load(x + i);
    typename V::Type ys = V::load(y + i);
    BRISKPCA_UNROLL
    for (Index w = 0; w < Width; ++w) {
      const typename V::Type entries = V::load(column + w * step + i);
      sums[w] += entries * xs;
      ys += entries * factors[w];
    }
    V::store(y + i, ys);
  }
  BRISKPCA_UNROLL
  for (Index w = 0; w < Width; ++w) y[j + w] += edges[w] + V::sum(sums[w]);
}

template <class Set>
BRISKPCA_TARGET void symmetric_product(Operand lower, Range columns, const double* x, double* y) {
  Index j = columns.begin;
  for (; j + 4 <= columns.end(); j += 4) symmetric_columns<Set, 4>(lower, j, x, y);
  for (; j < columns.end(); ++j) symmetric_columns<Set, 1>(lower, j, x, y);
}

}  // namespace briskpca::loops
