#include "models/rotation.h"

#include <Eigen/LU>
#include <cmath>
#include <complex>
#include <numeric>
#include <utility>

#include "core/failure.h"
#include "linalg/jacobi.h"
#include "linalg/orthonormalize.h"
#include "linalg/panel_product.h"
#include "linalg/product.h"
#include "models/descent.h"
#include "pca/pca.h"

namespace briskpca {
namespace {

// Every criterion has local optima, so the search starts from the given axes and from random ones.
constexpr int kRotationStarts = 10;
constexpr int kMostRotationSteps = 20000;

// Bounds on the gradient per variable, for rows of unit mean square. The first is enough to tell
// optima apart, and only the best is taken further.
constexpr double kRoughTolerance = 1e-6;
constexpr double kFineTolerance = 1e-13;
constexpr double kFinestOblique = 1e-10;

// Once the search creeps, turning past the best angle in each plane shortens it severalfold.
constexpr int kPlainSweeps = 8;
constexpr double kOvershoot = 1.5;

// Rows of loadings that stay in the first-level cache.
constexpr Index kRotatedRows = 96;

// Beyond this, axes have all but merged, and the pattern is mostly rounding error.
constexpr double kLargestMap = 1e6;

struct Optimum {
  Matrix transform;
  double loss = kInfinity;  // Infinite if the search did not converge.
};

// With z = x + i y for two columns, the criterion of a turn by t is the real part of w exp(-4 i t)
// plus a constant, for this w = sum(z^4) - gamma / p * sum(z^2)^2.
std::complex<double> plane_moment(const double* x, const double* y, Index p, double gamma) {
  const PlanePowers sums = simd().plane_powers(x, y, p);
  const std::complex<double> squares(sums.square_real, sums.square_imaginary);
  return std::complex<double>(sums.fourth_real, sums.fourth_imaginary) -
         gamma / static_cast<double>(p) * squares * squares;
}

// The sums of the rows of each variable.
Matrix sums_by_variable(const Matrix& rows, const std::vector<int>& variables) {
  if (variables.empty()) return rows;
  Matrix sums = Matrix::Zero(variables.back() + 1, rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) sums.row(variables[i]) += rows.row(i);
  return sums;
}

// The same, with the z^2 of a variable's rows added up first.
std::complex<double> grouped_plane_moment(const double* x, const double* y,
                                          const std::vector<int>& variables, double gamma) {
  std::vector<std::complex<double>> squares(variables.back() + 1);
  for (std::size_t i = 0; i < variables.size(); ++i)
    squares[variables[i]] += std::complex<double>(x[i] * x[i] - y[i] * y[i], 2 * x[i] * y[i]);
  const std::complex<double> total = std::reduce(squares.begin(), squares.end());
  return std::inner_product(squares.begin(), squares.end(), squares.begin(),
                            std::complex<double>()) -
         gamma / static_cast<double>(squares.size()) * total * total;
}

// Maximises sum(l^4) - gamma / p * sum(colSums(l^2)^2) by the best turn in each plane in turn.
Optimum orthomax(Runtime& runtime, const Matrix& a, Matrix t, double gamma, double tolerance,
                 const std::vector<int>& variables) {
  Buffer buffer;
  Map l = scratch_matrix(buffer, a.rows(), a.cols());
  multiply(runtime, a, t, l);
  const auto p = static_cast<double>(a.rows());
  for (int sweep = 0; sweep < kMostRotationSteps; ++sweep) {
    bool turned = false;
    for (Index j = 1; j < l.cols(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const std::complex<double> w =
            variables.empty()
                ? plane_moment(l.col(i).data(), l.col(j).data(), l.rows(), gamma)
                : grouped_plane_moment(l.col(i).data(), l.col(j).data(), variables, gamma);
        if (std::max(std::abs(w.imag()), -w.real()) <= tolerance * p) continue;
        const double angle = std::arg(w) / 4 * (sweep < kPlainSweeps ? 1 : kOvershoot);
        const double c = std::cos(angle);
        const double s = -std::sin(angle);
        simd().rotate(l.col(i).data(), l.col(j).data(), l.rows(), c, s);
        simd().rotate(t.col(i).data(), t.col(j).data(), t.rows(), c, s);
        turned = true;
      }
      runtime.checkpoint();
    }
    if (turned) continue;
    const Matrix squares = sums_by_variable(l.cwiseAbs2(), variables);
    const auto count = static_cast<double>(squares.rows());
    return {t, gamma / count * squares.colwise().sum().squaredNorm() - squares.squaredNorm()};
  }
  return {};
}

// The criterion of direct oblimin with delta 0 for axes of unit length, and its gradient along that
// constraint.
struct Quartimin {
  Quartimin(const Matrix& loadings, Matrix unit_axes)
      : a(&loadings), axes(std::move(unit_axes)), transform(axes.inverse().transpose()) {
    const Index k = axes.cols();
    Matrix sums = Matrix::Zero(k, k);
    for (const Range rows : Blocks(a->rows(), kRotatedRows, 24)) {
      Matrix l(rows.size, k);
      multiply_panels(operand(a->middleRows(rows.begin, rows.size)), operand(transform), l);
      Vector squares = Vector::Zero(rows.size);
      for (Index j = 0; j < k; ++j) simd().add_squares(l.col(j).data(), rows.size, squares.data());
      Matrix slopes(rows.size, k);
      for (Index j = 0; j < k; ++j)
        slopes.col(j) = l.col(j).array() * (squares.array() - l.col(j).array().square());
      multiply_panels(operand(slopes).transposed(), operand(l), sums, Update::kAdd);
    }
    loss = sums.trace() / 4;
    gradient = Matrix::Zero(k, k);
    multiply_panels(operand(transform), operand(sums), gradient, Update::kSubtract);
    const Vector along = axes.cwiseProduct(gradient).colwise().sum();
    gradient -= axes * along.asDiagonal();
  }

