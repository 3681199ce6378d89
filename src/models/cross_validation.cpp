#include "models/cross_validation.h"

#include <utility>

#include "core/failure.h"
#include "data/standardized_operator.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"
#include "models/draws.h"

namespace briskpca {
namespace {

// A variable this close to lying in the span of the components cannot be predicted from the rest.
constexpr double kLeastUnexplained = 1e-12;

// The mean products of the held-out rows, standardised as the training rows were. With gaps, each
// comes from the rows that have both values.
Matrix held_out_products(Runtime& runtime, const Source& source, const Sample& rows,
                         const Estimate& training, double unit) {
  const Standardization columns{training.prepared.normalized.center,
                                (training.prepared.scale * unit).cwiseInverse()};
  Buffer buffer;
  Matrix z(rows.size(), source.cols());
  copy(StandardizedOperator(source, rows, columns).panel({0, z.rows()}, {0, z.cols()}, buffer), z);
  if (!z.hasNaN()) return MatrixOperator(operand(z)).gram(runtime) / rows.weight({0, z.rows()});

  const Eigen::Map<const Vector> roots(rows.roots(), z.rows());
  const Matrix present = roots.asDiagonal() * (!z.array().isNaN()).cast<double>().matrix();
  kernels().zero_gaps(z.data(), z.size(), false);
  const Matrix weights = MatrixOperator(operand(present)).gram(runtime);
  const Matrix sums = MatrixOperator(operand(z)).gram(runtime);
  Matrix products = (weights.array() > 0).select(sums.cwiseQuotient(weights), 0.0);
  remove_negative_part(runtime, products);
  return products;
}

// With P = I - V V', leaving cell j out of a row z turns its residual into (P z)_j / P_jj. The mean
// square of that is (P S P)_jj / P_jj^2, and P S P is deflated by one component at a time.
Vector cell_errors(Runtime& runtime, Matrix s, const Matrix& vectors) {
  Vector errors(vectors.cols() + 1);
  errors(0) = s.trace();
  Vector unexplained = Vector::Ones(s.rows());
  for (Index k = 0; k < vectors.cols(); ++k) {
    const Vector v = vectors.col(k);
    Vector w = product(runtime, s, v);
    w -= v.dot(w) / 2 * v;
    for (Index j = 0; j < s.cols(); ++j) s.col(j) -= w(j) * v + v(j) * w;
    unexplained -= v.cwiseAbs2();
    errors(k + 1) = unexplained.minCoeff() < kLeastUnexplained
                        ? kInfinity
                        : s.diagonal().cwiseAbs().cwiseQuotient(unexplained.cwiseAbs2()).sum();
    runtime.checkpoint();
  }
  return errors;
}

}  // namespace

void cross_validate(Runtime& runtime, const Estimator& estimator, std::uint64_t seed, View errors) {
  const Sample& sample = estimator.sample();
  std::vector<Index> folds(sample.size());
  Generator dealer(seed);
  for (Index i = 0; i < sample.size(); ++i) {
    folds[i] = i % errors.rows();
    std::swap(folds[i], folds[random_index(dealer, i + 1)]);
  }
  const Vector weights = estimator.member_weights();
  const double unit = estimator.pearson(runtime).prepared.unit;

  for_each_draw(
      runtime, "Cross-validating", errors.rows(), seed, [&](Runtime& alone, Generator&, Index f) {
        Vector kept = weights;
        Vector held = Vector::Zero(estimator.source().rows());
        for (Index i = 0; i < sample.size(); ++i) {
          if (folds[i] == f) std::swap(kept(i), held(sample.row(i)));
        }
        try {
          const Estimate training = estimator(alone, kept);
          const Eigenpairs pairs = symmetric_eigen(
              alone, training.matrix, [&](const Vector&) { return errors.cols() - 1; });
          const Sample rows(held.size(), held.data(), {});
          Matrix products = held_out_products(alone, estimator.source(), rows, training, unit);
          errors.row(f) = held.sum() * cell_errors(alone, std::move(products), pairs.vectors);
        } catch (const Failure&) {
          errors.row(f).setConstant(kNaN);
        }
      });
}

}  // namespace briskpca
