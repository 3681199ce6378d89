// Rank and polychoric fits, and the analyses that start from a fit.
#include <utility>

#include "api/estimator.h"
#include "api/result.h"
#include "linalg/product.h"
#include "pca/distances.h"
#include "resampling/bootstrap.h"
#include "resampling/cross_validation.h"
#include "resampling/draws.h"
#include "resampling/parallel_analysis.h"
#include "resampling/signed_weights.h"

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_correlation(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_estimator(table, options, context, [&](Runtime& runtime, const Estimator& estimator) {
    Estimate estimate = estimator(runtime);
    Prepared& prepared = estimate.prepared;
    prepared.audit = estimator.audit();
    FitResult result(runtime, table);
    const Components fit = decompose_covariance(
        runtime, estimate.stored, prepared, as_truncation(options), result.loadings_allocator());
    if (Rf_asLogical(field(options, "scores")) != 0)
      result.add_scores(estimator.source(), prepared, fit, false);
    const Matrix score_covariance = product(
        runtime, fit.loadings.transpose(), estimator.pearson(runtime).times(runtime, fit.loadings));
    const std::vector<std::uint8_t>& ordinal = estimator.ordinal();
    return result.finish(
        prepared, fit,
        Rcpp::List::create(
            Named("negative_eigenvalues") = to_r(estimate.repair.negative_eigenvalues),
            Named("largest_change") = estimate.repair.largest_change,
            Named("correlations") = to_r_matrix(operand(estimate.stored)),
            Named("score_covariance") = to_r_matrix(operand(score_covariance)),
            Named("ordinal") = Rcpp::LogicalVector(ordinal.begin(), ordinal.end()),
            Named("filled_tables") = static_cast<int>(estimate.tables.filled),
            Named("extreme_columns") = to_r_positions(estimate.tables.extreme_columns)));
  });
}

// The fit of rows that have some negative weights.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_signed(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    Estimate estimate = reweighted(runtime, estimator, weights);
    Prepared& prepared = estimate.prepared;
    prepared.audit = estimator.audit();
    FitResult result(runtime, table);
    const Components fit =
        decompose_covariance(runtime, estimate.whole(runtime), prepared, as_truncation(options),
                             result.loadings_allocator());
    if (Rf_asLogical(field(options, "scores")) != 0)
      result.add_scores(estimator.source(), prepared, fit, false);
    Rcpp::List core =
        result.finish(prepared, fit,
                      Rcpp::List::create(Named("negative_eigenvalues") =
                                             to_r(estimate.repair.negative_eigenvalues),
                                         Named("largest_change") = estimate.repair.largest_change));
    core["efficiency"] = weights.mean() * weights.sum() / weights.squaredNorm();
    return core;
  };
  return run_signed(table, options, context, job);
}

