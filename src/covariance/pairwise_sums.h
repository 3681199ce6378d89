// The sums over the rows that two columns share.
//
// With Z the standardised data, zero where values are missing, the cross products are Z'WZ. Every
// other sum is that of a term of column i over the rows that have column j. It is taken from a list
// of rows: those that have j or, if they are fewer, those that lack it, whose sum comes off the
// total.
#pragma once

#include <cstdint>
#include <vector>

#include "data/preparation.h"

namespace briskpca {

// For a value z of weight w: w z, w, w z^2 and 1. A missing value adds nothing.
enum class PairTerm : std::uint8_t { kValue, kWeight, kSquare, kRow };

class PairSums {
 public:
  // Sums the first `terms` kinds. `lists_missing` says by column which list is used.
  PairSums(Runtime& runtime, const Source& source, const Prepared& prepared, Index terms,
           std::vector<std::uint8_t> lists_missing);

  // For i >= j.
  double cross(Index i, Index j) const { return cross_(i, j); }
  double total(PairTerm term, Index i) const { return totals_(static_cast<Index>(term), i); }
  // Of column i, over the rows that also have column j.
  double over_pair(PairTerm term, Index i, Index j) const {
    const double listed =
        listed_((j * terms_ + static_cast<Index>(term)) * kSparseBlock + i % kSparseBlock,
                i / kSparseBlock);
    return lists_missing_[j] != 0 ? total(term, i) - listed : listed;
  }

 private:
  Index terms_;
  std::vector<std::uint8_t> lists_missing_;
  Matrix cross_;
  Matrix totals_;
  Matrix listed_;  // One column per group of kSparseBlock columns i.
};

}  // namespace briskpca
