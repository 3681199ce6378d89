// Large products by the paired kernel, where the processor gains by it. The error of an
// entry is bounded by the lengths of its row and column, not by the sizes of its separate terms.
#pragma once

#include "linalg/operator.h"

namespace briskpca {

// Whether A'A is large enough to repay the packing of slivers.
bool gram_by_pairs(const Operator& a);

// A block of a matrix, as balanced slivers.
class Slivers {
 public:
  void pack(const Operator& a, Range rows, Range depth);

  Index rows() const { return rows_; }
  Index rounds() const { return rounds_; }
  // The sliver's entry for this row and the first column.
  double* at(Index row) const {
    return data_ + row / kSliverRows * kSliverRows * length() + row % kSliverRows;
  }
  // The columns of a sliver, the two last included.
  Index length() const { return rounds_ * kRound + 2; }
  // The squared length of each row.
  auto squares() const { return squares_.head(rows_); }

 private:
  Buffer slivers_;
  Buffer panel_;
  Vector squares_;
  double* data_ = nullptr;
  Index rows_ = 0;
  Index rounds_ = 0;
};

// C += A B'. If A is B, only the lower triangle is sure to be right.
void add_paired_gram(const Slivers& a, const Slivers& b, View c, Lookahead& ahead);

// Operator::times(), by the paired kernel where that pays.
void times_by_pairs(Runtime& runtime, const Operator& a, Operand b, View c, double* row_squares);

}  // namespace briskpca