  Quartimin moved(const Matrix& step) const { return {*a, (axes + step).colwise().normalized()}; }

  const Matrix* a;
  Matrix axes;
  Matrix transform;
  Matrix gradient;
  double loss;
};

Optimum oblimin(Runtime& runtime, const Matrix& a, const Matrix& t, double tolerance) {
  Quartimin point(a, Matrix(t.inverse()).transpose());
  if (!descend(runtime, point, static_cast<double>(a.rows()), tolerance, kMostRotationSteps))
    return {};
  return {std::move(point.transform), point.loss};
}

Matrix best_of_starts(Runtime& runtime, const Matrix& a, Criterion criterion,
                      const std::vector<int>& variables) {
  const Index k = a.cols();
  double gamma = criterion == Criterion::kQuartimax ? 0 : 1;
  if (criterion == Criterion::kEquamax) gamma = static_cast<double>(k) / 2;
  const auto search = [&](const Matrix& t, double tolerance) {
    return criterion == Criterion::kOblimin
               ? oblimin(runtime, a, t, std::max(tolerance, kFinestOblique))
               : orthomax(runtime, a, t, gamma, tolerance, variables);
  };
  std::vector<Optimum> found(kRotationStarts);
  runtime.for_each(kRotationStarts, 1000 * volume(a.rows(), k, k), [&](Index s) {
    Matrix start = Matrix::Identity(k, k);
    if (s > 0) {
      Generator generator(s);
      fill_random(generator, start);
      orthonormalize(runtime, generator, start, 0);
    }
    found[s] = search(start, kRoughTolerance);
  });
  // Of optima that are equal to rounding, the first wins.
  Optimum best;
  for (const Optimum& other : found) {
    if (other.loss < best.loss - 1e-10 * static_cast<double>(a.rows())) best = other;
  }
  if (!std::isinf(best.loss)) best = search(best.transform, kFineTolerance);
  if (std::isinf(best.loss)) throw Failure("rotation_unsettled");
  return best.transform;
}

// The oblique map from varimax loadings to the powers of `basis`.
Matrix promax(Runtime& runtime, const Matrix& varimax, const Matrix& basis, double power) {
  return procrustes(runtime, varimax, basis.array() * basis.array().abs().pow(power - 1), true);
}

Matrix rotation_to_target(Runtime& runtime, Matrix loadings, const RotationMethod& method) {
  Matrix target = method.target;
  if (target.rows() != loadings.rows() || target.cols() != loadings.cols() ||
      method.units.size() != loadings.rows())
    throw Failure("damaged_fit");
  for (Index i = 0; i < target.rows(); ++i) {
    loadings.row(i) /= method.units(i);
    if (!std::isnan(target(i, 0))) continue;
    loadings.row(i).setZero();
    target.row(i).setZero();
  }
  return procrustes(runtime, loadings / loadings.cwiseAbs().maxCoeff(), target,
                    method.criterion == Criterion::kObliqueProcrustes);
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

Matrix procrustes(Runtime& runtime, const Matrix& loadings, const Matrix& target, bool oblique) {
  Matrix cross = product(runtime, loadings.transpose(), target);
  cross /= cross.cwiseAbs().maxCoeff();
  Matrix t;
  if (oblique) {
    const Matrix map = product(runtime, loadings.transpose(), loadings).inverse() * cross;
    t = map * Matrix(map.inverse()).rowwise().norm().asDiagonal();
  } else {
    // For cross = U S V', the best orthogonal map is U V'.
    Matrix v = Matrix::Identity(cross.cols(), cross.cols());
    orthogonalize_by_rotations(runtime, cross, v);
    t = cross * cross.colwise().norm().cwiseInverse().asDiagonal() * v.transpose();
  }
  if (!(t.norm() < kLargestMap)) throw Failure("rotation_unsettled");
  return t;
}

Matrix rotation_matrix(Runtime& runtime, const Matrix& loadings, const RotationMethod& method) {
  if (method.target.size() > 0) return rotation_to_target(runtime, loadings, method);
  Matrix a = loadings / loadings.cwiseAbs().maxCoeff();
  a *= std::sqrt(static_cast<double>(a.rows())) / a.norm();
  // A row that is zero to rounding has no direction to be normalised to.
  Vector lengths = a.rowwise().norm();
  const Vector shared = sums_by_variable(lengths.cwiseAbs2(), method.variables).cwiseSqrt();
  for (std::size_t i = 0; i < method.variables.size(); ++i)
    lengths(static_cast<Index>(i)) = shared(method.variables[i]);
  const Vector factors = (lengths.array() > 1e-13).select(lengths.cwiseInverse(), 0.0);
  const Matrix searched = method.normalize ? Matrix(factors.asDiagonal() * a) : a;

  Matrix t = best_of_starts(runtime, searched, method.criterion, method.variables);
  if (method.criterion == Criterion::kPromax)
    t *= promax(runtime, a * t, searched * t, method.power);
  if (method.criterion == Criterion::kPromaxStats) t *= promax(runtime, a * t, a * t, method.power);
  if (!(t.norm() < kLargestMap)) throw Failure("rotation_unsettled");
  return sorted_and_oriented(a, t);
}

}  // namespace briskpca
