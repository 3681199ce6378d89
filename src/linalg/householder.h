// Reflections H = I - tau v v' with v = (1, tail); Golub and Van Loan, section 5.1.
#pragma once

#include <cmath>

#include "linalg/matrix.h"

namespace briskpca {

// Finds the H that maps (head, tail) onto the first axis. `head` becomes the image, `tail` becomes
// that of v, and tau is returned. Entries must be scaled so that their squares do not overflow.
inline double make_reflection(double& head, double* tail, Index size) {
  const double squares = simd().dot(tail, tail, size);
  if (squares < 1e-280) {
    std::fill_n(tail, size, 0.0);
    return 0;
  }
  const double image = -std::copysign(std::sqrt(head * head + squares), head);
  simd().standardize(tail, size, 0, 1 / (head - image), nullptr, tail);
  const double tau = (image - head) / image;
  head = image;
  return tau;
}

// The upper triangle T with H_1 ... H_b = I - V T V', from the taus and the entries of V'V above
// the diagonal.
inline Matrix combine_reflections(const Matrix& overlaps, const double* taus) {
  const Index b = overlaps.cols();
  Matrix t = Matrix::Zero(b, b);
  for (Index j = 0; j < b; ++j) {
    for (Index i = 0; i < j; ++i)
      t.col(j).head(i + 1) -= taus[j] * overlaps(i, j) * t.col(i).head(i + 1);
    t(j, j) = taus[j];
  }
  return t;
}

}  // namespace briskpca
