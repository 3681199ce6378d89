// The reliability of scales, and the comparison of groups.
#include "api/estimator.h"
#include "resampling/comparison.h"
#include "resampling/signed_weights.h"

namespace briskpca {
namespace {

// For each column of keys, the sum of its items' variances over the variance of their keyed sum.
Vector variance_ratios(Runtime& runtime, const Estimate& estimate, const Matrix& keys) {
  const Vector sums = keys.cwiseProduct(estimate.times(runtime, keys)).colwise().sum();
  return keys.cwiseAbs().transpose().lazyProduct(estimate.diagonal()).cwiseQuotient(sums);
}

}  // namespace
}  // namespace briskpca

// Those ratios and their draws, and the covariance matrix up to a factor.
// [[Rcpp::export(rng = false)]]
SEXP cpp_reliability(SEXP table, SEXP options, SEXP plan, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    const Matrix keys = as_matrix(field(plan, "keys"));
    if (keys.rows() != estimator.source().cols()) throw Failure("damaged_fit");
    const Estimate estimate = signed_estimate(runtime, estimator, weights);
    const Vector ratios = variance_ratios(runtime, estimate, keys);
    const Matrix covariance = estimate.whole(runtime);
    const auto statistic = [&](Runtime& alone, const Vector& drawn) {
      return variance_ratios(alone, reweighted(alone, estimator, drawn), keys);
    };
    Rcpp::RObject draws;
    resample(runtime, estimator.sample(), as_scheme(plan, estimator, weights), statistic,
             allocate_draws(runtime, draws, plan));
    return Rcpp::List::create(Named("estimate") = to_r(ratios), Named("draws") = draws,
                              Named("covariance") = to_r_matrix(operand(covariance)));
  };
  return run_signed(table, options, context, job);
}

// The loadings of src/resampling/comparison.h, and their draws.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compare(SEXP table, SEXP options, SEXP plan, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    const Comparison comparison{
        as_matrix(field(plan, "reference")), Rf_asLogical(field(plan, "oblique")) != 0,
        as_vector(field(plan, "sds")), as_units(field(plan, "groups"), estimator),
        as_vector(field(plan, "shares"))};
    const Index p = estimator.source().cols();
    if (comparison.reference.rows() != p || comparison.sds.size() != p)
      throw Failure("damaged_fit");
    const auto statistic = [&](Runtime& own, const Vector& drawn) {
      return group_loadings(own, estimator, comparison, drawn);
    };
    const Vector estimate = statistic(runtime, weights);
    Rcpp::RObject draws;
    resample(runtime, estimator.sample(), as_scheme(plan, estimator, weights), statistic,
             allocate_draws(runtime, draws, plan));
    return Rcpp::List::create(Named("estimate") = to_r(estimate), Named("draws") = draws);
  };
  return run_signed(table, options, context, job);
}
