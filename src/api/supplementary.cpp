#include "pca/supplementary.h"

#include "api/bridge.h"

namespace briskpca {
namespace {

void require_length(SEXP column, Index rows) {
  if (Rf_xlength(column) != rows) Rcpp::stop("A column's length is not the number of rows.");
}

ScoredRows as_scored_rows(SEXP scores, SEXP weights) {
  return {as_operand(scores), weights == R_NilValue ? nullptr : as_operand(weights).data};
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_correlations(SEXP scores, SEXP columns, SEXP weights, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const ScoredRows rows = as_scored_rows(scores, weights);
    std::vector<const double*> values(Rf_xlength(columns));
    for (Index c = 0; c < Rf_xlength(columns); ++c) {
      require_length(VECTOR_ELT(columns, c), rows.scores.rows);
      values[c] = as_operand(VECTOR_ELT(columns, c)).data;
    }
    return to_r_matrix(operand(correlate(runtime, rows, values)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_group_centers(SEXP scores, SEXP groups, SEXP weights, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const ScoredRows rows = as_scored_rows(scores, weights);
    require_length(groups, rows.scores.rows);
    const GroupCenters centers =
        group_centers(runtime, rows, static_cast<const int*>(data_of(groups)), Rf_nlevels(groups));
    return Rcpp::List::create(Rcpp::Named("means") = to_r_matrix(operand(centers.means)),
                              Rcpp::Named("n") = centers.sizes,
                              Rcpp::Named("weight") = to_r(centers.weights));
  });
}
