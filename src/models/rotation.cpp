#include "models/rotation.h"

#include <Eigen/LU>
#include <cmath>
#include <utility>

#include "core/failure.h"
#include "linalg/orthonormalize.h"
#include "models/pca.h"

namespace briskpca {
namespace {

// Every criterion has local optima, so the search starts from the given axes and from random ones.
constexpr int kRotationStarts = 10;
constexpr int kMostRotationSteps = 20000;

// Bounds on the gradient per variable, for rows of unit mean square. A search that compares values
// of its criterion cannot go much below the root of the machine epsilon.
constexpr double kPlaneTolerance = 1e-13;
constexpr double kObliqueTolerance = 2e-8;

struct Optimum {
  Matrix transform;
  double loss = kInfinity;  // Infinite if the search did not converge.
};

// Maximises sum(l^4) - gamma / p * sum(colSums(l^2)^2) by the best turn in each plane in turn.
Optimum orthomax(Runtime& runtime, const Matrix& a, Matrix t, double gamma) {
  Matrix l = a * t;
  const auto p = static_cast<double>(a.rows());
  for (int sweep = 0; sweep < kMostRotationSteps; ++sweep) {
    bool turned = false;
    for (Index j = 1; j < l.cols(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const auto u = l.col(i).array().square() - l.col(j).array().square();
        const auto v = 2 * l.col(i).array() * l.col(j).array();
        const double u_sum = u.sum();
        const double v_sum = v.sum();
        const double sine = 2 * ((u * v).sum() - gamma * u_sum * v_sum / p);
        const double cosine =
            (u.square() - v.square()).sum() - gamma * (u_sum * u_sum - v_sum * v_sum) / p;
        if (std::max(std::abs(sine), -cosine) <= kPlaneTolerance * p) continue;
        const double angle = std::atan2(sine, cosine) / 4;
        for (Matrix* m : {&l, &t}) {
          kernels().rotate(m->col(i).data(), m->col(j).data(), m->rows(), std::cos(angle),
                           -std::sin(angle));
        }
        turned = true;
      }
      runtime.checkpoint();
    }
    if (turned) continue;
    const Matrix squares = l.cwiseAbs2();
    return {t, gamma / p * squares.colwise().sum().squaredNorm() - squares.squaredNorm()};
  }
  return {};
}

// The quartimin criterion for axes of unit length, and its gradient along that constraint.
struct Quartimin {
  Quartimin(const Matrix& a, Matrix unit_axes)
      : axes(std::move(unit_axes)), transform(axes.inverse().transpose()) {
    const Matrix l = a * transform;
    const Matrix squares = l.cwiseAbs2();
    const Matrix others = (-squares).colwise() + squares.rowwise().sum();
    loss = squares.cwiseProduct(others).sum() / 4;
    gradient = -transform * (l.cwiseProduct(others).transpose() * l);
    const Vector along = axes.cwiseProduct(gradient).colwise().sum();
    gradient -= axes * along.asDiagonal();
  }

  Matrix axes;
  Matrix transform;
  Matrix gradient;
  double loss;
};

// Direct oblimin with delta 0, by gradient projection with Barzilai-Borwein steps.
Optimum oblimin(Runtime& runtime, const Matrix& a, Matrix start) {
  const auto p = static_cast<double>(a.rows());
  Quartimin now(a, std::move(start));
  double length = 1 / p;
  for (int step = 0; step < kMostRotationSteps; ++step) {
    runtime.checkpoint();
    const double slope = now.gradient.norm();
    if (slope <= kObliqueTolerance * p) return {now.transform, now.loss};
    Quartimin next(a, (now.axes - length * now.gradient).colwise().normalized());
    if (!(next.loss <= now.loss - 1e-4 * length * slope * slope + 8 * kEpsilon * p)) {
      length /= 2;
      continue;
    }
    const Matrix change = next.gradient - now.gradient;
    const double curved = (next.axes - now.axes).cwiseProduct(change).sum() / change.squaredNorm();
    length = curved > 0 ? curved : 2 * length;
    now = std::move(next);
  }
  return {};
}

Matrix best_of_starts(Runtime& runtime, const Matrix& a, Criterion criterion) {
  const Index k = a.cols();
  std::vector<Optimum> found(kRotationStarts);
  runtime.for_each(kRotationStarts, 1000 * volume(a.rows(), k, k), [&](Index s) {
    Matrix start = Matrix::Identity(k, k);
    if (s > 0) {
      Generator generator(s);
      fill_random(generator, start);
      orthonormalize(runtime, generator, start, 0);
    }
    found[s] = criterion == Criterion::kOblimin
                   ? oblimin(runtime, a, start)
                   : orthomax(runtime, a, start, criterion == Criterion::kQuartimax ? 0 : 1);
  });
  // Of optima that are equal to rounding, the first wins.
  const Optimum* best = found.data();
  for (const Optimum& other : found) {
    if (other.loss < best->loss - 1e-10 * static_cast<double>(a.rows())) best = &other;
  }
  if (std::isinf(best->loss)) throw Failure("rotation_unsettled");
  return best->transform;
}

// The least-squares map from varimax loadings to the powers of `basis`, scaled so that the
// components have unit variance.
Matrix promax(const Matrix& varimax, const Matrix& basis, double power) {
  const Matrix target = basis.array() * basis.array().abs().pow(power - 1);
  const Matrix map = Matrix(varimax.transpose() * varimax).inverse() * varimax.transpose() * target;
  return map * Matrix(map.inverse()).rowwise().norm().asDiagonal();
}

Matrix sorted_and_oriented(const Matrix& loadings, const Matrix& t) {
  Matrix pattern = loadings * t;
  const Matrix structure = loadings * Matrix(t.inverse()).transpose();
  const std::vector<Index> order =
      descending_order(pattern.cwiseProduct(structure).colwise().sum().transpose());
  Matrix sorted(t.rows(), t.cols());
  for (Index j = 0; j < t.cols(); ++j)
    sorted.col(j) = t.col(order[j]) * orient(pattern.col(order[j]).data(), pattern.rows());
  return sorted;
}

}  // namespace

Matrix rotation_matrix(Runtime& runtime, const Matrix& loadings, const RotationMethod& method) {
  Matrix a = loadings / loadings.cwiseAbs().maxCoeff();
  a *= std::sqrt(static_cast<double>(a.rows())) / a.norm();
  // A row that is zero to rounding has no direction to be normalised to.
  const Vector lengths = a.rowwise().norm();
  const Vector factors = (lengths.array() > 1e-13).select(lengths.cwiseInverse(), 0.0);
  const Matrix searched = method.normalize ? Matrix(factors.asDiagonal() * a) : a;

  Matrix t = best_of_starts(runtime, searched, method.criterion);
  if (method.criterion == Criterion::kPromax) t *= promax(a * t, searched * t, method.power);
  if (method.criterion == Criterion::kPromaxStats) t *= promax(a * t, a * t, method.power);
  // Axes that have all but merged give a pattern that is mostly rounding error.
  if (!(t.norm() < 1e6)) throw Failure("rotation_unsettled");
  return sorted_and_oriented(a, t);
}

}  // namespace briskpca
