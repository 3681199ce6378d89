// The squared scores as shares of their row or of their column; see R/loadings.R.
#include "api_bridge.h"

namespace briskpca {
namespace {

Eigen::Map<const Eigen::ArrayXXd> as_array(SEXP x) {
  const Operand values = as_operand(x);
  return {values.data, values.rows, values.cols};
}

}  // namespace
}  // namespace briskpca

// Each squared score over the row's squared distance, which is their sum if `distances` is empty.
// [[Rcpp::export(rng = false)]]
SEXP cpp_row_cos2(SEXP scores, SEXP distances, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const auto x = as_array(scores);
    const auto given = as_array(distances);
    if (given.size() > 0 && given.rows() != x.rows()) throw Failure("damaged_fit");
    Rcpp::RObject result;
    Map shares = allocate_matrix(runtime, result, x.rows(), x.cols());
    const Blocks blocks(x.rows(), kChunk, 8);
    runtime.for_each(blocks.count(), volume(x.rows(), x.cols(), 16), [&](Index b) {
      const auto [first, n] = blocks[b];
      const auto squares = x.middleRows(first, n).square();
      Eigen::ArrayXd totals = Eigen::ArrayXd::Zero(n);
      if (given.size() > 0) {
        totals = given.col(0).segment(first, n);
      } else {
        for (Index j = 0; j < x.cols(); ++j) totals += squares.col(j);
      }
      for (Index j = 0; j < x.cols(); ++j)
        shares.col(j).segment(first, n) = squares.col(j) / totals;
    });
    SHALLOW_DUPLICATE_ATTRIB(result, scores);
    return result;
  });
}

// Each weighted squared score over their sum in its column, or NA if that is zero. The `factors`
// bring the columns to unit size, and `weights` may be empty.
// [[Rcpp::export(rng = false)]]
SEXP cpp_row_contributions(SEXP scores, SEXP factors, SEXP weights, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const auto x = as_array(scores);
    const auto factor = as_array(factors);
    const auto w = as_array(weights);
    if (factor.size() != x.cols() || (w.size() > 0 && w.rows() != x.rows()))
      throw Failure("damaged_fit");
    Rcpp::RObject result;
    Map shares = allocate_matrix(runtime, result, x.rows(), x.cols());
    runtime.for_each(x.cols(), volume(x.rows(), x.cols(), 16), [&](Index j) {
      auto column = shares.col(j).array();
      column = (x.col(j) * factor(j)).square();
      if (w.size() > 0) column *= w.col(0);
      const double total = column.isNaN().select(0, column).sum();
      column *= total > 0 ? 1 / total : NA_REAL;
    });
    SHALLOW_DUPLICATE_ATTRIB(result, scores);
    return result;
  });
}
