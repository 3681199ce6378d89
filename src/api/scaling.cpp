#include "api/bridge.h"
#include "models/optimal_scaling.h"

// `request` holds the arguments of optimal_values(), with the items as their `starts` and `sizes`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_optimal_values(SEXP request, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const auto starts = Rcpp::as<std::vector<int>>(field(request, "starts"));
    const auto sizes = Rcpp::as<std::vector<int>>(field(request, "sizes"));
    std::vector<Range> items(starts.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = {starts[i] - 1, sizes[i]};
    return to_r(optimal_values(
        runtime, as_matrix(field(request, "covariance")), as_vector(field(request, "means")), items,
        as_vector(field(request, "factors")), Rf_asInteger(field(request, "rank"))));
  });
}
