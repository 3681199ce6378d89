#include "data/sample.h"

#include "core/failure.h"

namespace briskpca {

Sample::Sample(Index source_rows, const double* weights, const std::vector<std::uint8_t>& dropped)
    : size_(0) {
  if (weights != nullptr && source_rows > 0 && Vector::Map(weights, source_rows).minCoeff() < 0)
    throw Failure("negative_weights");
  // A count, not a flag: the rows that a resample keeps are too irregular for a branch.
  const auto kept = [&](Index i) {
    const int weighs = weights == nullptr ? 1 : static_cast<int>(weights[i] > 0);
    return dropped.empty() ? weighs : weighs * static_cast<int>(dropped[i] == 0);
  };
  for (Index i = 0; i < source_rows; ++i) size_ += kept(i);
  if (size_ < source_rows) {
    rows_.resize(size_ + 1);
    for (Index i = 0, next = 0; i < source_rows; next += kept(i++)) {
      rows_[next] = static_cast<int>(i);
    }
    rows_.pop_back();
  }
  if (weights == nullptr || size_ == 0) return;
  roots_.resize(size_);
  for (Index i = 0; i < size_; ++i) roots_[i] = weights[row(i)];
  Eigen::Map<Eigen::ArrayXd> roots(roots_.data(), size_);
  largest_weight_ = roots.maxCoeff();
  roots = (roots / largest_weight_).sqrt();
}

double Sample::weight(Range members) const {
  if (!weighted()) return static_cast<double>(members.size);
  return simd().dot(roots(members.begin), roots(members.begin), members.size);
}

double Sample::efficiency() const {
  if (!weighted()) return 1;
  const auto weights = Eigen::Map<const Vector>(roots(), size_).cwiseAbs2();
  return weights.mean() * weights.sum() / weights.squaredNorm();
}

void Sample::overlay(Range members, const int* source_rows, const double* values, Index n,
                     double* out) const {
  const auto values_before = [&](Index source_row) {
    if (n == 0 || source_row <= source_rows[0]) return Index{0};
    if (source_row > source_rows[n - 1]) return n;
    return std::lower_bound(source_rows, source_rows + n, source_row) - source_rows;
  };
  const Index first = values_before(row(members.begin));
  const Index end = values_before(row(members.end() - 1) + 1);
  if (rows_.empty()) {
#pragma GCC unroll 4
    for (Index e = first; e < end; ++e) out[source_rows[e] - members.begin] = values[e];
    return;
  }
  for (Index e = first, i = members.begin; e < end; ++e) {
    while (rows_[i] < source_rows[e]) ++i;
    if (rows_[i] == source_rows[e]) out[i - members.begin] = values[e];
  }
}

}  // namespace briskpca
