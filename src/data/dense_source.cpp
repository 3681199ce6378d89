#include "data/dense_source.h"

#include <array>
#include <cstring>

#include "data/factor_operator.h"

namespace briskpca {
namespace {

// R marks a missing integer of either width with the most negative one.
template <class Integer>
double integer_value(Integer x) {
  return x == std::numeric_limits<Integer>::min() ? kNaN : static_cast<double>(x);
}

double integer64_value(const void* data, Index row) {
  std::int64_t x = 0;
  std::memcpy(&x, static_cast<const double*>(data) + row, sizeof x);
  return integer_value(x);
}

// A table spares the loop its branches. A missing code is the only negative one.
void read_indicator(const Column& column, const Sample& sample, Range members, double* out) {
  constexpr std::array<double, 3> kValues = {0, 1, kNaN};
  const auto* codes = static_cast<const int*>(column.data);
  const int category = column.category;
  if (sample.rows() == nullptr)
    return simd().indicate(codes + members.begin, members.size, category, out);
  for (Index i = 0; i < members.size; ++i) {
    const int code = codes[sample.row(members.begin + i)];
    out[i] = kValues[(code == category ? 1 : 0) + (code < 0 ? 2 : 0)];
  }
}

const double* read_stored(const Column& column, const Sample& sample, Range members, double* out) {
  const int* rows = sample.rows();
  const auto [first, n] = members;
  if (column.storage == Column::Storage::kDouble) {
    const auto* x = static_cast<const double*>(column.data);
    if (rows == nullptr) return x + first;
    simd().pick(x, rows + first, n, out);
  } else if (column.storage == Column::Storage::kInteger) {
    const auto* x = static_cast<const int*>(column.data);
    if (rows == nullptr) {
      simd().widen(x + first, n, out);
    } else {
#pragma GCC unroll 8
      for (Index i = 0; i < n; ++i) out[i] = integer_value(x[rows[first + i]]);
    }
  } else {
    for (Index i = 0; i < n; ++i) out[i] = integer64_value(column.data, sample.row(first + i));
  }
  return out;
}

// From the weight in each category. A missing one leaves the summaries not finite.
void summarize_factor(const Factor& factor, const Sample& sample, ColumnSummary* summaries) {
  // Neighbouring rows add to different sums, so that none waits for the one before.
  constexpr Index kWays = 4;
  const Index count = factor.columns.size;
  Vector masses = Vector::Zero(count + 1);
  Matrix parts(kWays, count + 1);
  for (const Range chunk : Blocks(sample.size(), 8 * kChunk)) {
    parts.setZero();
    const double* roots = sample.roots();
    for (Index i = chunk.begin; i < chunk.end(); ++i)
      parts(i % kWays, factor.category(sample.row(i))) +=
          roots != nullptr ? roots[i] * roots[i] : 1;
    masses += parts.colwise().sum();
  }
  Index commonest = 0;
  const double most = masses.maxCoeff(&commonest);
  masses(commonest) = 0;
  const double others = masses.sum();
  masses(commonest) = most;
  const double total = masses(count) > 0 ? kNaN : most + others;
  for (Index c = 0; c < count; ++c) {
    const double inside = masses(c);
    const double outside = c == commonest ? others : total - inside;
    summaries[c] = {0,
                    total,
                    inside / total,
                    std::sqrt(inside * (outside / total)),
                    outside > 0 ? 0.0 : 1.0,
                    inside > 0 ? 1.0 : 0.0};
  }
}

}  // namespace

std::vector<Column> columns_of(Operand matrix) {
  std::vector<Column> columns;
  columns.reserve(matrix.cols);
  for (Index j = 0; j < matrix.cols; ++j) columns.push_back({matrix.data + j * matrix.col_step});
  return columns;
}

const double* DenseSource::read(Index column, const Sample& sample, Range members,
                                double* scratch) const {
  if (columns_[column].category > 0) {
    read_indicator(columns_[column], sample, members, scratch);
    return scratch;
  }
  const double* x = read_stored(columns_[column], sample, members, scratch);
  if (columns_[column].missing_codes.count == 0) return x;
  simd().mask_codes(x, members.size, columns_[column].missing_codes, scratch);
  return scratch;
}

const void* DenseSource::address(Index column, Index row) const {
  const auto& [data, storage, codes, category] = columns_[column];
  if (storage == Column::Storage::kInteger) return static_cast<const int*>(data) + row;
  return static_cast<const double*>(data) + row;
}

std::vector<ColumnSummary> DenseSource::summarize(Runtime& runtime, const Sample& sample) const {
  if (factors_.empty()) return Source::summarize(runtime, sample);
  std::vector<ColumnSummary> summaries(cols());
  if (const std::vector<Index> numbers = number_columns(*this); !numbers.empty()) {
    const std::vector<ColumnSummary> own = ChosenColumns(*this, numbers).summarize(runtime, sample);
    for (std::size_t j = 0; j < own.size(); ++j) summaries[numbers[j]] = own[j];
  }
  const auto count = static_cast<Index>(factors_.size());
  runtime.for_each(count, volume(sample.size(), count, 8), [&](Index f) {
    summarize_factor(factors_[f], sample, &summaries[factors_[f].columns.begin]);
  });
  return summaries;
}

std::unique_ptr<Operator> DenseSource::standardized(const Sample& sample,
                                                    const Standardization& columns) const {
  if (!factors_.empty()) {
    auto counting = std::make_unique<FactorOperator>(*this, sample, columns);
    if (counting->pays()) return counting;
  }
  return Source::standardized(sample, columns);
}

}  // namespace briskpca
