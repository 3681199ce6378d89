#pragma once

#include <cmath>
#include <utility>

#include "linalg/matrix.h"

namespace briskpca {

// Speeds up an iteration x <- F(x) that creeps toward its fixed point. When two successive steps
// point the same way and shrink by a ratio r, the rest of them add up to step * r / (1 - r).
class Extrapolation {
 public:
  // Steps are compared after multiplying each entry by its weight.
  explicit Extrapolation(Vector weights) : weights_(std::move(weights)) {}

  // Given after = F(before), returns whether the root mean square step is within the tolerance.
  // If not, it may move `after` further on.
  bool advance(const Vector& before, Vector& after, double tolerance) {
    Vector step = (after - before).cwiseProduct(weights_);
    const double length = step.norm();
    if (length <= tolerance * std::sqrt(static_cast<double>(step.size()))) return true;
    const double ratio = length / last_length_;
    if (ratio < 1 && step.dot(last_step_) > kAligned * length * last_length_) {
      after += (after - before) * std::min(ratio / (1 - ratio), kLongestJump);
      last_length_ = 0;
    } else {
      last_step_ = std::move(step);
      last_length_ = length;
    }
    return false;
  }

 private:
  static constexpr double kAligned = 0.99;
  static constexpr double kLongestJump = 50;

  Vector weights_;
  Vector last_step_;
  double last_length_ = 0;
};

}  // namespace briskpca
