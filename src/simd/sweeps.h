// Single passes over vectors. instruction_set.h says what each one computes.
#pragma once

#include "simd/vector.h"

namespace briskpca::loops {

// Independent sums in flight, enough to hide the latency of an addition.
constexpr Index kChains = 4;

template <class Set>
BRISKPCA_TARGET void standardize(const double* x, Index n, double shift, double factor,
                                 const double* roots, double* out) {
  using V = Vector<Set>;
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) {
    // The next panel reads the run that follows this one.
    if (i % 8 == 0) __builtin_prefetch(x + n + i, 0, 2);
    const typename V::Type z = (V::load(x + i) - shift) * factor;
    V::store(out + i, roots != nullptr ? z * V::load(roots + i) : z);
  }
  for (; i < n; ++i) out[i] = (x[i] - shift) * factor * (roots != nullptr ? roots[i] : 1.0);
}

template <class Set>
BRISKPCA_TARGET void pick(const double* x, const int* rows, Index n, double* out) {
  BRISKPCA_UNROLL
  for (Index i = 0; i < n; ++i) out[i] = x[rows[i]];
}

// With `Indicator`, each value is then 1 if it is the category and 0 if it is another.
template <class Set, bool Indicator>
BRISKPCA_TARGET void widen_codes(const int* x, Index n, int category, double* out) {
  using V = Vector<Set>;
  constexpr double kMissing = std::numeric_limits<int>::min();
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) {
    if (i % 16 == 0) __builtin_prefetch(x + n + i, 0, 2);  // As in standardize().
    typename V::Integers integers;
    std::memcpy(&integers, x + i, sizeof integers);
    const auto values = __builtin_convertvector(integers, typename V::Type);
    auto result = values;
    if constexpr (Indicator) result = values == V::splat(category) ? V::splat(1) : V::splat(0);
    V::store(out + i, values == kMissing ? V::splat(kNaN) : result);
  }
  for (; i < n; ++i) {
    const int result = Indicator ? static_cast<int>(x[i] == category) : x[i];
    out[i] = x[i] == kMissing ? kNaN : result;
  }
}

template <class Set>
BRISKPCA_TARGET void widen(const int* x, Index n, double* out) {
  widen_codes<Set, false>(x, n, 0, out);
}

template <class Set>
BRISKPCA_TARGET void mask_codes(const double* x, Index n, Intervals codes, double* out) {
  using V = Vector<Set>;
  const double* const end = codes.bounds + 2 * codes.count;
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) {
    typename V::Type v = V::load(x + i);
    for (const double* bound = codes.bounds; bound < end; bound += 2) {
      const typename V::Type raised = v > bound[0] ? v : V::splat(bound[0]);
      const typename V::Type clamped = raised < bound[1] ? raised : V::splat(bound[1]);
      v = clamped == v ? V::splat(kNaN) : v;
    }
    V::store(out + i, v);
  }
  for (; i < n; ++i) {
    out[i] = x[i];
    for (const double* bound = codes.bounds; bound < end; bound += 2)
      out[i] = out[i] >= bound[0] && out[i] <= bound[1] ? kNaN : out[i];
  }
}

template <class Set>
BRISKPCA_TARGET void zero_missing(double* x, Index n, bool as_pattern) {
  using V = Vector<Set>;
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) {
    const typename V::Type v = V::load(x + i);
    const typename V::Type kept = as_pattern ? V::splat(1) : v;
    V::store(x + i, v <= kInfinity ? kept : V::splat(0));
  }
  for (; i < n; ++i) {
    const double kept = as_pattern ? 1 : x[i];
    x[i] = x[i] <= kInfinity ? kept : 0;
  }
}

// Bit i is set if x[i] is NaN, for up to 32 values. The bits are gathered as sums of doubles, which
// every instruction set can select and add.
template <class Set>
BRISKPCA_INLINE std::uint64_t missing_bits(const double* x, int n) {
  using V = Vector<Set>;
  constexpr double kPowers[] = {1, 2, 4, 8, 16, 32, 64, 128};
  typename V::Type powers = V::load(kPowers);
  typename V::Type sums = {};
  int i = 0;
  BRISKPCA_UNROLL
  for (; i + Set::kLanes <= n; i += Set::kLanes, powers *= 2 * kPowers[Set::kLanes - 1])
    sums += V::load(x + i) <= kInfinity ? V::splat(0) : powers;
  auto bits = static_cast<std::int64_t>(V::sum(sums));
  for (; i < n; ++i) bits += x[i] <= kInfinity ? 0 : std::int64_t{1} << i;
  return bits;
}

