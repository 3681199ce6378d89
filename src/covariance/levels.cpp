#include "covariance/levels.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

namespace briskpca {
namespace {

// Up to this many distinct values, counting through them is faster than sorting.
constexpr std::size_t kFewLevels = 16;

// The counts of this many buckets stay in the first-level cache.
constexpr Index kMostBuckets = 4096;
constexpr Index kShortBucket = 24;

int count_below(const std::vector<double>& values, double x) {
  int count = 0;
  for (const double value : values) count += value < x ? 1 : 0;
  return count;
}

// Ascending. The search ends as soon as they are more than a few.
std::vector<double> first_distinct_values(const double* x, Index n) {
  std::vector<double> values;
  for (Index i = 0; i < n && values.size() <= kFewLevels; ++i) {
    const auto place = values.begin() + count_below(values, x[i]);
    if (!std::isnan(x[i]) && (place == values.end() || *place != x[i])) values.insert(place, x[i]);
  }
  return values;
}

struct RowValue {
  double value;
  Index row;

  // An integer that ascends with the value.
  std::uint64_t key() const {
    constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits ^ (kSign | (0 - (bits >> 63U)));
  }
};

// A radix sort from the leading bits in which the keys differ. It leaves short buckets unsorted.
void sort_roughly(RowValue* items, Index n, RowValue* spare) {  // NOLINT(misc-no-recursion)
  std::uint64_t low = items[0].key();
  std::uint64_t high = low;
  for (Index i = 1; i < n; ++i) {
    low = std::min(low, items[i].key());
    high = std::max(high, items[i].key());
  }
  if (low == high) return;
  const auto most = static_cast<std::uint64_t>(std::min(4 * n, kMostBuckets));
  unsigned shift = 0;
  while ((high - low) >> shift >= most) ++shift;
  const auto bucket = [=](const RowValue& item) { return (item.key() - low) >> shift; };

  // Each bucket's start, which moves to its end as it fills.
  std::vector<int> edges(((high - low) >> shift) + 2);
  for (Index i = 0; i < n; ++i) ++edges[bucket(items[i]) + 1];
  std::partial_sum(edges.begin(), edges.end(), edges.begin());
  for (Index i = 0; i < n; ++i) spare[edges[bucket(items[i])]++] = items[i];
  std::copy_n(spare, n, items);
  int begin = 0;
  for (const int end : edges) {
    if (end - begin > kShortBucket) sort_roughly(items + begin, end - begin, spare);
    begin = end;
  }
}

void sort_by_value(std::vector<RowValue>& items) {
  std::vector<RowValue> spare(items.size());
  sort_roughly(items.data(), static_cast<Index>(items.size()), spare.data());
  // Insertion moves no item beyond its own short bucket.
  for (std::size_t i = 1; i < items.size(); ++i) {
    const RowValue item = items[i];
    std::size_t place = i;
    for (; place > 0 && item.value < items[place - 1].value; --place)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

}  // namespace

Levels::Levels(const Source& source, Index column, const Sample& sample)
    : codes(source.rows(), kAbsent) {
  const Index n = sample.size();
  Buffer buffer;
  const double* x = source.read(column, sample, {0, n}, buffer.reserve(n));
  values = first_distinct_values(x, n);
  if (values.size() <= kFewLevels) {
    for (Index i = 0; i < n; ++i) {
      if (!std::isnan(x[i])) codes[sample.row(i)] = count_below(values, x[i]);
    }
    return;
  }
  std::vector<RowValue> items(n);
  Index present = 0;
  for (Index i = 0; i < n; ++i) {
    items[present] = {x[i], sample.row(i)};
    present += std::isnan(x[i]) ? 0 : 1;
  }
  items.resize(present);
  sort_by_value(items);
  values.assign(1, items[0].value);
  for (const auto& [value, row] : items) {
    if (value != values.back()) values.push_back(value);
    codes[row] = static_cast<int>(values.size()) - 1;
  }
}

Vector Levels::masses(const double* weights) const {
  Vector sums = Vector::Zero(static_cast<Index>(values.size()));
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] != kAbsent) sums(codes[i]) += weights != nullptr ? weights[i] : 1;
  }
  return sums;
}

void Levels::midranks(const double* weights, double* out) const {
  Vector ranks = masses(weights);
  ranks /= ranks.sum();
  double below = 0;
  for (Index level = 0; level < ranks.size(); ++level) {
    const double mass = ranks(level);
    ranks(level) = below + mass / 2;
    below += mass;
  }
  std::transform(codes.begin(), codes.end(), out,
                 [&](int code) { return code == kAbsent ? kNaN : ranks(code); });
}

}  // namespace briskpca
