#include "data/filled_source.h"

#include <numeric>

namespace briskpca {

FilledSource::FilledSource(Runtime& runtime, const Source& base, const Vector& start,
                           double min_observed)
    : Source(base.rows(), base.cols()),
      base_(base),
      missing_rows_(cols()),
      column_starts_(cols() + 1),
      row_starts_(rows() + 1) {
  const Sample all(rows());
  runtime.for_each(cols(), volume(rows(), cols(), 16), [&](Index j) {
    std::vector<double> scratch(std::min(kChunk, rows()));
    std::vector<int> positions(scratch.size());
    for (const Range chunk : Blocks(rows(), kChunk)) {
      const double* x = base.read(j, all, chunk, scratch.data());
      const int count =
          simd().list_positions(x, static_cast<int>(chunk.size), true, positions.data());
      for (int g = 0; g < count; ++g)
        missing_rows_[j].push_back(static_cast<int>(chunk.begin) + positions[g]);
    }
  });

  std::vector<Index> counts(rows());
  for (const std::vector<int>& column : missing_rows_) {
    for (const int row : column) ++counts[row];
  }
  const auto too_empty = [&](Index count) {
    const double share = static_cast<double>(cols() - count) / static_cast<double>(cols());
    return count == cols() || share < min_observed;
  };
  std::replace_if(counts.begin(), counts.end(), too_empty, Index{0});
  std::partial_sum(counts.begin(), counts.end(), row_starts_.begin() + 1);
  values_.resize(row_starts_.back());
  missing_.resize(row_starts_.back());

  std::vector<Index> next = row_starts_;
  for (Index j = 0, position = 0; j < cols(); column_starts_[++j] = position) {
    std::vector<int>& column = missing_rows_[j];
    column.erase(
        std::remove_if(column.begin(), column.end(), [&](int row) { return counts[row] == 0; }),
        column.end());
    for (const int row : column) {
      values_(position) = start(j);
      missing_[next[row]++] = {position++, j};
    }
  }
}

const double* FilledSource::read(Index column, const Sample& sample, Range members,
                                 double* scratch) const {
  const double* x = base_.read(column, sample, members, scratch);
  if (x != scratch) std::copy_n(x, members.size, scratch);
  const std::vector<int>& missing_rows = missing_rows_[column];
  sample.overlay(members, missing_rows.data(), values_.data() + column_starts_[column],
                 static_cast<Index>(missing_rows.size()), scratch);
  return scratch;
}

}  // namespace briskpca