template <class Set>
BRISKPCA_TARGET int list_positions(const double* x, int n, bool of_missing, int* list) {
  int count = 0;
  for (int first = 0; first < n; first += 64) {
    const int size = std::min(n - first, 64);
    // Callers go on to the run that follows.
    BRISKPCA_UNROLL
    for (int line = 0; line < 64; line += 8) __builtin_prefetch(x + n + first + line, 0, 2);
    std::uint64_t bits = missing_bits<Set>(x + first, std::min(size, 32));
    if (size > 32) bits |= missing_bits<Set>(x + first + 32, size - 32) << 32U;
    if (!of_missing) bits ^= ~std::uint64_t{0} >> (64 - size);
    for (; bits != 0; bits &= bits - 1) list[count++] = first + __builtin_ctzll(bits);
  }
  return count;
}

template <class Set>
BRISKPCA_TARGET Extent extent(const double* x, Index n, double shift, const double* roots) {
  using V = Vector<Set>;
  typename V::Type sums[kChains] = {};
  typename V::Type lows[2] = {V::splat(kInfinity), V::splat(kInfinity)};
  typename V::Type highs[2] = {-lows[0], -lows[0]};
  Index i = 0;
  for (; i + kChains * Set::kLanes <= n; i += kChains * Set::kLanes) {
    BRISKPCA_UNROLL
    for (Index c = 0; c < kChains; ++c) {
      const Index at = i + c * Set::kLanes;
      const typename V::Type v = V::load(x + at);
      lows[c % 2] = v < lows[c % 2] ? v : lows[c % 2];
      highs[c % 2] = v > highs[c % 2] ? v : highs[c % 2];
      typename V::Type z = v - shift;
      if (roots != nullptr) z *= V::load(roots + at) * V::load(roots + at);
      sums[c] += z;
    }
  }
  Extent all{kInfinity, -kInfinity, V::sum(sums[0] + sums[1] + sums[2] + sums[3])};
  const typename V::Type low = lows[0] < lows[1] ? lows[0] : lows[1];
  const typename V::Type high = highs[0] > highs[1] ? highs[0] : highs[1];
  BRISKPCA_UNROLL
  for (int lane = 0; lane < Set::kLanes; ++lane) {
    all.low = low[lane] < all.low ? low[lane] : all.low;
    all.high = high[lane] > all.high ? high[lane] : all.high;
  }
  for (; i < n; ++i) {
    all.low = x[i] < all.low ? x[i] : all.low;
    all.high = x[i] > all.high ? x[i] : all.high;
    all.sum += (x[i] - shift) * (roots != nullptr ? roots[i] * roots[i] : 1.0);
  }
  return all;
}

template <class Set>
BRISKPCA_TARGET double sum_squares(const double* x, Index n, double shift, double factor,
                                   const double* roots) {
  using V = Vector<Set>;
  typename V::Type sums[kChains] = {};
  Index i = 0;
  for (; i + kChains * Set::kLanes <= n; i += kChains * Set::kLanes) {
    BRISKPCA_UNROLL
    for (Index c = 0; c < kChains; ++c) {
      const Index at = i + c * Set::kLanes;
      // x has just been read, so memory is free to fetch the run that follows it.
      if (c * Set::kLanes % 8 == 0) __builtin_prefetch(x + n + at, 0, 2);
      typename V::Type z = (V::load(x + at) - shift) * factor;
      if (roots != nullptr) z *= V::load(roots + at);
      sums[c] += z * z;
    }
  }
  double sum = V::sum(sums[0] + sums[1] + sums[2] + sums[3]);
  for (; i < n; ++i) {
    const double z = (x[i] - shift) * factor * (roots != nullptr ? roots[i] : 1.0);
    sum += z * z;
  }
  return sum;
}

template <class Set>
BRISKPCA_TARGET double dot(const double* x, const double* y, Index n) {
  using V = Vector<Set>;
  typename V::Type sums[kChains] = {};
  Index i = 0;
  for (; i + kChains * Set::kLanes <= n; i += kChains * Set::kLanes) {
    BRISKPCA_UNROLL
    for (Index c = 0; c < kChains; ++c) {
      const Index at = i + c * Set::kLanes;
      sums[c] += V::load(x + at) * V::load(y + at);
    }
  }
  for (; i + Set::kLanes <= n; i += Set::kLanes) sums[0] += V::load(x + i) * V::load(y + i);
  double sum = V::sum(sums[0] + sums[1] + sums[2] + sums[3]);
  for (; i < n; ++i) sum += x[i] * y[i];
  return sum;
}

