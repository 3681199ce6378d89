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
  explicit Extrapolation(Vector weights)
      : weights_(std::move(weights)), last_step_(Vector::Zero(weights_.size())) {}

  // Given after = F(before), returns whether the root mean square step is within the tolerance.
  // If not, it may move `after` further on.
  bool advance(const Vector& before, Vector& after, double tolerance) {
    // One sweep, as there may be millions of entries.
    double squares = 0;
    double alignment = 0;
    for (Index i = 0; i < after.size(); ++i) {
      const double step = (after(i) - before(i)) * weights_(i);
      squares += step * step;
      alignment += step * std::exchange(last_step_(i), step);
    }
    const double length = std::sqrt(squares);
    if (length <= tolerance * std::sqrt(static_cast<double>(after.size()))) return true;
    const double ratio = length / last_length_;
    const bool creeping = ratio < 1 && alignment > kAligned * length * last_length_;
    if (creeping) after += (after - before) * std::min(ratio / (1 - ratio), kLongestJump);
    last_length_ = creeping ? 0 : length;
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
