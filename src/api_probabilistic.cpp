#include <numeric>
#include <utility>

#include "api_result.h"
#include "data/observed.h"
#include "models/probabilistic.h"

namespace briskpca {
namespace {

// Whether some row has both values and gaps.
bool has_partial_rows(const Source& source, const Prepared& prepared) {
  if (!prepared.audit) return false;
  const std::vector<Index>& missing = prepared.audit->missing;
  const Index omitted = source.rows() - prepared.sample.size();
  return std::accumulate(missing.begin(), missing.end(), Index{0}) > omitted * source.cols();
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_probabilistic_fit(SEXP table, SEXP options, SEXP engine) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Preprocessing preprocessing = as_preprocessing(options);
    Prepared prepared = is_choice(options, "missing", "impute")
                            ? prepare_observed(runtime, *source, preprocessing)
                            : prepare(runtime, *source, preprocessing);
    const Truncation truncation = as_truncation(options);
    if (truncation.rank > prepared.sample.size() - 2) throw Failure("no_noise");

    const bool by_em = is_choice(options, "method", "em") || has_partial_rows(*source, prepared);
    ExpectedMoments moments;
    if (by_em) {
      if (source->cols() > Rf_asInteger(field(options, "most_columns"))) throw Failure("too_large");
      moments = expectation_maximization(runtime, *source, prepared, truncation.rank,
                                         Rf_asInteger(field(options, "max_iter")));
    }
    FitResult result(runtime, table);
    const Allocate allocate = result.loadings_allocator();
    const Components fit = by_em ? decompose_covariance(runtime, std::move(moments.covariance),
                                                        prepared, truncation, allocate)
                                 : decompose(runtime, *source, prepared, truncation, allocate);
    const double noise = noise_variance(fit.spectrum.pairs.values, truncation.rank,
                                        prepared.column_squares.sum(), source->cols());
    return result.finish(prepared, fit,
                         Rcpp::List::create(Named("noise_sd") = std::sqrt(noise) * prepared.unit,
                                            Named("unit") = prepared.unit,
                                            Named("log_likelihoods") = moments.log_likelihoods));
  });
}
