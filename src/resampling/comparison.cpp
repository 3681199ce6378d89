#include "resampling/comparison.h"

#include <string>

#include "core/failure.h"
#include "models/rotation.h"
#include "resampling/signed_weights.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

Matrix group_matrix(Runtime& runtime, const Estimator& estimator, const Comparison& comparison,
                    Vector weights, Index group) {
  for (Index i = 0; i < weights.size(); ++i) weights(i) *= comparison.groups[i] == group ? 1 : 0;
  try {
    const Matrix s = reweighted(runtime, estimator, weights).whole(runtime);
    refuse_columns("constant", s.cols(), [&](Index j) { return !(s(j, j) > 0); });
    const Vector factors = comparison.sds.cwiseQuotient(s.diagonal().cwiseSqrt());
    return factors.asDiagonal() * s * factors.asDiagonal();
  } catch (const Failure& failure) {
    const bool constant = std::string(failure.what()) == "constant";
    throw Failure(constant ? "constant_in_group" : "unfit_group", failure.columns, {group});
  }
}

Matrix rotated_components(Runtime& runtime, const Matrix& s, const Comparison& comparison,
                          const Matrix& target) {
  const Index k = target.cols();
  const Eigenpairs pairs = solve(runtime, Solver::kAuto, s, {k, s.trace()}).pairs;
  const Matrix loadings = comparison.sds.cwiseInverse().asDiagonal() * pairs.vectors *
                          pairs.values.head(k).cwiseMax(0.0).cwiseSqrt().asDiagonal();
  return loadings.lazyProduct(procrustes(runtime, loadings, target, comparison.oblique));
}

}  // namespace

Vector group_loadings(Runtime& runtime, const Estimator& estimator, const Comparison& comparison,
                      const Vector& weights) {
  const Index count = comparison.shares.size();
  const Index p = comparison.reference.rows();
  const Index k = comparison.reference.cols();
  std::vector<Matrix> matrices(count);
  Matrix pooled = Matrix::Zero(p, p);
  for (Index g = 0; g < count; ++g) {
    matrices[g] = group_matrix(runtime, estimator, comparison, weights, g);
    pooled += comparison.shares(g) * matrices[g];
  }
  const Matrix common = rotated_components(runtime, pooled, comparison, comparison.reference);
  Vector all((1 + count) * p * k);
  Matrix::Map(all.data(), p, k) = common;
  for (Index g = 0; g < count; ++g) {
    Matrix::Map(&all((1 + g) * p * k), p, k) =
        rotated_components(runtime, matrices[g], comparison, common);
  }
  return all;
}

}  // namespace briskpca
