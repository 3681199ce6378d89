#include "resampling/cross_validation.h"

#include <utility>

#include "core/failure.h"
#include "data/rows.h"
#include "data/standardized_operator.h"
#include "linalg/product.h"
#include "resampling/draws.h"

namespace briskpca {
namespace {

// A variable this close to lying in the span of the components cannot be predicted from the rest.
constexpr double kLeastUnexplained = 1e-12;

// All that is needed of the mean products S of the held-out rows.
struct HeldOut {
  Vector diagonal;
  Matrix image;  // S V
};

// Each mean product comes from the rows that have both values.
Matrix pairwise_products(Runtime& runtime, const Operator& a, const Sample& rows) {
  Matrix z = all_rows(runtime, a);
  const Eigen::Map<const Vector> roots(rows.roots(), z.rows());
  const Matrix present = roots.asDiagonal() * (!z.array().isNaN()).cast<double>().matrix();
  simd().zero_missing(z.data(), z.size(), false);
  const Matrix weights = MatrixOperator(operand(present)).gram(runtime);
  const Matrix sums = MatrixOperator(operand(z)).gram(runtime);
  Matrix products = (weights.array() > 0).select(sums.cwiseQuotient(weights), 0.0);
  remove_negative_part(runtime, products);
  return products;
}

// The rows are adjusted and standardised as the training rows were.
HeldOut hold_out(Runtime& runtime, const Estimator& estimator, const Sample& rows,
                 const Estimate& fitted, const Matrix& vectors) {
  const Prepared& training = fitted.prepared;
  const Source& source = fitted.residuals ? *fitted.residuals : estimator.source();
  const Standardization columns{training.normalized.center,
                                (training.scale * estimator.unit()).cwiseInverse()};
  const std::vector<ColumnSummary> summaries = source.summarize(runtime, rows);
  if (!all_finite(summaries)) {
    const Matrix s = pairwise_products(runtime, StandardizedOperator(source, rows, columns), rows);
    return {s.diagonal(), product(runtime, s, vectors)};
  }
  const double weight = rows.weight({0, rows.size()});
  HeldOut held{Vector(vectors.rows()), Matrix(vectors.rows(), vectors.cols())};
  for (Index j = 0; j < source.cols(); ++j) {
    const double length = summaries[j].spread_about(columns.center(j)) * columns.factor(j);
    held.diagonal(j) = length * length / weight;
  }
  source.standardized(rows, columns)->normal_times(runtime, operand(vectors), held.image, nullptr);
  held.image /= weight;
  return held;
}

// With P = I - V V', leaving cell j out of a row z turns its residual into (P z)_j / P_jj. The mean
// square of that is (P S P)_jj / P_jj^2. One more component v takes v w' + w v' from P S P, for
// w = P S v - (v' S v / 2) v.
Vector cell_errors(Runtime& runtime, HeldOut held, const Matrix& vectors) {
  Matrix overlaps = product(runtime, vectors.transpose(), held.image);
  overlaps.diagonal() /= 2;
  overlaps.triangularView<Eigen::StrictlyLower>().setZero();
  multiply(runtime, vectors, overlaps, held.image, Update::kSubtract);

  Vector errors(vectors.cols() + 1);
  errors(0) = held.diagonal.sum();
  Vector unexplained = Vector::Ones(vectors.rows());
  for (Index k = 0; k < vectors.cols(); ++k) {
    held.diagonal -= 2 * vectors.col(k).cwiseProduct(held.image.col(k));
    unexplained -= vectors.col(k).cwiseAbs2();
    errors(k + 1) = unexplained.minCoeff() < kLeastUnexplained
                        ? kInfinity
                        : held.diagonal.cwiseAbs().cwiseQuotient(unexplained.cwiseAbs2()).sum();
  }
  return errors;
}

}  // namespace

void cross_validate(Runtime& runtime, const Estimator& estimator, const std::vector<int>& clusters,
                    std::uint64_t seed, View errors) {
  const Sample& sample = estimator.sample();
  const Index units =
      clusters.empty() ? sample.size() : 1 + *std::max_element(clusters.begin(), clusters.end());
  std::vector<Index> folds(units);
  Generator shuffler(seed);
  for (Index i = 0; i < units; ++i) {
    folds[i] = i % errors.rows();
    std::swap(folds[i], folds[random_index(shuffler, i + 1)]);
  }
  const Vector weights = estimator.member_weights();

  for_each_draw(runtime, "Cross-validating", errors.rows(), seed,
                [&](Runtime& alone, Generator&, Index f) {
                  Vector kept = weights;
                  Vector held = Vector::Zero(estimator.source().rows());
                  for (Index i = 0; i < sample.size(); ++i) {
                    if (folds[clusters.empty() ? i : clusters[i]] == f)
                      std::swap(kept(i), held(sample.row(i)));
                  }
                  try {
                    const Estimate training = estimator(alone, kept);
                    const Matrix vectors = training.leading_pairs(alone, errors.cols() - 1).vectors;
                    const Sample rows(held.size(), held.data(), {});
                    HeldOut products = hold_out(alone, estimator, rows, training, vectors);
                    errors.row(f) = held.sum() * cell_errors(alone, std::move(products), vectors);
                  } catch (const Failure&) {
                    errors.row(f).setConstant(kNaN);
                  }
                });
}

}  // namespace briskpca
