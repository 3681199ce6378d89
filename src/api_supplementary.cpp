#include "api_bridge.h"
#include "models/supplementary.h"

// [[Rcpp::export(rng = false)]]
SEXP cpp_correlations(SEXP scores, SEXP column, SEXP weights, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    return to_r(
        correlate(runtime, as_operand(scores), as_operand(column).data, as_operand(weights).data));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_group_means(SEXP scores, const Rcpp::IntegerVector& groups, int group_count, SEXP weights,
                     SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    return to_r_matrix(operand(group_means(runtime, as_operand(scores), groups.begin(), group_count,
                                           as_operand(weights).data)));
  });
}
