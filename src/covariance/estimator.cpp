#include "covariance/estimator.h"

#include <utility>

#include "core/failure.h"
#include "covariance/pairwise.h"
#include "covariance/residual_source.h"
#include "data/dense_source.h"
#include "data/observed.h"

namespace briskpca {
namespace {

// A column with no more distinct values than this is ordinal; a scale from 0 to 10 has 11.
constexpr std::size_t kMostScalePoints = 12;

Prepared prepare_by_rule(Runtime& runtime, const Source& source, const Spec& spec) {
  return spec.missing == MissingRule::kOmit ? prepare(runtime, source, spec.preprocessing)
                                            : prepare_observed(runtime, source, spec.preprocessing);
}

}  // namespace

Estimator::Estimator(Runtime& runtime, const Source& source, Spec spec)
    : source_(source), spec_(std::move(spec)), prepared_(prepare_by_rule(runtime, source, spec_)) {
  if (spec_.correlation == Correlation::kPearson) {
    if (spec_.missing == MissingRule::kImpute)
      imputation_.emplace(runtime, source, prepared_, spec_.preprocessing, spec_.impute_rank);
    return;
  }
  const Index p = source.cols();
  levels_.resize(p);
  runtime.for_each(p, volume(sample().size(), p, 64),
                   [&](Index j) { levels_[j] = Levels(source, j, sample()); });
  if (spec_.correlation == Correlation::kSpearman) return;
  for (const Levels& column : levels_)
    ordinal_.push_back(column.values.size() <= kMostScalePoints ? 1 : 0);
  for (const Index j : spec_.ordered_factors) ordinal_[j] = 1;
  refuse_columns("too_large", p, [&](Index j) {
    return ordinal_[j] != 0 && static_cast<Index>(levels_[j].values.size()) > spec_.most_levels;
  });
}

Vector Estimator::member_weights() const {
  if (!sample().weighted()) return Vector::Ones(sample().size());
  return Eigen::Map<const Vector>(sample().roots(), sample().size()).cwiseAbs2();
}

Estimate Estimator::operator()(Runtime& runtime) const {
  return estimate(runtime, spec_.preprocessing);
}

Estimate Estimator::operator()(Runtime& runtime, const Vector& member_weights) const {
  const double total = member_weights.sum();
  if (!(total > 0)) throw Failure("too_few_rows");
  const double factor = prepared_.count / total;
  Vector weights = Vector::Zero(source_.rows());
  for (Index i = 0; i < sample().size(); ++i) weights(sample().row(i)) = member_weights(i) * factor;
  Preprocessing options = spec_.preprocessing;
  options.weights = weights.data();
  options.frequency_weights = true;
  options.audited = spec_.missing == MissingRule::kOmit;
  const auto* adjusted = dynamic_cast<const ResidualSource*>(&source_);
  if (adjusted == nullptr) return estimate(runtime, options);

  Spec spec = spec_;
  spec.preprocessing = options;
  std::unique_ptr<Source> residuals = adjusted->refitted(runtime, spec);
  Estimate result = Estimator(runtime, *residuals, std::move(spec))(runtime);
  result.residuals = std::move(residuals);
  return result;
}

Estimate Estimator::pearson(Runtime& runtime) const {
  return moments(runtime, source_, spec_.preprocessing);
}

Estimate Estimator::moments(Runtime& runtime, const Source& source,
                            const Preprocessing& options) const {
  const bool reweighted = options.weights != spec_.preprocessing.weights;
  if (spec_.missing == MissingRule::kOmit) {
    if (reweighted) return {prepare(runtime, source, options), &source};
    if (&source == &source_) return {prepared_, &source};
    return {standardize(sample(), source.summarize(runtime, sample()), options), &source};
  }
  if (imputation_ && !reweighted) return imputation_->estimate(runtime);
  Prepared observed = &source == &source_ && prepared_.audit
                          ? prepare_observed(runtime, source, options, *prepared_.audit)
                          : prepare_observed(runtime, source, options);
  if (imputation_)
    return Imputation(runtime, *imputation_, std::move(observed), options).estimate(runtime);
  PairwiseCovariance covariance = pairwise_covariance(runtime, source, observed, options);
  observed.count = covariance.smallest_count;
  Repair repair = repair_covariance(runtime, covariance.matrix);
  return {std::move(observed), nullptr, std::move(covariance.matrix), nullptr, std::move(repair)};
}

Estimate Estimator::estimate(Runtime& runtime, const Preprocessing& options) const {
  Estimate result = moments(runtime, source_, options);
  if (spec_.correlation == Correlation::kPearson) return result;
  if (spec_.correlation == Correlation::kSpearman) {
    Matrix ranks = large_matrix(source_.rows(), source_.cols());
    runtime.for_each(ranks.cols(), volume(ranks.rows(), ranks.cols(), 16),
                     [&](Index j) { levels_[j].midranks(options.weights, ranks.col(j).data()); });
    const DenseSource source(ranks.rows(), columns_of(operand(ranks)));
    Estimate ranked = moments(runtime, source, options);
    result.stored = ranked.whole(runtime);
    result.repair = std::move(ranked.repair);
  } else {
    result.stored = result.whole(runtime);
    result.tables =
        latent_correlations(runtime, levels_, ordinal_, result.prepared, options, result.stored);
    result.repair = repair_covariance(runtime, result.stored);
  }
  result.rows = nullptr;
  return result;
}

}  // namespace briskpca
