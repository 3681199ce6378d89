#pragma once

#include <deque>
#include <utility>

#include "linalg/small_cholesky.h"

namespace briskpca {

// Anderson's acceleration of an iteration x <- F(x); see Walker and Ni (2011). It combines the last
// few values of F in the proportions that best cancel their steps F(x) - x.
class Extrapolation {
 public:
  // Given after = F(before), returns what to add to it.
  Matrix operator()(const Matrix& before, const Matrix& after) {
    Matrix step = after - before;
    if (last_step_.size() > 0) history_.push_back({step - last_step_, after - last_value_});
    if (history_.size() > kDepth) history_.pop_front();
    last_step_ = std::move(step);
    last_value_ = after;

    const auto depth = static_cast<Index>(history_.size());
    SmallCholesky normal_equations(depth);
    Vector shares(depth);
    for (Index j = 0; j < depth; ++j) {
      shares(j) = inner(history_[j].step, last_step_);
      for (Index i = 0; i <= j; ++i)
        normal_equations.matrix()(i, j) = inner(history_[i].step, history_[j].step);
      normal_equations.matrix()(j, j) *= 1 + kRidge;
    }
    Matrix jump = Matrix::Zero(after.rows(), after.cols());
    if (!normal_equations.factor(depth)) return jump;
    normal_equations.solve(shares.data());
    for (Index j = 0; j < depth; ++j) jump -= shares(j) * history_[j].value;
    return jump;
  }

 private:
  static constexpr std::size_t kDepth = 6;
  // Successive steps become parallel, which would leave the equations singular.
  static constexpr double kRidge = 1e-10;

  struct Change {
    Matrix step;
    Matrix value;
  };

  static double inner(const Matrix& a, const Matrix& b) {
    return simd().dot(a.data(), b.data(), a.size());
  }

  std::deque<Change> history_;
  Matrix last_step_;
  Matrix last_value_;
};

}  // namespace briskpca
