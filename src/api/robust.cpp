#include "models/robust.h"

#include "api/result.h"
#include "covariance/univariate.h"

// [[Rcpp::export(rng = false)]]
SEXP cpp_robust_fit(SEXP table, SEXP options, double coverage, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Preprocessing preprocessing = as_preprocessing(options);
    const Prepared prepared = prepare(runtime, *source, preprocessing);
    const ChiSquared chi_squared{[](double p, double df) { return R::qchisq(p, df, 1, 0); },
                                 [](double q, double df) { return R::pchisq(q, df, 1, 0); }};
    const RobustComponents fit =
        robust_pca(runtime, *source, prepared, preprocessing.scale.estimated,
                   as_truncation(options), coverage, chi_squared);
    return Rcpp::List::create(
        Named("loadings") = to_r_matrix(operand(fit.loadings)), Named("sdev") = to_r(fit.sds),
        Named("contribution") = to_r(fit.contributions), Named("center") = to_r(fit.center),
        Named("scale") = to_r(fit.scale), Named("n") = prepared.count, Named("cover") = fit.cover,
        Named("column_sd") = to_r(fit.column_sds), Named("held_out") = to_r(fit.held_out),
        Named("uniform_columns") = to_r_positions(fit.uniform_columns),
        Named("gaps") = Rcpp::RObject(missing_summary(prepared, field(table, "names"))));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_orthogonal_distances(SEXP table, SEXP transform, SEXP loadings, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Standardization columns = as_standardization(transform, source->cols());
    const Operand v = as_operand(loadings);
    if (v.rows != source->cols() || v.cols == 0) throw Failure("damaged_fit");
    if (source->rows() == 0) return Rcpp::NumericVector(0);
    Vector distances =
        orthogonal_distances(runtime, *source->standardized(Sample(source->rows()), columns), v);
    blank_incomplete_rows(runtime, distances, nullptr);
    return to_r(distances);
  });
}

// The robust centre and spread of the distances to the power 2/3.
// [[Rcpp::export(rng = false)]]
SEXP cpp_orthogonal_location(SEXP distances) {
  using namespace briskpca;
  const auto [center, spread] = median_location(as_vector(distances).array().pow(2.0 / 3));
  return Rcpp::NumericVector::create(center, spread);
}
