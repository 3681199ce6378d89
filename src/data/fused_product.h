// The data's side of the fused product, which applies A'A to a Lanczos block in one sweep.
#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

class FusedProduct {
 public:
  // `scaled` is (D V)'. The sample must outlive this.
  FusedProduct(const Source& source, const Sample& sample, const Vector& center,
               const Matrix& scaled);

  // sum += (A V)' W^1/2 (X - 1 center') over as many of these rows as the fused loop can take,
  // which may be none. Returns the others.
  Range add(Runtime& runtime, Range rows, View sum) const;

 private:
  const Sample& sample_;
  // Padded with copies of the first column, which V leaves out. Empty if the fused loop does not
  // apply.
  std::vector<const double*> columns_;
  Vector centers_;
  Matrix v_;
};

}  // namespace briskpca
