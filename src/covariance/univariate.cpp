#include "covariance/univariate.h"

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
void radix_sort(const double* values, Index n, double* sorted, double* spare) {
  constexpr unsigned kDigitBits = 11;
  constexpr std::uint64_t kDigits = 1U << kDigitBits;
  const auto digit = [](double x, unsigned pass) {
    return (leading_key(x) >> (pass * kDigitBits)) % kDigits;
  };
  std::array<std::array<int, kDigits + 1>, 3> starts{};
  for (Index i = 0; i < n; ++i) {
    ++starts[0][digit(values[i], 0) + 1];
    ++starts[1][digit(values[i], 1) + 1];
    ++starts[2][digit(values[i], 2) + 1];
  }
  const auto deal = [&](unsigned pass, const double* from, double* to) {
    auto& next = starts[pass];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (Index i = 0; i < n; ++i) to[next[digit(from[i], pass)]++] = from[i];
  };
  deal(0, values, sorted);
  deal(1, sorted, spare);
  deal(2, spare, sorted);
  for (Index first = 0, end = 1; end <= n; ++end) {
    if (end < n && leading_key(sorted[end]) == leading_key(sorted[first])) continue;
    if (end - first > 1) std::sort(sorted + first, sorted + end);
    first = end;
  }
}

// The first of the `cover` consecutive values with the least variance. Every such window holds the
// middle value, and sums run outward from there so that no outlier is ever subtracted.
Index tightest_window(const double* sorted, Index n, Index cover, double* spare) {
  const Index middle = n / 2;
  const Index windows = n - cover + 1;
  const auto powers = [&](Index i) {
    const double x = sorted[i] - sorted[middle];
    return Eigen::Array2d(x, x * x);
  };
  Eigen::Map<Eigen::Array2Xd> totals(spare, 2, windows);
  Eigen::Array2d sum = Eigen::Array2d::Zero();
  for (Index i = middle; i >= 0; --i) {
    sum += powers(i);
    if (i < windows) totals.col(i) = sum;
  }
  sum.setZero();
  for (Index i = middle; i < n; ++i) {
    sum += powers(i);
    if (i + 1 >= cover) totals.col(i + 1 - cover) += sum;
  }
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

Location mcd_location(const Eigen::Ref<const Vector>& values, Index cover, double quantile,
                      Buffer& scratch) {
  const Index n = values.size();
  double* const sorted = scratch.reserve(2 * n + 1);
  radix_sort(values.data(), n, sorted, sorted + n);
  const double mean =
      Vector::Map(sorted + tightest_window(sorted, n, cover, sorted + n), cover).mean();
  const double* low = sorted;
  const double* high = sorted + n - 1;
  for (Index left = n; left > cover; --left) {
    if (mean - *low > *high - mean) {
      ++low;
    } else {
      --high;
    }
  }
  const double reach = std::max(mean - *low, *high - mean);
  if (reach <= 1e-12 * std::abs(mean)) return {mean, 0};

  const double limit = reach * std::sqrt(std::max(kReweightingLimit / quantile, 1.0));
  while (low > sorted && mean - low[-1] <= limit) --low;
  while (high + 1 < sorted + n && high[1] - mean <= limit) ++high;
  const Eigen::Map<const Eigen::ArrayXd> kept(low, high - low + 1);
  const double center = kept.mean();
  return {center, std::sqrt((kept - center).square().sum() / static_cast<double>(kept.size() - 1))};
}

}  // namespace briskpca
