#include "resampling/signed_weights.h"

#include <utility>

#include "core/failure.h"

namespace briskpca {
namespace {

// The rows whose weights have one sign.
struct SignedPart {
  SignedPart(Runtime& runtime, const Source& source, const Vector& weights)
      : sample(source.rows(), weights.data(), {}), summaries(source.summarize(runtime, sample)) {}

  // What turns the sample's weights, of which the largest is 1, into the given ones.
  double unit() const { return sample.largest_weight(); }

  Sample sample;
  std::vector<ColumnSummary> summaries;
};

// The moments of the rows of `plus` less those of `minus`, in the units of the first's weights.
ColumnSummary difference(const SignedPart& plus, const SignedPart& minus, Index column) {
  const ColumnSummary& a = plus.summaries[column];
  const ColumnSummary& b = minus.summaries[column];
  const double ratio = minus.unit() / plus.unit();
  ColumnSummary both = a;
  both.weight -= ratio * b.weight;
  both.offset -= (b.origin - a.origin + b.offset - a.offset) * ratio * b.weight / both.weight;
  const double gained = a.spread_about(both.mean());
  const double lost = b.spread_about(both.mean()) * std::sqrt(ratio);
  both.spread = std::sqrt(gained - lost) * std::sqrt(gained + lost);
  return both;
}

}  // namespace

Estimate reweighted(Runtime& runtime, const Estimator& estimator, const Vector& weights) {
  if (weights.minCoeff() >= 0) return estimator(runtime, weights);
  const Spec& spec = estimator.spec();
  const bool adjusted = estimator.source().covariates() != nullptr;
  if (adjusted || spec.correlation != Correlation::kPearson || spec.missing != MissingRule::kOmit)
    throw Failure("negative_weights");
  if (!(weights.sum() > 0)) throw Failure("outweighed");

  const Source& source = estimator.source();
  const Sample& sample = estimator.sample();
  Vector by_row = Vector::Zero(source.rows());
  for (Index i = 0; i < sample.size(); ++i) by_row(sample.row(i)) = weights(i);
  const SignedPart plus(runtime, source, by_row.cwiseMax(0.0));
  const SignedPart minus(runtime, source, (-by_row).cwiseMax(0.0));
  std::vector<ColumnSummary> summaries;
  summaries.reserve(source.cols());
  for (Index j = 0; j < source.cols(); ++j) summaries.push_back(difference(plus, minus, j));
  if (!all_finite(summaries)) throw Failure("outweighed");

  Prepared prepared = standardize(sample, summaries, spec.preprocessing, summaries[0].weight,
                                  static_cast<double>(sample.size()));
  Matrix covariance = source.standardized(plus.sample, prepared.normalized)->gram(runtime);
  covariance -= minus.unit() / plus.unit() *
                source.standardized(minus.sample, prepared.normalized)->gram(runtime);
  Repair repair = repair_covariance(runtime, covariance);
  Estimate estimate{std::move(prepared), nullptr, std::move(covariance)};
  estimate.repair = std::move(repair);
  return estimate;
}

}  // namespace briskpca