template <class Set>
BRISKPCA_TARGET void add_squares(const double* x, Index n, double* sums) {
  using V = Vector<Set>;
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) {
    V::store(sums + i, V::load(sums + i) + V::load(x + i) * V::load(x + i));
  }
  for (; i < n; ++i) sums[i] += x[i] * x[i];
}

template <class V>
BRISKPCA_INLINE void rotate_pair(double* x, double* y, double c, double s) {
  const typename V::Type xs = V::load(x);
  const typename V::Type ys = V::load(y);
  V::store(x, c * xs - s * ys);
  V::store(y, s * xs + c * ys);
}

template <class Set>
BRISKPCA_TARGET void rotate(double* x, double* y, Index n, double c, double s) {
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) rotate_pair<Vector<Set>>(x + i, y + i, c, s);
  for (; i < n; ++i) rotate_pair<Vector<Set, 1>>(x + i, y + i, c, s);
}

// Adds to the four sums of PlanePowers, the imaginary ones short of their factors 2 and 4.
template <class V>
BRISKPCA_INLINE void add_powers(const double* x, const double* y, typename V::Type* sums) {
  const typename V::Type xs = V::load(x);
  const typename V::Type ys = V::load(y);
  const typename V::Type real = xs * xs - ys * ys;
  const typename V::Type half = xs * ys;
  sums[0] += real;
  sums[1] += half;
  sums[2] += real * real - 4 * half * half;
  sums[3] += real * half;
}

template <class Set>
BRISKPCA_TARGET PlanePowers plane_powers(const double* x, const double* y, Index n) {
  using V = Vector<Set>;
  typename V::Type lanes[4] = {};
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) add_powers<V>(x + i, y + i, lanes);
  double sums[4] = {V::sum(lanes[0]), V::sum(lanes[1]), V::sum(lanes[2]), V::sum(lanes[3])};
  for (; i < n; ++i) add_powers<Vector<Set, 1>>(x + i, y + i, sums);
  return {sums[0], 2 * sums[1], sums[2], 4 * sums[3]};
}

template <class Set>
BRISKPCA_TARGET void scatter(const double* values, const int* rows, Index n, Index first,
                             const double* row, double* block) {
  using V = Vector<Set>;
  constexpr Index kParts = kSparseBlock / Set::kLanes;
  typename V::Type parts[kParts];
  BRISKPCA_UNROLL
  for (Index h = 0; h < kParts; ++h) parts[h] = V::load(row + h * Set::kLanes);
  for (Index i = 0; i < n; ++i) {
    const double value = values[i];
    double* to = block + (rows[i] - first) * kSparseBlock;
    BRISKPCA_UNROLL
    for (Index h = 0; h < kParts; ++h)
      write_result<V>(to + h * Set::kLanes, value * parts[h], Update::kAdd);
  }
}

template <class Set>
BRISKPCA_TARGET void gather(const double* values, const int* rows, Index n, Index first,
                            const double* block, double* row) {
  using V = Vector<Set>;
  constexpr Index kParts = kSparseBlock / Set::kLanes;
  constexpr Index kSums = kChains / kParts;
  typename V::Type sums[kSums][kParts] = {};
  for (Index start = 0; start < n; start += kSums) {
    BRISKPCA_UNROLL
    for (Index c = 0; c < kSums; ++c) {
      const Index i = start + c;
      if (i >= n) break;
      const double* from = block + (rows[i] - first) * kSparseBlock;
      BRISKPCA_UNROLL
      for (Index h = 0; h < kParts; ++h) {
        sums[c][h] += values[i] * V::load(from + h * Set::kLanes);
      }
    }
  }
  BRISKPCA_UNROLL
  for (Index h = 0; h < kParts; ++h) {
    typename V::Type total = V::load(row + h * Set::kLanes);
    BRISKPCA_UNROLL
    for (Index c = 0; c < kSums; ++c) total += sums[c][h];
    V::store(row + h * Set::kLanes, total);
  }
}

}  // namespace briskpca::loops
