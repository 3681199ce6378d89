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

// exp(x) = 2^k exp(r), with k the integer nearest to x / log(2).
template <class Set>
BRISKPCA_INLINE void exp_lanes(double* at) {
  using V = Vector<Set>;
  using Type = typename V::Type;
  // NOLINTNEXTLINE(modernize-use-using)
  typedef std::uint64_t Bits __attribute__((vector_size(Set::kLanes * sizeof(double))));
  // Tiny results become zero, because their products would be subnormal and slow.
  constexpr double kFloor = -100;
  // Adding this rounds to an integer, and leaves the biased exponent of 2^k in the low bits.
  constexpr double kRounder = 0x1.8p52 + 1023;
  // log(2) in two parts, the first of which has an exact product with k.
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

  const Type given = V::load(at);
  const Type x = given > 0 ? V::splat(0) : given;
  Type power = x * (1 / (kLog2High + kLog2Low)) + kRounder;
  const Type k = power - kRounder;
  const Type r = x - k * kLog2High - k * kLog2Low;
  const Type square = r * r;
  Type even = V::splat(kExpSeries[12]);
  Type odd = V::splat(kExpSeries[13]);
  BRISKPCA_UNROLL
  for (int i = 10; i >= 0; i -= 2) {
    even = even * square + kExpSeries[i];
    odd = odd * square + kExpSeries[i + 1];
  }
  Bits bits;
  std::memcpy(&bits, &power, sizeof bits);
  bits <<= 52U;
  std::memcpy(&power, &bits, sizeof bits);
  V::store(at, x < kFloor ? V::splat(0) : (even + r * odd) * power);
}

template <class Set>
BRISKPCA_TARGET void exp_nonpositive(double* x, Index n) {
  Index i = 0;
  for (; i + Set::kLanes <= n; i += Set::kLanes) exp_lanes<Set>(x + i);
  if (i == n) return;
  double rest[Set::kLanes] = {};
  std::memcpy(rest, x + i, (n - i) * sizeof(double));
  exp_lanes<Set>(rest);
  std::memcpy(x + i, rest, (n - i) * sizeof(double));
}

}  // namespace briskpca::loops
