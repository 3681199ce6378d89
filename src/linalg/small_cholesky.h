// The Cholesky factor of a matrix so small that plain loops beat any library call.
#pragma once

#include <cmath>

#include "linalg/matrix.h"

namespace briskpca {

inline double short_dot(const double* x, const double* y, Index size) {
  double sum = 0;
  for (Index i = 0; i < size; ++i) sum += x[i] * y[i];
  return sum;
}

class SmallCholesky {
 public:
  explicit SmallCholesky(Index capacity) : upper_(capacity, capacity) {}

  // The matrix goes in the upper triangle of the top left corner of this.
  Matrix& matrix() { return upper_; }

  // Finds L with L L' = that corner, and returns whether there is one.
  bool factor(Index size) {
    size_ = size;
    for (Index j = 0; j < size; ++j) {
      double* column = upper_.col(j).data();
      substitute(column, j);
      const double pivot = column[j] - short_dot(column, column, j);
      if (!(pivot > 0)) return false;
      column[j] = 1 / std::sqrt(pivot);
    }
    return true;
  }

  // Of L L'.
  double log_determinant() const {
    double sum = 0;
    for (Index j = 0; j < size_; ++j) sum -= 2 * std::log(upper_(j, j));
    return sum;
  }

  // x = L^-1 x
  void substitute(double* x) const { substitute(x, size_); }

  // x = (L L')^-1 x
  void solve(double* x) const {
    substitute(x);
    for (Index j = size_ - 1; j >= 0; --j) {
      const double* column = upper_.col(j).data();
      const double solved = x[j] *= column[j];
      for (Index i = 0; i < j; ++i) x[i] -= column[i] * solved;
    }
  }

 private:
  void substitute(double* x, Index size) const {
    for (Index j = 0; j < size; ++j) {
      const double* column = upper_.col(j).data();
      x[j] = (x[j] - short_dot(column, x, j)) * column[j];
    }
  }

  Matrix upper_;  // L', with reciprocals on the diagonal.
  Index size_ = 0;
};

}  // namespace briskpca
