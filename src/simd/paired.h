// Winograd's (1968) inner product: a0 b0 + a1 b1 = (a0 + b1) (a1 + b0) - a0 a1 - b0 b1, where the
// last two terms are summed once per row. Each round takes two columns that way and a third in the
// plain way, which keeps the adders and the multipliers equally busy.
//
// Its rounding error grows with |a|^2 + |b|^2 rather than |a| |b|. So every row is first divided by
// the power of two next below its length, which is exact and makes the two alike.
#pragma once

#include <cstdint>

#include "simd/vector.h"

namespace briskpca::simd {

// The two last columns of the sliver become each row's sum of a0 a1, and its power of two.
template <class Set>
BRISKPCA_TARGET void balance(double* sliver, Index rounds, double* squares) {
  using V = Vector<Set>;
  using Lanes = typename V::Type;
  using Bits = decltype(Lanes{} < Lanes{});
  constexpr Index kHeight = kSliverRows / Set::kLanes;
  constexpr std::int64_t kExponent = 0x7FF0000000000000;
  double* const end = sliver + rounds * kRound * kSliverRows;

  Lanes sums[kHeight] = {};
  Lanes peaks[kHeight] = {};
  for (const double* x = sliver; x < end; x += kSliverRows) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) {
      const Lanes v = V::load(x + h * Set::kLanes);
      const auto power = reinterpret_cast<Lanes>(reinterpret_cast<Bits>(v) & kExponent);
      sums[h] += v * v;
      peaks[h] = power > peaks[h] ? power : peaks[h];
    }
  }
  Lanes inverses[kHeight];
  BRISKPCA_UNROLL
  for (Index h = 0; h < kHeight; ++h) {
    V::store(squares + h * Set::kLanes, V::load(squares + h * Set::kLanes) + sums[h]);
    // Halving the exponent takes the root. Where squares leave the range, the largest entry serves.
    constexpr std::int64_t kHalfBias = std::int64_t{1023} << 51U;
    const auto root =
        reinterpret_cast<Lanes>(((reinterpret_cast<Bits>(sums[h]) >> 1) + kHalfBias) & kExponent);
    const Lanes unit = sums[h] > 1e-290 ? (sums[h] < kInfinity ? root : peaks[h]) : peaks[h];
    V::store(end + kSliverRows + h * Set::kLanes, unit);
    inverses[h] = 1 / (unit > 0 ? unit : V::splat(1));
  }

  Lanes terms[kHeight] = {};
  for (double* x = sliver; x < end; x += kRound * kSliverRows) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) {
      Lanes v[kRound];
      BRISKPCA_UNROLL
      for (Index k = 0; k < kRound; ++k) {
        double* at = x + k * kSliverRows + h * Set::kLanes;
        v[k] = V::load(at) * inverses[h];
        V::store(at, v[k]);
      }
      terms[h] += v[0] * v[1];
    }
  }
  BRISKPCA_UNROLL
  for (Index h = 0; h < kHeight; ++h) V::store(end + h * Set::kLanes, terms[h]);
}

template <class Set>
BRISKPCA_TARGET void paired_tile(const double* a, const double* b, Index step, Index rounds,
                                 const Target& c, Lines ahead) {
  using V = Vector<Set>;
  using Lanes = typename V::Type;
  constexpr Index kHeight = kSliverRows / Set::kLanes;
  const Index share = ceil_div(ahead.count, kStripRows);
  const Index stretch = ceil_div(rounds, kStripRows);
  Lanes sums[kStripRows][kHeight] = {};
  // Requests to memory are made a few at a time, so that the arithmetic never waits for a slot.
  for (Index part = 0; part < kStripRows; ++part) {
    const double* column = c.data + part * c.col_step;
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) __builtin_prefetch(column + h * Set::kLanes, 1);
    __builtin_prefetch(column + kSliverRows - 1, 1);
    ahead.fetch(share);

    for (Index r = std::min(rounds, stretch); r > 0; --r, --rounds) {
      Lanes x[kRound][kHeight];
      BRISKPCA_UNROLL
      for (Index k = 0; k < kRound; ++k) {
        BRISKPCA_UNROLL
        for (Index h = 0; h < kHeight; ++h)
          x[k][h] = V::held(V::load(a + k * kSliverRows + h * Set::kLanes));
      }
      BRISKPCA_UNROLL
      for (Index w = 0; w < kStripRows; ++w) {
        const Lanes b0 = V::held(V::splat(b[w]));
        const Lanes b1 = V::held(V::splat(b[step + w]));
        BRISKPCA_UNROLL
        for (Index h = 0; h < kHeight; ++h)
          sums[w][h] = V::add_product(sums[w][h], x[0][h] + b1, x[1][h] + b0);
        // The plain term goes to another column, whose sums are not in flight.
        const Index other = (w + kStripRows / 2) % kStripRows;
        const Lanes b2 = V::held(V::splat(b[2 * step + other]));
        BRISKPCA_UNROLL
        for (Index h = 0; h < kHeight; ++h)
          sums[other][h] = V::add_product(sums[other][h], x[2][h], b2);
      }
      a += kRound * kSliverRows;
      b += kRound * step;
    }
  }

  BRISKPCA_UNROLL
  for (Index w = 0; w < kStripRows; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < kHeight; ++h) {
      const Lanes balanced = sums[w][h] - V::load(a + h * Set::kLanes) - b[w];
      const Lanes units = V::load(a + kSliverRows + h * Set::kLanes) * b[step + w];
      land<V>(c.data + w * c.col_step + h * Set::kLanes, balanced * units, c.update);
    }
  }
}

}  // namespace briskpca::simd
