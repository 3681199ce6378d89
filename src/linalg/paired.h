// Large products by the paired kernel, where the processor gains by it. The error of an
// entry is bounded by the lengths of its row and column, not by the sizes of its separate terms.
#pragma once

#include <utility>
#include <vector>

#include "linalg/operator.h"

namespace briskpca {

// Whether A'A is large enough to repay the packing of slivers.
bool gram_by_pairs(const Operator& a);

// A block of a matrix, as balanced slivers.
class Slivers {
 public:
  void pack(const Operator& a, Range rows, Range depth);

  Index rows() const { return rows_; }
  // The columns of a sliver, the two last included.
  Index length() const { return rounds_ * kRound + 2; }
  // This row's entry in the first column.
  double* at(Index row) const {
    return data_ + row / kSliverRows * kSliverRows * length() + row % kSliverRows;
  }
  // The kStripRows rows from `first`, the last one repeated if there are too few.
  Strip strip(Index first) const {
    Strip rows;
    for (Index w = 0; w < kStripRows; ++w) rows[w] = at(std::min(first + w, rows_ - 1));
    return rows;
  }
  // The factors of a tile that starts at this row.
  PairedFactors times(Index row, const Strip& b, Index b_step) const {
    const Index height = std::min(kPairedHeight - row % kPairedHeight, rows_ - row);
    return {at(row), ceil_div(height, kSliverRows), b, b_step, rounds_};
  }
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

// A sum of products A B', stored tile after tile in the order in which they are visited.
class PairedSum {
 public:
  // If `lower`, only the lower triangle is summed.
  PairedSum(Index rows, Index cols, bool lower);

  void add(const Slivers& a, const Slivers& b, Lookahead& ahead);
  void copy_to(View c) const;

 private:
  std::vector<std::pair<Index, Index>> corners_;
  Buffer buffer_;
  Map tiles_;
};

// Operator::times(), by the paired kernel where that pays.
void times_by_pairs(Runtime& runtime, const Operator& a, Operand b, View c, double* row_squares);

}  // namespace briskpca
