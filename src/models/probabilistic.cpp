#include "models/probabilistic.h"

#include <utility>

#include "covariance/em.h"

namespace briskpca {

ProbabilisticFit closed_form(Runtime& runtime, const Source& source, const Prepared& prepared,
                             Index rank) {
  Eigenpairs pairs = leading_pairs(runtime, source, prepared, rank);
  const double total = prepared.column_squares.sum();
  const double noise = noise_variance(pairs.values, rank, total, source.cols());
  return {std::move(pairs), total, noise};
}

ProbabilisticFit expectation_maximization(Runtime& runtime, const Source& source,
                                          Prepared& prepared, Index rank, int most_iterations) {
  const Standardization columns{prepared.normalized.center,
                                (prepared.scale * prepared.unit).cwiseInverse()};
  EmPlan plan{rank, most_iterations};
  plan.mean_variance = prepared.column_squares.mean();
  EmFit fit = maximize_likelihood(runtime, source, prepared.sample, columns, plan);
  prepared.normalized.center += fit.model.mean.cwiseQuotient(columns.factor);
  return {std::move(fit.model.pairs), fit.variances.sum(), fit.model.noise,
          std::move(fit.log_likelihoods)};
}

}  // namespace briskpca
