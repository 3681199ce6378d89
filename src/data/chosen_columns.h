#pragma once

#include <utility>
#include <vector>

#include "data/source.h"

namespace briskpca {

// Columns of other sources, side by side. Those must outlive it.
class ChosenColumns final : public Source {
 public:
  struct Choice {
    const Source* source;
    Index column;
  };
  using Choices = std::vector<Choice>;

  // `choices`, followed by every column of the source.
  static Choices all(const Source& source, Choices choices = {}) {
    for (Index j = 0; j < source.cols(); ++j) choices.push_back({&source, j});
    return choices;
  }

  ChosenColumns(Index rows, Choices choices)
      : Source(rows, static_cast<Index>(choices.size())), choices_(std::move(choices)) {}

  ChosenColumns(const Source& source, const std::vector<Index>& columns)
      : Source(source.rows(), static_cast<Index>(columns.size())) {
    for (const Index j : columns) choices_.push_back({&source, j});
  }

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override {
    return choices_[column].source->read(choices_[column].column, sample, members, scratch);
  }

  const void* address(Index column, Index row) const override {
    return choices_[column].source->address(choices_[column].column, row);
  }

 private:
  Choices choices_;
};

}  // namespace briskpca
