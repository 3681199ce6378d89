#include "models/sparse.h"

#include "api/bridge.h"

// `request` is the list made by sparse_request() in R/fit-sparse.R.
// [[Rcpp::export(rng = false)]]
SEXP cpp_sparse_fit(SEXP vectors, SEXP values, SEXP request, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Eigenpairs pairs{as_vector(values), as_matrix(vectors)};
    const SparseRequest wanted{
        as_vector(field(request, "amounts")), is_choice(request, "by", "nonzero"),
        Rf_asReal(field(request, "ridge")), Rf_asInteger(field(request, "max_iter")),
        Rf_asInteger(field(request, "most_nonzero"))};
    if (pairs.values.size() != pairs.vectors.cols() || wanted.amounts.size() > pairs.values.size())
      throw Failure("damaged_fit");
    const SparseComponents fit = sparse_pca(runtime, pairs, wanted);
    return Rcpp::List::create(Named("loadings") = to_r_matrix(operand(fit.loadings)),
                              Named("covariance") = to_r_matrix(operand(fit.covariance)),
                              Named("adjusted") = to_r(fit.adjusted),
                              Named("iterations") = fit.iterations);
  });
}
