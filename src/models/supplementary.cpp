#include "models/supplementary.h"

#include "data/dense_source.h"

namespace briskpca {

Vector correlate(Runtime& runtime, Operand scores, const double* y, const double* weights) {
  const Index k = scores.cols;
  const Sample sample(scores.rows, weights, {});
  if (sample.size() < 2) return Vector::Constant(k, kNaN);
  std::vector<Column> columns = columns_of(scores);
  columns.push_back({y});
  const DenseSource source(scores.rows, std::move(columns));

  // Centred columns of unit length have their correlations as their inner products.
  Standardization unit{Vector(k + 1), Vector(k + 1)};
  const std::vector<ColumnSummary> summaries = source.summarize(runtime, sample);
  for (Index j = 0; j <= k; ++j) {
    unit.center(j) = summaries[j].mean();
    unit.factor(j) = 1 / summaries[j].spread;
  }
  const std::unique_ptr<Operator> a = source.standardized(sample, unit);
  Buffer buffer;
  Matrix products(k + 1, 1);
  a->transpose_times(runtime, a->panel({0, sample.size()}, {k, 1}, buffer), products);
  return products.topRows(k);
}

Matrix group_means(Runtime& runtime, Operand scores, const int* groups, Index group_count,
                   const double* weights) {
  Vector totals = Vector::Zero(group_count);
  for (Index i = 0; i < scores.rows; ++i) {
    if (weights[i] > 0) totals(groups[i] - 1) += weights[i];
  }
  Matrix sums = Matrix::Zero(group_count, scores.cols);
  runtime.for_each(scores.cols, volume(scores.rows, scores.cols, 32), [&](Index j) {
    Vector sum = Vector::Zero(group_count);
    for (Index i = 0; i < scores.rows; ++i) {
      if (weights[i] > 0) sum(groups[i] - 1) += weights[i] * scores(i, j);
    }
    sums.col(j) = sum.cwiseQuotient(totals);
  });
  return sums;
}

}  // namespace briskpca
