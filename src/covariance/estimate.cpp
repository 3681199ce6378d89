#include "covariance/estimate.h"

#include <utility>

#include "linalg/eigenvalues.h"
#include "linalg/orthonormalize.h"
#include "linalg/product.h"
#include "pca/pca.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

std::unique_ptr<Operator> factor_of(const Estimate& estimate) {
  return estimate.rows->standardized(estimate.prepared.sample, estimate.prepared.normalized);
}

}  // namespace

Vector gram_eigenvalues(Runtime& runtime, const Operator& a) {
  return symmetric_eigenvalues(runtime,
                               a.rows() < a.cols() ? Transposed(a).gram(runtime) : a.gram(runtime));
}

Matrix Estimate::whole(Runtime& runtime) const {
  return rows != nullptr ? factor_of(*this)->gram(runtime) : stored;
}

Vector Estimate::diagonal() const {
  return rows != nullptr ? prepared.column_squares : Vector(stored.diagonal());
}

Matrix Estimate::times(Runtime& runtime, const Matrix& v) const {
  if (rows == nullptr) return product(runtime, stored, v);
  if (4 * v.cols() > v.rows() && prepared.sample.size() > v.rows())
    return product(runtime, whole(runtime), v);
  Matrix image(v.rows(), v.cols());
  factor_of(*this)->normal_times(runtime, operand(v), image, nullptr);
  return image;
}

Vector Estimate::eigenvalues(Runtime& runtime) const {
  return rows != nullptr ? gram_eigenvalues(runtime, *factor_of(*this))
                         : symmetric_eigenvalues(runtime, stored);
}

Eigenpairs Estimate::leading_pairs(Runtime& runtime, Index count) const {
  Eigenpairs pairs = rows != nullptr
                         ? briskpca::leading_pairs(runtime, *rows, prepared, count)
                         : solve(runtime, Solver::kAuto, stored, {count, stored.trace()}).pairs;
  const Index found = pairs.vectors.cols();
  Vector values = Vector::Zero(count);
  values.head(found) = pairs.values.head(found).cwiseMax(0.0);
  if (found < count) {
    // There are fewer rows than that, and any other directions will do for the rest.
    pairs.vectors.conservativeResize(Eigen::NoChange, count);
    Generator generator;
    fill_random(generator, pairs.vectors.rightCols(count - found));
    orthonormalize(runtime, generator, pairs.vectors, found);
  }
  return {std::move(values), std::move(pairs.vectors)};
}

}  // namespace briskpca
