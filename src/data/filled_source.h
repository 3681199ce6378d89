#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

// Another source with a value put in each gap. Rows with no value at all stay empty.
class FilledSource final : public Source {
 public:
  struct Gap {
    Index position;  // In values().
    Index column;
  };

  // Gaps start at their column's entry of `start`.
  FilledSource(Runtime& runtime, const Source& base, const Vector& start);

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;

  Vector& values() { return values_; }
  const Gap* gaps(Index row) const { return gaps_.data() + row_starts_[row]; }
  Index gap_count(Index row) const { return row_starts_[row + 1] - row_starts_[row]; }

 private:
  const Source& base_;
  // The gaps column by column, for reading.
  std::vector<std::vector<int>> gap_rows_;
  std::vector<Index> column_starts_;
  Vector values_;
  // The gaps row by row, for filling.
  std::vector<Index> row_starts_;
  std::vector<Gap> gaps_;
};

}  // namespace briskpca
