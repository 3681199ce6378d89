#include "models/univariate.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

namespace briskpca {
namespace {

// For normal data, the SD over the median and over the mean absolute deviation.
constexpr double kSdPerMad = 1.4826;
constexpr double kSdPerMeanDeviation = 1.2533141373155;

// The 97.5% point of chi-squared with one degree of freedom.
constexpr double kReweightingLimit = 5.023886187314888;

double median_in_place(Vector& values) {
  double* middle = values.data() + values.size() / 2;
  std::nth_element(values.data(), middle, values.data() + values.size());
  if (values.size() % 2 == 1) return *middle;
  return *middle / 2 + *std::max_element(values.data(), middle) / 2;
}

// The leading 33 bits of a double, as an integer in the same order.
std::uint64_t leading_key(double x) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return (bits ^ ((0 - (bits >> 63U)) | (std::uint64_t{1} << 63U))) >> 31U;
}

// Three radix passes order the leading bits, and comparisons settle the few ties that are left.
void radix_sort(Vector& values) {
  constexpr unsigned kDigitBits = 11;
  constexpr std::uint64_t kDigits = 1U << kDigitBits;
  const Index n = values.size();
  Vector moved(n);
  for (unsigned shift = 0; shift < 3 * kDigitBits; shift += kDigitBits) {
    const auto digit = [&](Index i) { return (leading_key(values(i)) >> shift) % kDigits; };
    std::array<Index, kDigits + 1> starts{};
    for (Index i = 0; i < n; ++i) ++starts[digit(i) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Index i = 0; i < n; ++i) moved(starts[digit(i)]++) = values(i);
    values.swap(moved);
  }
  for (Index first = 0, end = 1; end <= n; ++end) {
    if (end < n && leading_key(values(end)) == leading_key(values(first))) continue;
    if (end - first > 1) std::sort(values.data() + first, values.data() + end);
    first = end;
  }
}

// The first of the `cover` consecutive values with the least variance. Every such window holds the
// middle value, and sums run outward from there so that no outlier is ever subtracted.
Index tightest_window(const Vector& sorted, Index cover) {
  const Index n = sorted.size();
  const Index middle = n / 2;
  // Column i covers the values between positions i and `middle`.
  Eigen::Matrix2Xd sums(2, n + 1);
  const auto powers = [&](Index i) {
    const double x = sorted(i) - sorted(middle);
    return Eigen::Vector2d(x, x * x);
  };
  sums.col(middle).setZero();
  for (Index i = middle; i < n; ++i) sums.col(i + 1) = sums.col(i) + powers(i);
  for (Index i = middle; i > 0; --i) sums.col(i - 1) = sums.col(i) + powers(i - 1);
  const Index windows = n - cover + 1;
  const Eigen::Array2Xd totals = sums.leftCols(windows) + sums.rightCols(windows);
  Index best = 0;
  (totals.row(1) - totals.row(0).square() / static_cast<double>(cover)).minCoeff(&best);
  return best;
}

}  // namespace

double order_statistic(Vector values, Index rank) {
  std::nth_element(values.data(), values.data() + rank, values.data() + values.size());
  return values(rank);
}

Location median_location(Vector values) {
  const double center = median_in_place(values);
  values = (values.array() - center).abs();
  const double mad = median_in_place(values);
  // Deviations this small are the difference between 0.3 and 0.1 + 0.2.
  const bool vanishes = mad <= 16 * kEpsilon * std::abs(center);
  return {center, vanishes ? kSdPerMeanDeviation * values.mean() : kSdPerMad * mad};
}

Location mcd_location(Vector values, Index cover, double quantile) {
  radix_sort(values);
  const double mean = values.segment(tightest_window(values, cover), cover).mean();
  const double* low = values.data();
  const double* high = low + values.size() - 1;
  for (Index left = values.size(); left > cover; --left) {
    if (mean - *low > *high - mean) {
      ++low;
    } else {
      --high;
    }
  }
  const double reach = std::max(mean - *low, *high - mean);
  if (reach <= 1e-12 * std::abs(mean)) return {mean, 0};

  const double limit = reach * std::sqrt(std::max(kReweightingLimit / quantile, 1.0));
  while (low > values.data() && mean - low[-1] <= limit) --low;
  while (high + 1 < values.data() + values.size() && high[1] - mean <= limit) ++high;
  const Eigen::Map<const Eigen::ArrayXd> kept(low, high - low + 1);
  const double center = kept.mean();
  return {center, std::sqrt((kept - center).square().sum() / static_cast<double>(kept.size() - 1))};
}

}  // namespace briskpca
