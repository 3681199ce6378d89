#include "covariance/regression.h"

#include <utility>

#include "core/failure.h"
#include "data/chosen_columns.h"
#include "data/observed.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

// The regression of the first `p` columns of an estimate on the others.
Regression regress_estimate(Runtime& runtime, const Estimate& joint, Index p) {
  const auto& [center, factor] = joint.prepared.normalized;
  const Index q = center.size() - p;
  Matrix selector = Matrix::Zero(p + q, q);
  selector.bottomRows(q).setIdentity();
  const Matrix products = joint.times(runtime, selector);
  const Matrix cross = products.topRows(p).transpose();
  Slopes slopes = solve_slopes(runtime, products.bottomRows(q), cross);

  const Vector squares = joint.diagonal();
  const Vector inverse = (squares.array() > 0).select(squares.cwiseInverse(), 0);
  const Vector roots = inverse.tail(q).cwiseSqrt();
  return {
      {center.tail(q),
       factor.tail(q).asDiagonal() * slopes.values * factor.head(p).cwiseInverse().asDiagonal()},
      std::move(slopes.independent),
      cross.cwiseProduct(slopes.values).colwise().sum().transpose().cwiseProduct(inverse.head(p)),
      roots.asDiagonal() * products.bottomRows(q) * roots.asDiagonal(),
      joint.prepared.summaries};
}

Regression regress_complete(Runtime& runtime, ChosenColumns::Choices columns,
                            const Source& covariates, const Preprocessing& options) {
  const auto p = static_cast<Index>(columns.size());
  const ChosenColumns joint(covariates.rows(), ChosenColumns::all(covariates, std::move(columns)));
  return regress_estimate(runtime, {prepare(runtime, joint, options), &joint}, p);
}

// Each column on the rows that have it.
void regress_singly(Runtime& runtime, const Source& source, const Source& covariates,
                    const Preprocessing& options, Regression& all) {
  runtime.for_each(source.cols(), volume(source.rows(), source.cols(), 16), [&](Index j) {
    Runtime alone(1, [&](const Progress&) { runtime.checkpoint(); });
    try {
      const Regression one = regress_complete(alone, {{&source, j}}, covariates, options);
      all.effects.slopes.col(j) = one.effects.slopes;
      all.explained(j) = one.explained(0);
      all.summaries[j] = one.summaries[0];
    } catch (const Failure&) {
      // The column has too few values, which the fit will say in its own words.
      all.explained(j) = 0;
    }
  });
}

// Where values are missing according to other columns, single regressions are biased. What they
// leave is regressed again, under the likelihood of all the columns together.
void correct_by_likelihood(Runtime& runtime, const ResidualSource& residuals,
                           const Preprocessing& options, std::optional<Index> rank,
                           Regression& all) {
  ChosenColumns::Choices columns = ChosenColumns::all(residuals);
  for (const Index k : all.independent) columns.push_back({residuals.covariates(), k});
  const ChosenColumns joint(residuals.rows(), std::move(columns));
  const auto count = static_cast<Index>(all.independent.size());
  if (rank) *rank += count;
  const Imputation imputation(runtime, joint, prepare_observed(runtime, joint, options), options,
                              rank);
  const Regression change =
      regress_estimate(runtime, imputation.estimate(runtime), residuals.cols());
  for (Index k = 0; k < count; ++k)
    all.effects.slopes.row(all.independent[k]) += change.effects.slopes.row(k);
}

Regression regress_incomplete(Runtime& runtime, const SharedSource& source,
                              const SharedSource& covariates, Preprocessing options,
                              const Spec& spec) {
  const Source& z = *covariates;
  const Index p = source->cols();
  Regression all = regress_complete(runtime, {}, z, options);
  all.effects.slopes.setZero(z.cols(), p);
  all.explained.resize(p);
  all.summaries.insert(all.summaries.begin(), p, ColumnSummary{});
  regress_singly(runtime, *source, z, options, all);
  const bool residue = all.explained.maxCoeff() < 1 - kLeastOwnShare;
  if (spec.missing != MissingRule::kImpute || all.independent.empty() || !residue) return all;

  Vector weights = Vector::Ones(z.rows());
  if (options.weights != nullptr) weights = Vector::Map(options.weights, z.rows());
  const Audit audit = z.audit(runtime);
  for (Index i = 0; i < z.rows(); ++i) weights(i) *= audit.incomplete[i] != 0 ? 0 : 1;
  options.weights = weights.data();
  correct_by_likelihood(runtime, {source, covariates, all.effects}, options, spec.impute_rank, all);
  return all;
}

}  // namespace

// Cholesky's method, which passes over a covariate that has nothing of its own, as lm() does.
Slopes solve_slopes(Runtime& runtime, const Matrix& gram, const Matrix& cross) {
  const Index q = gram.rows();
  Slopes slopes;
  // Column k of `inverse` combines the covariates into the kth of some orthonormal ones.
  Matrix inverse = Matrix::Zero(q, q);
  Index rank = 0;
  for (Index k = 0; k < q; ++k) {
    const auto earlier = inverse.leftCols(rank);
    const Vector overlaps = earlier.transpose().lazyProduct(gram.col(k));
    const double own = gram(k, k) - overlaps.squaredNorm();
    if (!(own > kLeastOwnShare * gram(k, k))) continue;
    Vector direction = Vector::Unit(q, k);
    for (Index r = 0; r < rank; ++r) direction -= overlaps(r) * earlier.col(r);
    inverse.col(rank++) = direction / std::sqrt(own);
    slopes.independent.push_back(k);
  }
  slopes.values = Matrix::Zero(q, cross.cols());
  if (cross.cols() > 0)
    multiply(runtime, inverse, product(runtime, inverse.transpose(), cross), slopes.values);
  return slopes;
}

Regression regress(Runtime& runtime, const SharedSource& source, const SharedSource& covariates,
                   const Spec& spec) {
  Preprocessing options;
  options.weights = spec.preprocessing.weights;
  options.frequency_weights = spec.preprocessing.frequency_weights;
  options.omit_incomplete = spec.preprocessing.omit_incomplete;
  options.audited = spec.preprocessing.audited;
  const auto has_gaps = [&] {
    const std::vector<Index> missing = audit_finite(runtime, *source).missing;
    return *std::max_element(missing.begin(), missing.end()) > 0;
  };
  Regression all =
      spec.missing != MissingRule::kOmit && has_gaps()
          ? regress_incomplete(runtime, source, covariates, options, spec)
          : regress_complete(runtime, ChosenColumns::all(*source), *covariates, options);
  const auto is_explained = [&](Index j) { return all.explained(j) > 1 - kLeastOwnShare; };
  if (spec.preprocessing.scale.estimated || all.explained.minCoeff() > 1 - kLeastOwnShare)
    refuse_columns("explained", source->cols(), is_explained);
  return all;
}

}  // namespace briskpca