// The analysed matrix divided by its trace, times `probes` unless that is NULL; the root of that
// trace; and the rows that count.
// [[Rcpp::export(rng = false)]]
SEXP cpp_analysed_matrix(SEXP table, SEXP options, SEXP probes, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    const Estimate estimate = signed_estimate(runtime, estimator, weights);
    const double total = estimate.diagonal().sum();
    Matrix shares =
        probes == R_NilValue ? estimate.whole(runtime) : estimate.times(runtime, as_matrix(probes));
    shares /= total;
    std::vector<Index> rows(estimator.sample().size());
    for (Index i = 0; i < estimator.sample().size(); ++i) rows[i] = estimator.sample().row(i);
    return Rcpp::List::create(Named("shares") = to_r_matrix(operand(shares)),
                              Named("total_sd") = std::sqrt(total) * estimate.prepared.unit,
                              Named("n") = estimate.prepared.count,
                              Named("used") = to_r_positions(rows));
  };
  return run_signed(table, options, context, job);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_rotation_matrix(SEXP loadings, SEXP settings, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    runtime.begin_stage("Rotating");
    return to_r_matrix(
        operand(rotation_matrix(runtime, as_matrix(loadings), as_rotation_method(settings))));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_bootstrap(SEXP table, SEXP options, SEXP plan, SEXP context) {
  using namespace briskpca;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    BootstrapPlan steps{as_matrix(field(plan, "reference")),
                        LoadingKind::kEigenvector,
                        {},
                        as_scheme(plan, estimator, weights)};
    if (steps.reference.rows() != estimator.source().cols()) throw Failure("damaged_fit");
    if (is_choice(plan, "type", "scaled")) steps.kind = LoadingKind::kScaled;
    if (is_choice(plan, "type", "correlation")) steps.kind = LoadingKind::kCorrelation;
    if (SEXP x = field(plan, "rotation"); x != R_NilValue) steps.rotation = as_rotation_method(x);
    Rcpp::RObject result;
    bootstrap(runtime, estimator, steps, allocate_draws(runtime, result, plan));
    return result;
  };
  return run_signed(table, options, context, job);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_shares(SEXP sds, double freedom, SEXP plan, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    Rcpp::RObject result;
    normal_shares(runtime, as_vector(sds), freedom, as_seed(plan),
                  allocate_draws(runtime, result, plan));
    return result;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_random_sign_shares(SEXP table, SEXP options, SEXP plan, SEXP context) {
  using namespace briskpca;
  const auto job = [&](Runtime& runtime, const Estimator& estimator, const Vector& weights) {
    SignPlan steps{as_seed(plan), weights, as_units(field(plan, "clusters"), estimator)};
    if (SEXP x = field(plan, "errors"); x != R_NilValue) steps.errors = as_matrix(x);
    steps.variables = as_variables(plan);
    Rcpp::RObject result;
    random_sign_shares(runtime, estimator, steps, allocate_draws(runtime, result, plan));
    return result;
  };
  return run_signed(table, options, context, job);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_cross_validate(SEXP table, SEXP options, SEXP plan, SEXP context) {
  using namespace briskpca;
  return run_estimator(table, options, context, [&](Runtime& runtime, const Estimator& estimator) {
    Rcpp::RObject result;
    cross_validate(runtime, estimator, as_units(field(plan, "clusters"), estimator), as_seed(plan),
                   allocate_draws(runtime, result, plan));
    return result;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_draw_quantiles(SEXP draws, double probability, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    return to_r(draw_quantiles(runtime, as_operand(draws), probability));
  });
}

// `model` is the list made by distance_model() in R/model-outliers.R.
// [[Rcpp::export(rng = false)]]
SEXP cpp_distances(SEXP table, SEXP model, bool shares, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Index n = source->rows();
    const Index p = source->cols();
    const Standardization columns = as_standardization(model, p);
    if (Rf_xlength(field(model, "per_sd")) != p) throw Failure("damaged_fit");
    Rcpp::RObject totals;
    Rcpp::RObject t2_shares;
    Rcpp::RObject q_shares;
    measure_distances(runtime, *source, columns,
                      {as_matrix(field(model, "whitening")), as_matrix(field(model, "pattern")),
                       as_matrix(field(model, "directions")), as_vector(field(model, "per_sd"))},
                      {allocate_matrix(runtime, totals, n, 4),
                       allocate_matrix(runtime, t2_shares, n, shares ? p : 0),
                       allocate_matrix(runtime, q_shares, n, shares ? p : 0)});
    SEXP names = shares ? field(model, "names") : R_NilValue;
    set_dimnames(t2_shares, R_NilValue, names);
    set_dimnames(q_shares, R_NilValue, names);
    return Rcpp::List::create(Named("totals") = totals, Named("t2_share") = t2_shares,
                              Named("q_share") = q_shares);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_symmetric_eigen(SEXP matrix, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Eigenpairs pairs = symmetric_eigen(runtime, as_matrix(matrix));
    return Rcpp::List::create(Rcpp::Named("values") = to_r(pairs.values),
                              Rcpp::Named("vectors") = to_r_matrix(operand(pairs.vectors)));
  });
}
