// Hestenes' method; Demmel and Veselic (1992) show its accuracy.
#include "linalg/jacobi.h"

#include <atomic>
#include <cmath>

#include "core/failure.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

constexpr int kMostSweeps = 60;
constexpr Index kGroupColumns = 16;

class Sweeper {
 public:
  Sweeper(View b, View v)
      : b_(b),
        v_(v),
        squares_(b.cols()),
        tolerance_(4 * std::sqrt(static_cast<double>(b.rows())) * kEpsilon) {}

  void measure() {
    for (Index j = 0; j < b_.cols(); ++j) squares_(j) = overlap(j, j);
    negligible_ = squares_.maxCoeff() * std::pow(kEpsilon, 3);
  }

  // Returns whether any pair needed a rotation.
  bool sweep(Range left, Range right) {
    bool rotated = false;
    for (Index i = left.begin; i < left.end(); ++i) {
      for (Index j = std::max(right.begin, i + 1); j < right.end(); ++j) rotated |= rotate(i, j);
    }
    return rotated;
  }

 private:
  double overlap(Index i, Index j) const {
    return simd().dot(b_.col(i).data(), b_.col(j).data(), b_.rows());
  }

  bool rotate(Index i, Index j) {
    if (std::min(squares_(i), squares_(j)) <= negligible_) return false;
    const double cross = overlap(i, j);
    if (std::abs(cross) <= tolerance_ * std::sqrt(squares_(i) * squares_(j))) return false;
    const double cotangent = (squares_(j) - squares_(i)) / (2 * cross);
    const double t =
        std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::hypot(1.0, cotangent));
    const double c = 1 / std::sqrt(1 + t * t);
    simd().rotate(b_.col(i).data(), b_.col(j).data(), b_.rows(), c, c * t);
    simd().rotate(v_.col(i).data(), v_.col(j).data(), v_.rows(), c, c * t);
    update_square(i, -t * cross);
    update_square(j, t * cross);
    return true;
  }

  void update_square(Index j, double change) {
    squares_(j) = change < -squares_(j) / 4 ? overlap(j, j) : squares_(j) + change;
  }

  View b_;
  View v_;
  Vector squares_;
  double tolerance_;
  double negligible_ = 0;
};

}  // namespace

void orthogonalize_by_rotations(Runtime& runtime, View b, View v) {
  Sweeper sweeper(b, v);
  const Blocks groups(b.cols(), kGroupColumns);
  const Index count = groups.count();
  const double round_work = volume(b.rows(), b.cols(), 8 * kGroupColumns);
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    sweeper.measure();
    std::atomic<bool> rotated{false};
    // In round r, group g meets group r - g. No group is in two pairs of one round.
    for (Index round = 0; round < count; ++round) {
      runtime.for_each(count, round_work, [&](Index g) {
        const Index partner = (round - g + count) % count;
        if (g <= partner && sweeper.sweep(groups[g], groups[partner])) rotated = true;
      });
    }
    if (!rotated) return;
  }
  throw Failure("no_convergence");
}

Matrix polar_factor(Runtime& runtime, Matrix m) {
  Matrix v = Matrix::Identity(m.cols(), m.cols());
  orthogonalize_by_rotations(runtime, m, v);
  for (Index j = 0; j < m.cols(); ++j) m.col(j).normalize();
  return product(runtime, m, v.transpose());
}

}  // namespace briskpca
