#pragma once

#include <cstdint>
#include <vector>

#include "data/source.h"

namespace briskpca {

// A matrix whose values have one random sign for each cluster and column. The signs take a bit
// each, and the values are read in order.
class RandomSigns final : public Source {
 public:
  // `clusters` numbers each row's cluster from 0, and is empty if each row stands alone. It and
  // the values must outlive the source.
  // Columns with the same entry of `variables`, unless that is empty, share their signs.
  RandomSigns(const Matrix& values, const std::vector<int>& clusters,
              const std::vector<int>& variables, Generator& generator);

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;

 private:
  const Matrix& values_;
  const std::vector<int>& clusters_;
  const std::vector<int>& variables_;
  Index stride_;  // The bytes of one column's signs.
  std::vector<std::uint8_t> bits_;
};

}  // namespace briskpca
