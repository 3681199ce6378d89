#include "pca/supplementary.h"

#include <array>
#include <cstdint>
#include <utility>

#include "data/dense_source.h"

namespace briskpca {
namespace {

// The most values of supplementary columns to hold in standardised form: 32 MB.
constexpr Index kStandardizedValues = 4 * Index{1024} * 1024;

// Centred columns of unit length have their correlations as their inner products.
Standardization to_unit_length(Runtime& runtime, const Source& source, const Sample& sample) {
  Standardization unit{Vector(source.cols()), Vector(source.cols())};
  const std::vector<ColumnSummary> summaries = source.summarize(runtime, sample);
  for (Index j = 0; j < source.cols(); ++j) {
    unit.center(j) = summaries[j].mean();
    unit.factor(j) = 1 / summaries[j].spread;
  }
  return unit;
}

// One column per column of `others`, none of which has a missing value in the sample.
Matrix correlate_over(Runtime& runtime, const Sample& sample, Operand scores,
                      std::vector<Column> others) {
  const DenseSource left(scores.rows, columns_of(scores));
  const DenseSource right(scores.rows, std::move(others));
  Matrix products = Matrix::Constant(left.cols(), right.cols(), kNaN);
  if (sample.size() < 2 || right.cols() == 0) return products;
  const Standardization left_unit = to_unit_length(runtime, left, sample);
  const Standardization right_unit = to_unit_length(runtime, right, sample);
  const std::unique_ptr<Operator> a = left.standardized(sample, left_unit);
  const std::unique_ptr<Operator> b = right.standardized(sample, right_unit);
  Buffer buffer;
  for (const Range cols : Blocks(b->cols(), ceil_div(kStandardizedValues, sample.size()))) {
    a->transpose_times(runtime, b->panel({0, sample.size()}, cols, buffer),
                       products.middleCols(cols.begin, cols.size));
  }
  return products;
}

}  // namespace

Matrix correlate(Runtime& runtime, const ScoredRows& rows,
                 const std::vector<const double*>& columns) {
  const Index n = rows.scores.rows;
  Matrix result(static_cast<Index>(columns.size()), rows.scores.cols);
  const auto sample_without = [&](const double* incomplete) {
    std::vector<std::uint8_t> dropped(n);
    for (Index i = 0; i < n; ++i) dropped[i] = !rows.counts(i) || std::isnan(incomplete[i]) ? 1 : 0;
    return Sample(n, rows.weights, dropped);
  };
  // Complete columns share their rows, and so one pass over the scores.
  std::vector<Column> complete;
  std::vector<Index> places;
  for (Index c = 0; c < result.rows(); ++c) {
    const double* y = columns[c];
    if (std::isnan(simd().dot(y, y, n))) {
      result.row(c) = correlate_over(runtime, sample_without(y), rows.scores, {{y}}).transpose();
    } else {
      complete.push_back({y});
      places.push_back(c);
    }
  }
  if (complete.empty()) return result;
  const Matrix shared =
      correlate_over(runtime, sample_without(rows.scores.data), rows.scores, std::move(complete));
  for (Index c = 0; c < shared.cols(); ++c) result.row(places[c]) = shared.col(c).transpose();
  return result;
}

GroupCenters group_centers(Runtime& runtime, const ScoredRows& rows, const int* groups,
                           Index group_count) {
  const Operand scores = rows.scores;
  const auto weight = [&](Index i) { return rows.weights != nullptr ? rows.weights[i] : 1.0; };
  // Slot 0 collects the rows that do not count.
  std::vector<int> slots(scores.rows);
  std::vector<int> sizes(group_count + 1);
  Vector totals = Vector::Zero(group_count + 1);
  for (Index i = 0; i < scores.rows; ++i) {
    const int slot = groups[i] > 0 && groups[i] <= group_count && rows.counts(i) ? groups[i] : 0;
    slots[i] = slot;
    ++sizes[slot];
    totals(slot) += weight(i);
  }

  // Several columns at a time, so that one addition does not wait for the last.
  constexpr Index kWidth = 4;
  using Lanes = Eigen::Array<double, kWidth, 1>;
  Matrix means(group_count, scores.cols);
  runtime.for_each(ceil_div(scores.cols, kWidth), volume(scores.rows, scores.cols, 16),
                   [&](Index b) {
                     const Index width = std::min(kWidth, scores.cols - b * kWidth);
                     std::array<const double*, kWidth> x{};
                     for (Index c = 0; c < kWidth; ++c)
                       x[c] = scores.data + (b * kWidth + std::min(c, width - 1)) * scores.col_step;
                     Eigen::Array<double, kWidth, Eigen::Dynamic> sums(kWidth, group_count + 1);
                     sums.setZero();
                     for (Index i = 0; i < scores.rows; ++i)
                       sums.col(slots[i]) += weight(i) * Lanes(x[0][i], x[1][i], x[2][i], x[3][i]);
                     for (Index c = 0; c < width; ++c) {
                       for (Index g = 0; g < group_count; ++g)
                         means(g, b * kWidth + c) = sums(c, g + 1) / totals(g + 1);
                     }
                   });
  return {std::move(means), {sizes.begin() + 1, sizes.end()}, totals.tail(group_count)};
}

}  // namespace briskpca
