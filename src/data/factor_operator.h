#pragma once

#include <vector>

#include "data/chosen_columns.h"
#include "data/standardized_operator.h"

namespace briskpca {

// The standardised operator of a source that has factors. A row has one category of each, so their
// part of A'A is counted and their part of A V is looked up. Neither grows with the categories.
class FactorOperator final : public StandardizedOperator {
 public:
  FactorOperator(const Source& source, const Sample& sample, const Standardization& columns);

  void times(Runtime& runtime, Operand v, View out, double* row_squares) const override;
  Matrix gram(Runtime& runtime) const override;
  double gram_work() const override;

  // Whether that is quicker than multiplying the indicators as numbers.
  bool pays() const;

 private:
  // Weighted sums over the rows, in which a skipped category has none.
  struct Tally {
    Matrix pairs;  // The weight that two categories share, in the lower triangle.
    Matrix sums;   // Of the numbers, with a column for each slot. The spare one has every row.
  };

  Index factor_count() const { return static_cast<Index>(factors_.size()); }
  Index number_count() const { return static_cast<Index>(numbers_.size()); }
  // A table has a slot for each column, and then this one.
  int spare_slot() const { return static_cast<int>(cols()); }
  void list_slots(Range rows, std::vector<int>& slots) const;
  Matrix category_terms(const Matrix& present, const Matrix& absent) const;
  std::vector<Index> commonest_categories() const;
  Tally tally(Runtime& runtime, const std::vector<Index>& skipped) const;

  std::vector<Factor> factors_;
  // The columns that are in no factor, and their own operator.
  std::vector<Index> numbers_;
  ChosenColumns number_source_;
  Standardization number_columns_;
  StandardizedOperator number_operator_;
};

}  // namespace briskpca
