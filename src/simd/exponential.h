#pragma once

#include <array>

#include "simd/vector.h"

namespace briskpca::loops {

// 1 / i!. For |r| <= log(2) / 2, the first term left out of exp(r) is below 2^-57.
constexpr std::array<double, 14> kExpSeries = [] {
  std::array<double, 14> series{1};
  for (std::size_t i = 1; i < series.size(); ++i)
    series[i] = series[i - 1] / static_cast<double>(i);
  return series;
}();

// exp(x) = power * (1 + rest). Apart, the two also give exp(x) - 1 without cancelling.
template <class Set>
struct Exponential {
  typename Vector<Set>::Type power;
  typename Vector<Set>::Type rest;
};

// Below this, exp(x) counts as zero, because its products would be subnormal and slow.
constexpr double kLeastExponent = -100;

// For x from kLeastExponent to 0: exp(x) = 2^k exp(r), with k the integer nearest to x / log(2).
template <class Set>
BRISKPCA_INLINE Exponential<Set> exponential(typename Vector<Set>::Type x) {
  using V = Vector<Set>;
  using Type = typename V::Type;
  // NOLINTNEXTLINE(modernize-use-using)
  typedef std::uint64_t Bits __attribute__((vector_size(Set::kLanes * sizeof(double))));
  // Adding this rounds to an integer, and leaves the biased exponent of 2^k in the low bits.
  constexpr double kRounder = 0x1.8p52 + 1023;
  // log(2) in two parts, the first of which has an exact product with k.
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

  Type power = x * (1 / (kLog2High + kLog2Low)) + kRounder;
  const Type k = power - kRounder;
  const Type r = x - k * kLog2High - k * kLog2Low;
  const Type square = r * r;
  Type even = V::splat(kExpSeries[12]);
  Type odd = V::splat(kExpSeries[13]);
  BRISKPCA_UNROLL
  for (int i = 10; i >= 2; i -= 2) {
    even = even * square + kExpSeries[i];
    odd = odd * square + kExpSeries[i + 1];
  }
  Bits bits;
  std::memcpy(&bits, &power, sizeof bits);
  bits <<= 52U;
  std::memcpy(&power, &bits, sizeof bits);
  return {power, r + square * (even + r * odd)};
}

template <class Set>
BRISKPCA_INLINE void exp_lanes(double* at) {
  using V = Vector<Set>;
  const typename V::Type given = V::load(at);
  const typename V::Type x = given > 0 ? V::splat(0) : given;
  const Exponential<Set> e = exponential<Set>(x);
  V::store(at, x < kLeastExponent ? V::splat(0) : e.power * e.rest + e.power);
}

// tanh |x| = -m / (2 + m), for m = exp(-2 |x|) - 1.
template <class Set>
BRISKPCA_INLINE void tanh_lanes(double* at) {
  using V = Vector<Set>;
  const typename V::Type x = V::load(at);
  const typename V::Type exponent = 2 * (x > 0 ? -x : x);
  const Exponential<Set> e =
      exponential<Set>(exponent < kLeastExponent ? V::splat(kLeastExponent) : exponent);
  const typename V::Type m = e.power * e.rest + (e.power - 1);
  V::store(at, (x > 0 ? -m : m) / (2 + m));
}

template <class Set, void (*Apply)(double*)>
BRISKPCA_TARGET void each_vector(double* x, Index n) {
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) Apply(x + i);
  if (i == n) return;
  double rest[Set::kLanes] = {};
  std::memcpy(rest, x + i, (n - i) * sizeof(double));
  Apply(rest);
  std::memcpy(x + i, rest, (n - i) * sizeof(double));
}

}  // namespace briskpca::loops
