#include "resampling/bootstrap.h"

#include <Eigen/LU>

#include "core/failure.h"
#include "linalg/product.h"
#include "resampling/draws.h"
#include "resampling/signed_weights.h"

namespace briskpca {
namespace {

// The last kept component may change places with one of this many that follow it.
constexpr Index kSpareComponents = 3;

struct Match {
  Index column;
  double sign;
};

// Pairs each column of the reference with a candidate, the most congruent pair first.
std::vector<Match> match_components(Runtime& runtime, const Matrix& unit_reference,
                                    const Matrix& candidates) {
  const Matrix cosines = product(runtime, unit_reference.transpose(), candidates) *
                         candidates.colwise().norm().cwiseInverse().asDiagonal();
  if (!cosines.allFinite()) throw Failure("no_variance");
  // By column, the sizes of one reference's cosines; -1 once either partner is taken.
  Matrix open = cosines.cwiseAbs().transpose();
  const Index k = open.cols();
  Vector best(k);
  std::vector<Match> matches(k);
  const auto choose = [&](Index i) {
    Index j = 0;
    best(i) = open.col(i).maxCoeff(&j);
    matches[i] = {j, std::copysign(1.0, cosines(i, j))};
  };
  for (Index i = 0; i < k; ++i) choose(i);
  for (Index step = 0; step < k; ++step) {
    Index settled = 0;
    best.maxCoeff(&settled);
    best(settled) = -1;
    open.row(matches[settled].column).setConstant(-1);
    for (Index i = 0; i < k; ++i) {
      if (best(i) >= 0 && matches[i].column == matches[settled].column) choose(i);
    }
  }
  return matches;
}

// Rao and Wu (1988): m - 1 draws from a stratum's m units, scaled up to m, have variance 1. A lone
// unit is dropped or doubled, which sets it against the grand mean.
Vector unit_factors(Generator& generator, const Stage& stage) {
  Vector factors = Vector::Zero(stage.reach.size());
  Index first = 0;
  for (const int size : stage.strata) {
    if (size == 1) factors(first) = 2 * static_cast<double>(random_index(generator, 2));
    for (int draw = 1; draw < size; ++draw)
      factors(first + random_index(generator, size)) += size / (size - 1.0);
    first += size;
  }
  return 1 + stage.reach.array() * (factors.array() - 1);
}

Vector resampled_weights(const Sample& sample, const Scheme& scheme, Generator& generator,
                         Index draw) {
  Vector weights = scheme.weights;
  if (scheme.replicates) {
    for (Index i = 0; i < sample.size(); ++i)
      weights(i) = (*scheme.replicates)(sample.row(i), draw);
  }
  for (const Stage& stage : scheme.stages) {
    const Vector factors = unit_factors(generator, stage);
    for (Index i = 0; i < sample.size(); ++i) weights(i) *= factors(stage.units[i]);
  }
  return weights;
}

Vector draw_statistics(Runtime& runtime, const Estimate& estimate, const BootstrapPlan& plan,
                       const Matrix& unit_reference) {
  const Index p = unit_reference.rows();
  const Index k = unit_reference.cols();
  const Index wanted = plan.rotation ? k : std::min(p, k + kSpareComponents);
  const Eigenpairs pairs = estimate.leading_pairs(runtime, wanted);
  const Vector& values = pairs.values;
  const Vector diagonal = estimate.diagonal();
  const double total = diagonal.sum();
  Matrix loadings = pairs.vectors;
  if (plan.kind != LoadingKind::kEigenvector) loadings *= values.cwiseSqrt().asDiagonal();

  Vector variances = values.head(k);
  Vector rotated_variances;
  if (plan.rotation) {
    const Matrix t = rotation_matrix(runtime, loadings, *plan.rotation);
    rotated_variances = (t.inverse() * values.asDiagonal() * t).diagonal();
    loadings *= t;
  }
  const std::vector<Match> matches =
      match_components(runtime, unit_reference, plan.rotation ? loadings : pairs.vectors);

  const double unit = estimate.prepared.unit;
  if (plan.kind == LoadingKind::kScaled) loadings *= unit;
  if (plan.kind == LoadingKind::kCorrelation)
    loadings = diagonal.cwiseSqrt().cwiseInverse().asDiagonal() * loadings;
  Vector row((4 + p) * k);
  double cumulative = 0;
  for (Index j = 0; j < k; ++j) {
    const auto [column, sign] = matches[j];
    // The jth eigenvalue is the jth largest by definition; a rotated component has no such rank.
    if (plan.rotation) variances(j) = rotated_variances(column);
    row(j) = variances(j) * unit * unit;
    row(k + j) = variances(j) / total;
    row(2 * k + j) = cumulative += row(k + j);
    row(3 * k + j) = column != j ? 1 : 0;
    row.segment(4 * k + j * p, p) = sign * loadings.col(column);
  }
  return row;
}

}  // namespace

void resample(Runtime& runtime, const Sample& sample, const Scheme& scheme,
              const Statistic& statistic, View draws) {
  for_each_draw(runtime, "Resampling", draws.rows(), scheme.seed,
                [&](Runtime& alone, Generator& generator, Index d) {
                  try {
                    draws.row(d) =
                        statistic(alone, resampled_weights(sample, scheme, generator, d));
                  } catch (const Failure&) {
                    draws.row(d).setConstant(kNaN);
                  }
                });
}

void bootstrap(Runtime& runtime, const Estimator& estimator, const BootstrapPlan& plan,
               View draws) {
  const Matrix unit_reference = plan.reference.colwise().normalized();
  const auto statistic = [&](Runtime& alone, const Vector& weights) {
    return draw_statistics(alone, reweighted(alone, estimator, weights), plan, unit_reference);
  };
  resample(runtime, estimator.sample(), plan.scheme, statistic, draws);
}

}  // namespace briskpca
