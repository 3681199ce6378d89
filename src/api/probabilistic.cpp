#include "models/probabilistic.h"

#include <cmath>

#include "api/result.h"
#include "data/observed.h"

namespace briskpca {
namespace {

ProbabilisticFit fit_probabilistic(Runtime& runtime, const Source& source, Prepared& prepared,
                                   Index rank, SEXP options) {
  if (rank > prepared.sample.size() - 2) throw Failure("no_noise");
  const bool partial = is_choice(options, "missing", "impute") && has_partial_rows(prepared);
  if (!is_choice(options, "method", "em") && !partial)
    return closed_form(runtime, source, prepared, rank);
  return expectation_maximization(runtime, source, prepared, rank,
                                  Rf_asInteger(field(options, "max_iter")));
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_probabilistic_fit(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Preprocessing preprocessing = as_preprocessing(options);
    Prepared prepared = is_choice(options, "missing", "impute")
                            ? prepare_observed(runtime, *source, preprocessing)
                            : prepare(runtime, *source, preprocessing);
    const Index rank = as_truncation(options).rank;
    ProbabilisticFit fit = fit_probabilistic(runtime, *source, prepared, rank, options);
    auto loadings = fit.pairs.vectors.leftCols(rank);
    for (Index j = 0; j < rank; ++j) orient(loadings.col(j).data(), loadings.rows());
    const Vector values = fit.pairs.values.head(rank);
    return Rcpp::List::create(
        Named("loadings") = to_r_matrix(operand(loadings)),
        Named("sdev") = to_r(values.cwiseSqrt() * prepared.unit),
        Named("contribution") = to_r(values / fit.total),
        Named("other_shares") =
            to_r(fit.pairs.values.tail(fit.pairs.values.size() - rank) / fit.total),
        Named("column_sd") = to_r(prepared.column_squares.cwiseSqrt() * prepared.unit),
        Named("center") = to_r(prepared.normalized.center), Named("scale") = to_r(prepared.scale),
        Named("n") = prepared.count,
        Named("gaps") = Rcpp::RObject(missing_summary(prepared, field(table, "names"))),
        Named("noise_sd") = std::sqrt(fit.noise) * prepared.unit, Named("unit") = prepared.unit,
        Named("log_likelihoods") = fit.log_likelihoods);
  });
}
