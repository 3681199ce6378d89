// Checks a published matrix; see check_covariance() in R/fit-cov.R.
#include <cmath>

#include "api/bridge.h"

namespace briskpca {
namespace {

// Mirror entries may differ by this share of the product of their SDs.
constexpr double kMostAsymmetry = 1e-8;

SEXP bad_entry(const char* problem, Index row, Index column) {
  return Rcpp::List::create(Rcpp::Named("problem") = problem,
                            Rcpp::Named("at") = to_r_positions({row, column}));
}

}  // namespace
}  // namespace briskpca

// The symmetric matrix that a square double matrix stands for: a missing entry takes the value of
// its mirror image. The first bad entry gives a list instead: its `problem`, and where it is `at`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_symmetrize(SEXP given, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Operand x = as_operand(given);
    const Index p = x.cols;
    Vector sds(p);
    for (Index j = 0; j < p; ++j) {
      if (x(j, j) < 0) return bad_entry("negative_variance", j, j);
      sds(j) = std::sqrt(x(j, j));
    }
    Rcpp::RObject result;
    Map symmetric = allocate_matrix(runtime, result, p, p);
    for (Index j = 0; j < p; ++j) {
      for (Index i = j; i < p; ++i) {
        const double lower = std::isnan(x(i, j)) ? x(j, i) : x(i, j);
        const double upper = std::isnan(x(j, i)) ? lower : x(j, i);
        if (!std::isfinite(lower)) return bad_entry("not_finite", i, j);
        if (!std::isfinite(upper)) return bad_entry("not_finite", j, i);
        if (std::abs(lower - upper) > kMostAsymmetry * sds(i) * sds(j))
          return bad_entry("asymmetric", i, j);
        symmetric(i, j) = lower / 2 + upper / 2;
      }
      runtime.checkpoint();
    }
    mirror_lower(symmetric);
    return result;
  });
}
