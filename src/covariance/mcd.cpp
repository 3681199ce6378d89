#include "covariance/mcd.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <optional>
#include <utility>

#include "covariance/univariate.h"
#include "data/rows.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {
namespace {

// Random starts take two steps on a sample of the rows, and the best of them go on to the end.
constexpr Index kMcdStarts = 250;
constexpr Index kMcdFinalists = 10;
constexpr Index kMcdSampleRows = 600;
constexpr int kUntilSettled = 1000;

// A subset whose SD in some direction is below this, in the units of T, lies in a hyperplane.
constexpr double kFlatSd = 1e-7;

constexpr double kReweightingLevel = 0.975;

struct Ellipsoid {
  Scatter scatter;
  Matrix whitener;                // (t - center)' whitener has unit covariance.
  double log_volume = kInfinity;  // Infinite until it describes a subset of the right size.
};

std::optional<Ellipsoid> ellipsoid_of(Runtime& runtime, const Matrix& t, const Vector& marks) {
  const double count = marks.sum();
  Vector center = product(runtime, t.transpose(), marks) / count;
  Matrix deviations = large_matrix(t.rows(), t.cols());
  deviations = marks.asDiagonal() * (t.rowwise() - center.transpose());
  Matrix covariance = product(runtime, deviations.transpose(), deviations) / (count - 1);
  const Eigen::LLT<Matrix> cholesky(covariance);
  const Eigen::ArrayXd sds = cholesky.matrixLLT().diagonal();
  if (cholesky.info() != Eigen::Success || !(sds > kFlatSd).all()) return std::nullopt;
  return Ellipsoid{{std::move(center), std::move(covariance)},
                   cholesky.matrixU().solve(Matrix::Identity(t.cols(), t.cols())),
                   sds.log().sum()};
}

Vector mahalanobis_squares(Runtime& runtime, const Matrix& t, const Ellipsoid& shape) {
  Matrix deviations = large_matrix(t.rows(), t.cols());
  deviations = t.rowwise() - shape.scatter.center.transpose();
  const Matrix white = product(runtime, deviations, shape.whitener);
  Vector squares = Vector::Zero(t.rows());
  for (Index j = 0; j < t.cols(); ++j) {
    simd().add_squares(white.col(j).data(), t.rows(), squares.data());
  }
  return squares;
}

// Refitting to the `cover` closest rows never raises the determinant.
Ellipsoid concentrate(Runtime& runtime, const Matrix& t, Index cover, Ellipsoid shape, int steps) {
  shape.log_volume = kInfinity;
  for (int step = 0; step < steps; ++step) {
    std::optional<Ellipsoid> next =
        ellipsoid_of(runtime, t, mark_smallest(mahalanobis_squares(runtime, t, shape), cover));
    if (!next || next->log_volume >= shape.log_volume) break;
    shape = std::move(*next);
    runtime.checkpoint();
  }
  return shape;
}

// Concentrates each shape, and keeps the `count` smallest.
void select_tightest(Runtime& runtime, const Matrix& t, Index cover, int steps, Index count,
                     std::vector<Ellipsoid>& shapes) {
  const auto size = static_cast<Index>(shapes.size());
  runtime.for_each(size, volume(size, t.size(), 1000), [&](Index s) {
    shapes[s] = concentrate(runtime, t, cover, std::move(shapes[s]), steps);
  });
  std::stable_sort(shapes.begin(), shapes.end(),
                   [](const auto& a, const auto& b) { return a.log_volume < b.log_volume; });
  shapes.resize(std::min(size, count));
}

// The best shape that starts of k + 1 random rows lead to; none if all of those are flat.
std::vector<Ellipsoid> random_candidates(Runtime& runtime, const Matrix& t, Index cover) {
  const Matrix sample =
      draw_rows(runtime, MatrixOperator(operand(t)), kMcdSampleRows + 10 * t.cols());
  const Index sample_cover = ceil_div(cover * sample.rows(), t.rows());
  Generator generator;
  std::vector<Ellipsoid> shapes;
  Matrix simplex(t.cols() + 1, t.cols());
  for (Index start = 0; start < kMcdStarts; ++start) {
    Index row = 0;
    for (const Index i : draw_positions(generator, sample.rows(), simplex.rows()))
      simplex.row(row++) = sample.row(i);
    if (auto shape = ellipsoid_of(runtime, simplex, Vector::Ones(simplex.rows())))
      shapes.push_back(std::move(*shape));
  }
  select_tightest(runtime, sample, sample_cover, 3, kMcdFinalists, shapes);
  select_tightest(runtime, sample, sample_cover, kUntilSettled, 1, shapes);
  return shapes;
}

}  // namespace

Vector mark_smallest(const Vector& values, Index count) {
  const double limit = order_statistic(values, count - 1);
  Vector marks = (values.array() < limit).cast<double>();
  auto left = count - static_cast<Index>(marks.sum());
  for (Index i = 0; i < values.size() && left > 0; ++i) {
    if (values(i) != limit) continue;
    marks(i) = 1;
    --left;
  }
  return marks;
}

Scatter reweighted_mcd(Runtime& runtime, const Matrix& t, Index cover, ChiSquared chi_squared) {
  const Matrix identity = Matrix::Identity(t.cols(), t.cols());
  std::vector<Ellipsoid> shapes = random_candidates(runtime, t, cover);
  shapes.insert(shapes.begin(), Ellipsoid{{Vector::Zero(t.cols()), identity}, identity});
  select_tightest(runtime, t, cover, kUntilSettled, 1, shapes);

  // The closest rows understate the scatter of normal data, by a factor that their reach reveals.
  const auto df = static_cast<double>(t.cols());
  const Vector squares = mahalanobis_squares(runtime, t, shapes[0]);
  const double share = static_cast<double>(cover) / static_cast<double>(t.rows() + 1);
  const double factor = order_statistic(squares, cover - 1) / chi_squared.quantile(share, df);
  const double limit = chi_squared.quantile(std::max(kReweightingLevel, share), df);
  std::optional<Ellipsoid> kept =
      ellipsoid_of(runtime, t, (squares.array() <= factor * limit).cast<double>());
  if (!kept) return shapes[0].scatter;
  kept->scatter.covariance *=
      chi_squared.probability(limit, df) / chi_squared.probability(limit, df + 2);
  return kept->scatter;
}

}  // namespace briskpca
