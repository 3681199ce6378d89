#pragma once

#include <cstdint>
#include <vector>

#include "linalg/matrix.h"

namespace briskpca {

// The rows of a source that take part in a fit, and their weights.
class Sample {
 public:
  // Every row, unweighted.
  explicit Sample(Index source_rows) : size_(source_rows) {}

  // The rows with a positive weight that are not marked in `dropped`. Either may be absent.
  Sample(Index source_rows, const double* weights, const std::vector<std::uint8_t>& dropped);

  Index size() const { return size_; }
  bool has_every_row() const { return rows_.empty() && size_ > 0; }
  bool weighted() const { return !roots_.empty(); }

  // The source row of each member; null when the sample has every row.
  const int* rows() const { return rows_.empty() ? nullptr : rows_.data(); }
  Index row(Index i) const { return rows_.empty() ? i : rows_[i]; }

  // Square roots of the weights of the members from `first` on, the largest weight counting as 1.
  // Null when unweighted.
  const double* roots(Index first = 0) const { return weighted() ? &roots_[first] : nullptr; }
  double weight(Range members) const;
  // Kish's effective size, as a share of the size.
  double efficiency() const;
  double largest_weight() const { return largest_weight_; }

  // Of n values that belong to ascending source rows, writes those of `members` to their places.
  void overlay(Range members, const int* source_rows, const double* values, Index n,
               double* out) const;

 private:
  Index size_;
  std::vector<int> rows_;
  std::vector<double> roots_;
  double largest_weight_ = 1;
};

}  // namespace briskpca
