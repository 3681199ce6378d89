#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

// Another source with its missing values filled in.
class FilledSource final : public Source {
 public:
  struct MissingCell {
    Index position;  // In values().
    Index column;
  };

  // Missing values start at their column's entry of `start`. A row that has less than
  // `min_observed` of its values, or none, stays as it is.
  FilledSource(Runtime& runtime, const Source& base, const Vector& start, double min_observed = 0);

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;

  Vector& values() { return values_; }
  const MissingCell* missing(Index row) const { return missing_.data() + row_starts_[row]; }
  Index missing_count(Index row) const { return row_starts_[row + 1] - row_starts_[row]; }

 private:
  const Source& base_;
  // The missing values column by column, for reading.
  std::vector<std::vector<int>> missing_rows_;
  std::vector<Index> column_starts_;
  Vector values_;
  // The missing values row by row, for filling.
  std::vector<Index> row_starts_;
  std::vector<MissingCell> missing_;
};

}  // namespace briskpca
