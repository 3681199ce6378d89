#include "models/sparse.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "linalg/jacobi.h"
#include "linalg/product.h"
#include "models/elastic_net.h"
#include "pca/pca.h"

namespace briskpca {
namespace {

// Iteration stops when no entry of the orthonormal matrix moves by more than this.
constexpr double kSparseTolerance = 1e-9;

// Holding counts makes the penalties move, so the search need not descend and can circle. After
// this many iterations the variables and penalties are fixed, and from then on every step descends.
constexpr int kFreeIterations = 1000;

// Variables that tie for the last place enter together, with coefficients no larger than this.
constexpr double kTiedCoefficient = 1e-9;

// Nesterov's acceleration of x <- F(x). Under a light penalty the components turn slowly and
// steadily, and this takes about the square root of the number of plain steps.
class Momentum {
 public:
  // The next point to try, given after = F(before).
  Matrix advance(const Matrix& before, const Matrix& after) {
    if (last_.size() == 0) last_ = before;
    const Matrix velocity = after - std::exchange(last_, after);
    // A step against the motion shows that it has overshot.
    run_ = (after - before).cwiseProduct(velocity).sum() < 0 ? 0 : run_ + 1;
    return after + velocity * (std::max(run_ - 1, 0.0) / (run_ + 2));
  }

 private:
  Matrix last_;
  double run_ = 0;
};

// M B for a B that is mostly zero.
Matrix times_sparse(const Matrix& m, const Matrix& b) {
  Matrix result = Matrix::Zero(m.rows(), b.cols());
  for (Index j = 0; j < b.cols(); ++j) {
    for (Index i = 0; i < b.rows(); ++i) {
      if (b(i, j) != 0) result.col(j) += b(i, j) * m.col(i);
    }
  }
  return result;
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

// The orthonormal matrix A of the method lies in the span of the eigenvectors V, and is kept as
// V' A. Then an iteration makes just one dense product with V.
SparseComponents sparse_pca(Runtime& runtime, const Eigenpairs& pairs,
                            const SparseRequest& request) {
  const Index p = pairs.vectors.rows();
  const Index k = request.amounts.size();
  const Matrix f = pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();
  const Matrix by_variable = pairs.values.asDiagonal() * pairs.vectors.transpose();
  // With no lasso penalty, b = (S + ridge I)^-1 S a.
  const Vector damping = pairs.values.array() / (pairs.values.array() + request.ridge);

  std::vector<ElasticNet> nets(k, ElasticNet(runtime, f, request.ridge, request.most_nonzero));
  const auto regress = [&](const Matrix& a, bool fixed) {
    const Matrix c = product(runtime, pairs.vectors, Matrix(pairs.values.asDiagonal() * a));
    Matrix b(p, k);
    runtime.for_each(k, volume(p, k, 500), [&](Index j) {
      const double amount = request.amounts(j);
      if (request.by_count ? amount >= static_cast<double>(p) : amount == 0) {
        b.col(j) = product(runtime, pairs.vectors, Vector(damping.cwiseProduct(a.col(j))));
      } else if (fixed) {
        b.col(j) = nets[j].solve_on_support(c.col(j));
      } else if (request.by_count) {
        b.col(j) = nets[j].solve_for_count(c.col(j), static_cast<Index>(amount));
      } else {
        b.col(j) = nets[j].solve_for_threshold(c.col(j), amount / 2);
      }
    });
    b = (b.array().abs() > kTiedCoefficient).select(b, 0.0);
    return b;
  };

  runtime.begin_stage("Finding sparse loadings");
  Matrix a = Matrix::Identity(pairs.values.size(), k);
  Momentum momentum;
  for (int iteration = 1; iteration <= request.most_iterations; ++iteration) {
    const bool fixed = request.by_count && iteration > kFreeIterations;
    Matrix b = regress(a, fixed);
    refuse_columns("empty_component", k, [&](Index j) { return b.col(j).isZero(0); });
    const Matrix next = polar_factor(runtime, times_sparse(by_variable, b));
    if ((next - a).cwiseAbs().maxCoeff() <= kSparseTolerance)
      return describe_loadings(runtime, f, std::move(b), iteration);
    // Momentum is safe only while the criterion stays the same.
    a = fixed || !request.by_count ? momentum.advance(a, next) : next;
  }
  throw Failure("sparse_unsettled");
}

}  // namespace briskpca
