// A long sum is cut into slices that are summed apart and then added in order. The cut depends on
// the shape of the job alone, so every thread count gives the same bits.
#pragma once

#include <cmath>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Cuts `length` into slices of at least `least`, each of which needs `partial_size` doubles.
inline Blocks cut_slices(Index length, Index least, Index partial_size, Index most = 32) {
  constexpr Index kBudget = 2 * Index{1024} * 1024;  // 16 MB for the sums after the first
  const Index fitting =
      std::min({length / least, 1 + kBudget / std::max<Index>(partial_size, 1), most});
  // A power of two divides evenly among the usual numbers of cores.
  Index count = 1;
  while (2 * count <= fitting) count *= 2;
  return {length, std::max<Index>(ceil_div(length, count), 1), 8};
}

// One of `count` runs of columns that hold equal areas of a lower triangle.
inline Range triangle_slice(Index order, Index count, Index slice) {
  const auto edge = [&](Index s) {
    const double share = static_cast<double>(s) / static_cast<double>(count);
    return order - static_cast<Index>(static_cast<double>(order) * std::sqrt(1 - share));
  };
  return {edge(slice), edge(slice + 1) - edge(slice)};
}

// One uninitialised matrix per slice, the first of which is the total itself.
class PartialSums {
 public:
  PartialSums(View total, Index slices)
      : total_(total),
        others_(scratch_matrix(buffer_, total.rows(),
                               total.cols() * (std::max<Index>(slices, 1) - 1))) {}

  View operator[](Index slice) {
    if (slice == 0) return total_;
    return others_.middleCols((slice - 1) * total_.cols(), total_.cols());
  }

  void add_up(Runtime& runtime) {
    if (others_.size() == 0) return;
    const Blocks groups(total_.cols(), 32);
    runtime.for_each(groups.count(), 8.0 * static_cast<double>(others_.size()), [&](Index g) {
      const Range cols = groups[g];
      for (Index first = cols.begin; first < others_.cols(); first += total_.cols()) {
        total_.middleCols(cols.begin, cols.size) += others_.middleCols(first, cols.size);
      }
    });
  }

 private:
  View total_;
  Buffer buffer_;
  Map others_;
};

}  // namespace briskpca
