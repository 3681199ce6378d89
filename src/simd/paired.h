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
  static_assert(Set::kLanes == kSliverRows);
  constexpr std::int64_t kExponent = 0x7FF0000000000000;
  double* const end = sliver + rounds * kRound * kSliverRows;

  Lanes sums[kRound] = {};
  Lanes peaks[kRound] = {};
  for (const double* x = sliver; x < end; x += kRound * kSliverRows) {
    BRISKPCA_UNROLL
    for (Index k = 0; k < kRound; ++k) {
      const Lanes v = V::load(x + k * kSliverRows);
      const auto power = reinterpret_cast<Lanes>(reinterpret_cast<Bits>(v) & kExponent);
      sums[k] += v * v;
      peaks[k] = power > peaks[k] ? power : peaks[k];
    }
  }
  Lanes sum = {};
  Lanes peak = {};
  BRISKPCA_UNROLL
  for (Index k = 0; k < kRound; ++k) {
    sum += sums[k];
    peak = peaks[k] > peak ? peaks[k] : peak;
  }
  V::store(squares, sum);
  // Halving the exponent takes the root. Where squares leave the range, the largest entry serves.
  constexpr std::int64_t kHalfBias = std::int64_t{1023} << 51U;
  const auto root =
      reinterpret_cast<Lanes>(((reinterpret_cast<Bits>(sum) >> 1) + kHalfBias) & kExponent);
  const Lanes unit = sum > 1e-290 ? (sum < kInfinity ? root : peak) : peak;
  const Lanes inverse = 1 / (unit > 0 ? unit : V::splat(1));

  Lanes terms = {};
  for (double* x = sliver; x < end; x += kRound * kSliverRows) {
    Lanes v[kRound];
    BRISKPCA_UNROLL
    for (Index k = 0; k < kRound; ++k) {
      v[k] = V::load(x + k * kSliverRows) * inverse;
      V::store(x + k * kSliverRows, v[k]);
    }
    terms += v[0] * v[1];
  }
  V::store(end, terms);
  V::store(end + kSliverRows, unit);
}

template <class Set, Index Height, Index Step>
BRISKPCA_TARGET void paired_sums(const PairedFactors& factors, const Target& c, Lines ahead) {
  if constexpr (Height > 1) {
    if (factors.slivers < Height) return paired_sums<Set, Height - 1, Step>(factors, c, ahead);
  }
  using V = Vector<Set>;
  using Lanes = typename V::Type;
  const double* a = factors.a;
  Strip b = factors.b;
  if constexpr (Step == kStripRows) {
    BRISKPCA_UNROLL
    for (Index w = 1; w < kStripRows; ++w) b[w] = b[0] + w;
  }
  Index rounds = factors.rounds;
  const Index sliver = (rounds * kRound + 2) * kSliverRows;
  Index at = 0;
  const Index share = ceil_div(ahead.count, kStripRows);
  const Index stretch = ceil_div(rounds, kStripRows);
  Lanes sums[kStripRows][Height] = {};
  // Requests to memory are made a few at a time, so that the arithmetic never waits for a slot.
  for (Index part = 0; part < kStripRows; ++part) {
    const double* column = c.data + part * c.col_step;
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) __builtin_prefetch(column + h * Set::kLanes, 1);
    __builtin_prefetch(column + Height * kSliverRows - 1, 1);
    ahead.fetch(share);

    for (Index r = std::min(rounds, stretch); r > 0; --r, --rounds) {
      Lanes x[kRound][Height];
      BRISKPCA_UNROLL
      for (Index k = 0; k < kRound; ++k) {
        BRISKPCA_UNROLL
        for (Index h = 0; h < Height; ++h)
          x[k][h] = V::held(V::load(a + h * sliver + k * kSliverRows));
      }
      BRISKPCA_UNROLL
      for (Index w = 0; w < kStripRows; ++w) {
        const Lanes b0 = V::held(V::splat(b[w][at]));
        const Lanes b1 = V::held(V::splat(b[w][at + Step]));
        BRISKPCA_UNROLL
        for (Index h = 0; h < Height; ++h)
          sums[w][h] = V::add_product(sums[w][h], x[0][h] + b1, x[1][h] + b0);
        // The plain term goes to another column, whose sums are not in flight.
        const Index other = (w + kStripRows / 2) % kStripRows;
        const Lanes b2 = V::held(V::splat(b[other][at + 2 * Step]));
        BRISKPCA_UNROLL
        for (Index h = 0; h < Height; ++h)
          sums[other][h] = V::add_product(sums[other][h], x[2][h], b2);
      }
      a += kRound * kSliverRows;
      at += kRound * Step;
    }
  }

  BRISKPCA_UNROLL
  for (Index w = 0; w < kStripRows; ++w) {
    BRISKPCA_UNROLL
    for (Index h = 0; h < Height; ++h) {
      const Lanes balanced = sums[w][h] - V::load(a + h * sliver) - b[w][at];
      const Lanes units = V::load(a + h * sliver + kSliverRows) * b[w][at + Step];
      land<V>(c.data + w * c.col_step + h * Set::kLanes, balanced * units, c.update);
    }
  }
}

template <class Set>
BRISKPCA_TARGET void paired_tile(const PairedFactors& factors, const Target& c, Lines ahead) {
  constexpr Index kHeight = kPairedHeight / kSliverRows;
  if (factors.b_step == kStripRows) return paired_sums<Set, kHeight, kStripRows>(factors, c, ahead);
  paired_sums<Set, kHeight, kSliverRows>(factors, c, ahead);
}

}  // namespace briskpca::simd
