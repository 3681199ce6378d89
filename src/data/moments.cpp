#include "data/moments.h"

#include <utility>

#include "core/failure.h"

namespace briskpca {
namespace {

// The correlations are left for the caller to fill.
Moments empty_moments(Index p) {
  return {0, 0, Vector::Zero(p), Vector::Zero(p), Vector::Zero(p), {}};
}

void store_column(Moments& moments, Index j, const ColumnSummary& column) {
  moments.mean(j) = column.mean();
  moments.remainder(j) = column.origin - column.mean() + column.offset;
  moments.spread(j) = column.spread;
}

// Zero for a constant column.
Vector inverse_spreads(const Moments& moments) {
  refuse_columns("out_of_range", moments.cols(), [&](Index j) {
    return !std::isfinite(moments.spread(j)) || !std::isfinite(moments.mean(j));
  });
  const auto spread = moments.spread.array();
  return (spread >= std::numeric_limits<double>::min()).select(spread.inverse(), 0.0);
}

}  // namespace

ColumnSummary Moments::column(Index j) const {
  return summary_of_moments(mean(j), remainder(j), weight, spread(j));
}

Batch read_batch(Runtime& runtime, const Source& source, const Preprocessing& options) {
  const Index n = source.rows();
  Batch batch{options.weights != nullptr ? Sample(n, options.weights, {}) : Sample(n), {}, {}};
  if (n == 0) return batch;
  if (batch.sample.has_every_row()) {
    batch.summaries = source.summarize(runtime, batch.sample);
    if (all_finite(batch.summaries)) return batch;
  }
  batch.audit = audit_finite(runtime, source);
  batch.sample = complete_rows(*batch.audit, options);
  batch.summaries.clear();
  if (batch.sample.size() > 0) batch.summaries = source.summarize(runtime, batch.sample);
  return batch;
}

Moments batch_moments(Runtime& runtime, const Source& source, const Batch& batch) {
  const Sample& sample = batch.sample;
  Moments moments = empty_moments(source.cols());
  if (sample.size() == 0) {
    moments.correlation.setZero(source.cols(), source.cols());
    return moments;
  }
  for (Index j = 0; j < source.cols(); ++j) store_column(moments, j, batch.summaries[j]);

  const double weight = sample.weight({0, sample.size()});
  const Standardization columns{moments.mean, inverse_spreads(moments)};
  runtime.begin_stage("Forming the covariance matrix", sample.size() * source.cols());
  moments.correlation = source.standardized(sample, columns)->gram(runtime);
  // The rows were centred on the rounded mean, which adds the remainder to every deviation.
  const Vector excess = moments.remainder.cwiseProduct(columns.factor) * std::sqrt(weight);
  moments.correlation.noalias() -= excess * excess.transpose();

  // A sample counts its largest weight as 1, but batches must share one unit.
  moments.rows = static_cast<double>(sample.size());
  moments.weight = weight * sample.largest_weight();
  moments.spread *= std::sqrt(sample.largest_weight());
  return moments;
}

Moments merge_moments(const Moments& a, const Moments& b) {
  if (b.rows == 0) return a;
  if (a.rows == 0) return b;
  const Index p = a.cols();
  Moments both = empty_moments(p);
  both.rows = a.rows + b.rows;
  both.weight = a.weight + b.weight;

  Vector step(p);
  for (Index j = 0; j < p; ++j) {
    ColumnSummary first = a.column(j);
    ColumnSummary second = b.column(j);
    second.offset += std::exchange(second.origin, first.origin) - first.origin;
    step(j) = second.offset - first.offset;
    first.merge(second);
    store_column(both, j, first);
  }

  // M = M_a + M_b + step step' w_a w_b / w, with every term divided by the new spreads.
  const Vector inverse = inverse_spreads(both);
  const Vector from_a = a.spread.cwiseProduct(inverse);
  const Vector from_b = b.spread.cwiseProduct(inverse);
  step = step.cwiseProduct(inverse) * std::sqrt(a.weight * (b.weight / both.weight));
  both.correlation = large_matrix(p, p);
  for (Index j = 0; j < p; ++j) {
    both.correlation.col(j) = a.correlation.col(j).cwiseProduct(from_a * from_a(j)) +
                              b.correlation.col(j).cwiseProduct(from_b * from_b(j)) +
                              step * step(j);
  }
  return both;
}

}  // namespace briskpca
