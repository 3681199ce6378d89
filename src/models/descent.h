// Limited-memory BFGS on a curved set of matrices; Nocedal and Wright (2006), algorithm 7.4.
#pragma once

#include <deque>
#include <utility>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Estimates the inverse Hessian from the latest steps, and the changes of gradient they brought.
class InverseHessian {
 public:
  explicit InverseHessian(double scale) : scale_(scale) {}

  void learn(Matrix step, Matrix change) {
    const double curvature = inner(step, change);
    if (!(curvature > 0)) {
      // The loss is concave here, so a longer step along the gradient is safe.
      history_.clear();
      scale_ *= 2;
      return;
    }
    scale_ = curvature / inner(change, change);
    if (history_.size() == kMemory) history_.pop_back();
    history_.push_front({std::move(step), std::move(change), curvature, 0});
  }

  Matrix times(Matrix x) {
    for (Pair& pair : history_) {
      pair.share = inner(pair.step, x) / pair.curvature;
      x -= pair.share * pair.change;
    }
    x *= scale_;
    for (auto pair = history_.rbegin(); pair != history_.rend(); ++pair)
      x += (pair->share - inner(pair->change, x) / pair->curvature) * pair->step;
    return x;
  }

  static double inner(const Matrix& a, const Matrix& b) {
    return simd().dot(a.data(), b.data(), a.size());
  }

 private:
  static constexpr std::size_t kMemory = 8;

  struct Pair {
    Matrix step;
    Matrix change;
    double curvature;
    double share;
  };

  double scale_;
  std::deque<Pair> history_;  // The latest first.
};

// Moves a point downhill until its gradient is within `tolerance`, and returns whether it got
// there. A point has a `loss`, a `gradient`, and moved(step). The loss is of the order of `size`.
template <class Point>
bool descend(Runtime& runtime, Point& now, double size, double tolerance, int most_steps) {
  InverseHessian inverse(1 / size);
  Matrix step = -inverse.times(now.gradient);
  for (int count = 0; count < most_steps; ++count) {
    runtime.checkpoint();
    if (now.gradient.norm() <= tolerance * size) return true;
    Point next = now.moved(step);
    // Close to the optimum, the gain is lost in the rounding of the loss.
    const double rounding = 64 * kEpsilon * (size + std::abs(now.loss));
    if (next.loss <= now.loss + 1e-4 * InverseHessian::inner(step, now.gradient) + rounding) {
      inverse.learn(std::move(step), next.gradient - now.gradient);
      now = std::move(next);
      step = -inverse.times(now.gradient);
    } else {
      step /= 2;
    }
  }
  return false;
}

}  // namespace briskpca
