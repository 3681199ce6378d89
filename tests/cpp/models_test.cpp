// Each model on a small, odd shape, checked by an identity or against another route.
#include <cmath>

#include "checks.h"
#include "data/dense_source.h"
#include "linalg/eigenvalues.h"
#include "linalg/product.h"
#include "models/kernel_pca.h"
#include "models/robust.h"
#include "models/sparse.h"
#include "pca/distances.h"
#include "resampling/bootstrap.h"
#include "resampling/cross_validation.h"
#include "resampling/draws.h"
#include "resampling/parallel_analysis.h"
#include "resampling/signed_weights.h"

namespace briskpca::test {
namespace {

// Two strong components and noise, with about that share of the cells missing.
struct Planted {
  Planted(Runtime& runtime, Index n, Index p, double missing = 0)
      : x(12 * product(runtime, random_matrix(n, 2), random_matrix(2, p)) + random_matrix(n, p)),
        source(n, columns_of(operand(x))) {
    Generator generator(7);
    for (Index i = 0; i < x.size(); ++i) {
      if (generator.uniform() < missing) x(i) = kNaN;
    }
  }

  Matrix x;
  DenseSource source;
};

void test_draws(Runtime& runtime, const Source& source, const Spec& spec) {
  const Index p = source.cols();
  const Estimator estimator(runtime, source, spec);
  const Estimate estimate = estimator(runtime);
  const Eigenpairs pairs = estimate.leading_pairs(runtime, 2);
  check(close(estimate.times(runtime, pairs.vectors), pairs.vectors * pairs.values.asDiagonal(),
              1e-7),
        "leading pairs");
  check(close(estimate.eigenvalues(runtime).head(2), pairs.values, 1e-10), "eigenvalues alone");

  BootstrapPlan plan{pairs.vectors, LoadingKind::kEigenvector, {}, {1, estimator.member_weights()}};
  Matrix draws(3, 2 * (4 + p));
  bootstrap(runtime, estimator, plan, draws);
  check(std::abs(draws.rightCols(p).squaredNorm() - 3) < 1e-9, "resampled unit vectors");
  check(draw_quantiles(runtime, operand(draws), 1)(0) == draws.col(0).maxCoeff(),
        "the top quantile");
  std::vector<int> clusters(estimator.sample().size());
  for (std::size_t i = 0; i < clusters.size(); ++i) clusters[i] = static_cast<int>(i % 9);
  plan.scheme.stages = {{clusters, {4, 1, 4}, Vector::Constant(9, 0.9)}};
  bootstrap(runtime, estimator, plan, draws);
  check(draws.allFinite(), "resampled clusters");

  Matrix shares(2, p);
  for (const SignPlan& signs :
       {SignPlan{1, plan.scheme.weights},
        SignPlan{1, plan.scheme.weights, clusters, Matrix::Constant(p, p, 0.1)}}) {
    random_sign_shares(runtime, estimator, signs, shares);
    check(std::abs(shares.sum() - 2) < 1e-9, "shares under random signs");
  }
  normal_shares(runtime, Vector::Ones(p), 7, 1, shares);
  check(std::abs(shares.sum() - 2) < 1e-9, "simulated shares");
  Matrix errors(3, 2);
  cross_validate(runtime, estimator, clusters, 1, errors);
  check(errors.allFinite() && errors.minCoeff() > 0, "held-out errors");
}

void test_negative_weights(Runtime& runtime) {
  Planted data(runtime, 19, 3);
  data.x.row(18) = data.x.row(0);
  const Estimator estimator(runtime, data.source, {});
  Vector weights = Vector::Ones(19);
  weights(18) = 0;
  const Matrix expected = reweighted(runtime, estimator, weights).whole(runtime);
  weights(0) = 3;
  weights(18) = -2;
  check(close(reweighted(runtime, estimator, weights).whole(runtime), expected, 1e-12),
        "a negative weight cancels a copy of its row");
}

void test_resampling(Runtime& runtime) {
  test_negative_weights(runtime);
  test_draws(runtime, Planted(runtime, 9, 27).source, {});
  Planted items(runtime, 61, 5, 0.05);
  items.x.leftCols(3) = items.x.leftCols(3).array().round();
  Spec spec;
  spec.missing = MissingRule::kImpute;
  spec.impute_rank = 1;
  test_draws(runtime, items.source, spec);
  spec.missing = MissingRule::kPairwise;
  spec.preprocessing.scale.estimated = true;
  for (const Correlation kind : {Correlation::kSpearman, Correlation::kPolychoric}) {
    spec.correlation = kind;
    test_draws(runtime, items.source, spec);
  }
}

void test_rotations(Runtime& runtime) {
  const Matrix loadings = random_matrix(11, 3);
  for (std::size_t c = 0; c < kCriterionNames.size(); ++c) {
    const Matrix t = rotation_matrix(runtime, loadings, {static_cast<Criterion>(c), true, 4});
    const Eigenpairs pairs = symmetric_eigen(runtime, product(runtime, t.transpose(), t));
    check(std::abs(pairs.values.cwiseInverse().sum() - 3) < 1e-9, "unit variances");
  }
}

void test_kernel_fits(Runtime& runtime) {
  const Matrix x = random_matrix(139, 3);
  const MatrixOperator a(operand(x));
  check(median_distance(runtime, a) < std::sqrt(3.0), "the median distance");
  for (std::size_t kind = 0; kind < KernelFunction::kNames.size(); ++kind) {
    const KernelBasis basis({static_cast<KernelFunction::Kind>(kind), 2, 0}, operand(x));
    const KernelComponents fit = exact_kernel_pca(runtime, a, basis, 2);
    Matrix scores(x.rows(), 2);
    basis.score(runtime, a, fit.means, operand(fit.coefficients), scores);
    check(close(scores.colwise().squaredNorm().transpose(), fit.values, 1e-7), "kernel scores");
  }
  const Matrix gram = product(runtime, x, x.transpose());
  check(is_semidefinite(runtime, gram, 1e-9) && !is_semidefinite(runtime, gram, -1e-9),
        "definiteness");
  const DenseSource given(gram.rows(), columns_of(operand(gram)));
  const Operand landmarks = operand(x.topRows(7));
  const KernelBasis linear({KernelFunction::Kind::kLinear}, landmarks);
  check(close(nystrom_pca(runtime, a, linear, landmarks, 2).values,
              precomputed_kernel_pca(runtime, given, 2).values, 1e-9),
        "landmarks that span the rows");
}

void test_robust_and_sparse(Runtime& runtime) {
  Planted data(runtime, 21, 5);
  const Prepared prepared = prepare(runtime, data.source, {});
  const Eigenpairs pairs = Estimate{prepared, &data.source}.leading_pairs(runtime, 5);
  const SparseComponents sparse =
      sparse_pca(runtime, pairs, {Vector::Constant(2, 2), true, 1e-3, 5000, 5});
  check((sparse.loadings.array() != 0).count() == 4, "the count of sparse loadings");

  Matrix totals(21, 4);
  Matrix shares(21, 10);
  const auto map = [](double* first, Index cols) {
    return Map(first, 21, cols, Eigen::OuterStride<>(21));
  };
  const Matrix axes = pairs.vectors.leftCols(2);
  const Vector sds = pairs.values.head(2).cwiseSqrt();
  measure_distances(runtime, data.source, prepared.normalized,
                    {axes * sds.cwiseInverse().asDiagonal(), axes * sds.asDiagonal(), axes,
                     prepared.column_squares.cwiseSqrt().cwiseInverse()},
                    {map(totals.data(), 4), map(shares.data(), 5), map(&shares(0, 5), 5)});
  check(std::abs(totals.col(0).sum() - 2) < 1e-9, "the sum of T-squared");
  const Matrix centered = data.x.rowwise() - data.x.colwise().mean();
  check(
      close(totals.col(2), centered.colwise().normalized().cwiseAbs().rowwise().maxCoeff(), 1e-12),
      "the most extreme value of each row");

  // An exponential distribution stands in for chi-squared, and is exact on two degrees of freedom.
  const ChiSquared chi_squared{[](double share, double df) { return -df * std::log1p(-share); },
                               [](double x, double df) { return -std::expm1(-x / df); }};
  data.x.row(0).setConstant(1e6);
  const RobustComponents robust =
      robust_pca(runtime, data.source, prepared, false, {Solver::kAuto, 2}, 0.75, chi_squared);
  check(robust.sds(0) < 100, "a wild row is passed over");
}

}  // namespace

void test_models(Runtime& runtime) {
  test_resampling(runtime);
  test_rotations(runtime);
  test_kernel_fits(runtime);
  test_robust_and_sparse(runtime);
}

}  // namespace briskpca::test
