#include "models/sparse.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "linalg/jacobi.h"
#include "linalg/product.h"
#include "models/elastic_net.h"
#include "models/extrapolation.h"
#include "models/pca.h"

namespace briskpca {
namespace {

// Iteration stops when the unit loadings move by this much, as a root mean square over components.
constexpr double kSparseTolerance = 1e-9;

// Variables that tie for the last place enter together, with coefficients no larger than this.
constexpr double kTiedCoefficient = 1e-9;

// The orthonormal matrix closest to M: U V' for M = U D V'.
Matrix polar_factor(Runtime& runtime, Matrix m) {
  Matrix v = Matrix::Identity(m.cols(), m.cols());
  orthogonalize_by_rotations(runtime, m, v);
  for (Index j = 0; j < m.cols(); ++j) m.col(j).normalize();
  return product(runtime, m, v.transpose());
}

// The pivots of Gaussian elimination.
Vector unexplained_variances(Matrix covariance) {
  const Index k = covariance.cols();
  const Vector own = covariance.diagonal();
  for (Index j = 0; j < k; ++j) {
    if (covariance(j, j) <= 64 * kEpsilon * own(j)) throw Failure("repeated_component", {j});
    for (Index i = j + 1; i < k; ++i) {
      covariance.col(i) -= covariance.col(j) * (covariance(j, i) / covariance(j, j));
    }
  }
  return covariance.diagonal();
}

SparseComponents describe_loadings(Runtime& runtime, const Matrix& f, Matrix b, int iterations) {
  for (Index j = 0; j < b.cols(); ++j) {
    b.col(j).normalize();
    orient(b.col(j).data(), b.rows());
  }
  // Adding zero clears the sign that a flip leaves on zeros.
  b.array() += 0.0;
  const Matrix image = product(runtime, f.transpose(), b);
  const Matrix covariance = product(runtime, image.transpose(), image);
  return {std::move(b), covariance, unexplained_variances(covariance), iterations};
}

}  // namespace

SparseComponents sparse_pca(Runtime& runtime, const Eigenpairs& pairs,
                            const SparseRequest& request) {
  const Index p = pairs.vectors.rows();
  const Index k = request.amounts.size();
  const Matrix f = pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();
  const auto times_covariance = [&](const Matrix& m) {
    return product(runtime, f, product(runtime, f.transpose(), m));
  };
  // With no lasso penalty, b = (S + ridge I)^-1 S a.
  const Vector damping = pairs.values.array() / (pairs.values.array() + request.ridge);
  const auto ridge_solution = [&](const Vector& a) -> Vector {
    const Vector damped = damping.cwiseProduct(product(runtime, pairs.vectors.transpose(), a));
    return product(runtime, pairs.vectors, damped);
  };

  std::vector<ElasticNet> nets(k, ElasticNet(runtime, f, request.ridge));
  const auto regress = [&](const Matrix& a) {
    const Matrix c = times_covariance(a);
    Matrix b(p, k);
    runtime.for_each(k, volume(p, k, 500), [&](Index j) {
      const double amount = request.amounts(j);
      if (request.by_count ? amount >= static_cast<double>(p) : amount == 0) {
        b.col(j) = ridge_solution(a.col(j));
      } else if (request.by_count) {
        b.col(j) = nets[j].solve_for_count(c.col(j), static_cast<Index>(amount));
      } else {
        b.col(j) = nets[j].solve_for_threshold(c.col(j), amount / 2);
      }
    });
    b = (b.array().abs() > kTiedCoefficient).select(b, 0.0);
    refuse_columns("empty_component", k, [&](Index j) { return b.col(j).isZero(0); });
    return b;
  };

  runtime.begin_stage("Finding sparse loadings");
  Matrix a = pairs.vectors.leftCols(k);
  Extrapolation extrapolation(Vector::Constant(p * k, std::sqrt(static_cast<double>(p))));
  for (int iteration = 1; iteration <= request.most_iterations; ++iteration) {
    Matrix b = regress(a);
    const Matrix next = polar_factor(runtime, times_covariance(b));
    Vector after = Eigen::Map<const Vector>(next.data(), p * k);
    if (extrapolation.advance(Eigen::Map<const Vector>(a.data(), p * k), after, kSparseTolerance))
      return describe_loadings(runtime, f, std::move(b), iteration);
    a = Eigen::Map<const Matrix>(after.data(), p, k);
  }
  throw Failure("sparse_unsettled");
}

}  // namespace briskpca
