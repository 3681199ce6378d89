#include "data/sparse_source.h"

#include <cmath>

#include "data/sparse_operator.h"

namespace briskpca {
namespace {

// The weight of the rows that have no entry. A difference of totals could be all rounding error,
// so a nearly full column has its absent rows added up.
double absent_weight(const Sample& sample, const int* rows, Index n, double present, double total) {
  if (!sample.weighted() || present < total / 2) return total - present;
  double absent = 0;
  for (Index i = 0, start = 0; i <= n; ++i) {
    const Index end = i < n ? rows[i] : sample.size();
    if (end > start) absent += sample.weight({start, end - start});
    start = end + 1;
  }
  return absent;
}

}  // namespace

SampledColumns::SampledColumns(const SparseColumns& all, Index rows, Index cols,
                               const Sample& sample)
    : view_(all) {
  if (sample.has_every_row()) return;
  std::vector<int> member(rows, -1);
  for (Index i = 0; i < sample.size(); ++i) member[sample.row(i)] = static_cast<int>(i);
  starts_.push_back(0);
  for (Index j = 0; j < cols; ++j) {
    for (Index e = all.starts[j]; e < all.starts[j + 1]; ++e) {
      if (member[all.rows[e]] < 0) continue;
      rows_.push_back(member[all.rows[e]]);
      values_.push_back(all.values[e]);
    }
    starts_.push_back(static_cast<int>(rows_.size()));
  }
  view_ = {starts_.data(), rows_.data(), values_.data()};
}

const double* SparseSource::read(Index column, const Sample& sample, Range members,
                                 double* scratch) const {
  std::fill_n(scratch, members.size, 0.0);
  const Index first = entries_.starts[column];
  sample.overlay(members, entries_.rows + first, entries_.values + first,
                 entries_.starts[column + 1] - first, scratch);
  return scratch;
}

std::vector<ColumnSummary> SparseSource::summarize(Runtime& runtime, const Sample& sample) const {
  const SampledColumns entries(entries_, rows(), cols(), sample);
  const double total = sample.weight({0, sample.size()});
  std::vector<ColumnSummary> summaries(cols());
  const Blocks groups(cols(), std::clamp<Index>(cols() / 16, 1, 64));
  runtime.for_each(groups.count(), 8.0 * entries->starts[cols()], [&](Index g) {
    std::vector<double> roots;
    for (Index j = groups[g].begin; j < groups[g].end(); ++j) {
      const Index n = entries->starts[j + 1] - entries->starts[j];
      const int* present_rows = entries->rows + entries->starts[j];
      const double* values = entries->values + entries->starts[j];
      auto present = static_cast<double>(n);
      if (sample.weighted()) {
        roots.resize(n);
        for (Index i = 0; i < n; ++i) roots[i] = *sample.roots(present_rows[i]);
        present = simd().dot(roots.data(), roots.data(), n);
      }
      ColumnSummary& summary = summaries[j];
      summary.origin = 2 * n > sample.size() ? values[0] : 0;
      if (n > 0) summary.add(values, n, sample.weighted() ? roots.data() : nullptr, present);
      const double absent = absent_weight(sample, present_rows, n, present, total);
      summary.merge({summary.origin, absent, -summary.origin, 0, 0, 0});
    }
  });
  return summaries;
}

Audit SparseSource::audit(Runtime& /*runtime*/) const {
  Audit audit(rows(), cols());
  for (Index j = 0; j < cols(); ++j) {
    for (Index e = entries_.starts[j]; e < entries_.starts[j + 1]; ++e) {
      if (std::isnan(entries_.values[e])) {
        audit.incomplete[entries_.rows[e]] = 1;
        ++audit.missing[j];
      } else if (std::isinf(entries_.values[e]) && audit.first_infinite[j] < 0) {
        audit.first_infinite[j] = entries_.rows[e];
      }
    }
  }
  return audit;
}

std::unique_ptr<Operator> SparseSource::standardized(const Sample& sample,
                                                     const Standardization& columns) const {
  // A matrix this full is faster through dense panels.
  constexpr double kDenseFill = 0.3;
  if (entries_.starts[cols()] > kDenseFill * volume(rows(), cols())) {
    return Source::standardized(sample, columns);
  }
  return std::make_unique<SparseOperator>(*this, sample, columns);
}

}  // namespace briskpca
