// Rank and polychoric fits, and the analyses that start from a fit.
#include <utility>

#include "api/result.h"
#include "linalg/product.h"
#include "pca/distances.h"
#include "resampling/bootstrap.h"
#include "resampling/cross_validation.h"
#include "resampling/draws.h"
#include "resampling/parallel_analysis.h"
#include "resampling/signed_weights.h"

namespace briskpca {
namespace {

Spec as_spec(SEXP options) {
  Spec spec;
  spec.preprocessing = as_preprocessing(options);
  if (is_choice(options, "correlation", "spearman")) spec.correlation = Correlation::kSpearman;
  if (is_choice(options, "correlation", "polychoric")) spec.correlation = Correlation::kPolychoric;
  if (is_choice(options, "missing", "pairwise")) spec.missing = MissingRule::kPairwise;
  if (is_choice(options, "missing", "impute")) spec.missing = MissingRule::kImpute;
  if (SEXP x = field(options, "impute_rank"); x != R_NilValue) spec.impute_rank = Rf_asInteger(x);
  SEXP ordered = field(options, "ordered_factors");
  for (Index j = 0; j < Rf_xlength(ordered); ++j)
    spec.ordered_factors.push_back(INTEGER_ELT(ordered, j) - 1);
  if (SEXP x = field(options, "most_levels"); x != R_NilValue) spec.most_levels = Rf_asInteger(x);
  return spec;
}

// By column, its variable from 0; empty if each column is a variable.
std::vector<int> as_variables(SEXP list) {
  SEXP given = field(list, "variables");
  std::vector<int> variables(Rf_xlength(given));
  for (Index j = 0; j < Rf_xlength(given); ++j) variables[j] = INTEGER_ELT(given, j) - 1;
  return variables;
}

RotationMethod as_rotation_method(SEXP settings) {
  RotationMethod method{Criterion::kVarimax, Rf_asLogical(field(settings, "normalize")) != 0,
                        Rf_asReal(field(settings, "power"))};
  for (std::size_t c = 0; c < kCriterionNames.size(); ++c) {
    if (is_choice(settings, "method", kCriterionNames[c]))
      method.criterion = static_cast<Criterion>(c);
  }
  method.variables = as_variables(settings);
  return method;
}

std::uint64_t as_seed(SEXP plan) {
  return static_cast<std::uint64_t>(Rf_asReal(field(plan, "seed")));
}

// Runs job(runtime, estimator) on the rows of a table.
template <class Job>
SEXP run_estimator(SEXP table, SEXP options, SEXP context, const Job& job) {
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    return job(runtime, Estimator(runtime, *source, as_spec(options)));
  });
}

// Runs job(runtime, estimator, weights) for a job that allows negative weights. The estimator has
// their magnitudes, and `weights` are those of its sample's members, with their signs.
template <class Job>
SEXP run_signed(SEXP table, SEXP options, SEXP context, const Job& job) {
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    Spec spec = as_spec(options);
    const double* given = spec.preprocessing.weights;
    Vector magnitudes;
    if (given != nullptr) {
      magnitudes = Vector::Map(given, source->rows()).cwiseAbs();
      spec.preprocessing.weights = magnitudes.data();
    }
    const Estimator estimator(runtime, *source, std::move(spec));
    Vector weights = Vector::Ones(estimator.sample().size());
    for (Index i = 0; given != nullptr && i < weights.size(); ++i)
      weights(i) = given[estimator.sample().row(i)];
    return job(runtime, estimator, weights);
  });
}

// R's numbers from 1, one for each member of the sample, as numbers from 0. NULL gives none.
std::vector<int> as_units(SEXP units, const Estimator& estimator) {
  if (units == R_NilValue) return {};
  auto numbers = Rcpp::as<std::vector<int>>(units);
  if (static_cast<Index>(numbers.size()) != estimator.sample().size()) throw Failure("damaged_fit");
  for (int& number : numbers) --number;
  return numbers;
}

// `plan` gives the number of `draws`, and the `width` of the result of each.
Map allocate_draws(Runtime& runtime, Rcpp::RObject& result, SEXP plan) {
  return allocate_matrix(runtime, result, Rf_asInteger(field(plan, "draws")),
                         Rf_asInteger(field(plan, "width")));
}

}  // namespace
}  // namespace briskpca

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
    BootstrapPlan steps{
        as_matrix(field(plan, "reference")), LoadingKind::kEigenvector, {}, as_seed(plan), weights};
    if (steps.reference.rows() != estimator.source().cols()) throw Failure("damaged_fit");
    if (is_choice(plan, "type", "scaled")) steps.kind = LoadingKind::kScaled;
    if (is_choice(plan, "type", "correlation")) steps.kind = LoadingKind::kCorrelation;
    if (SEXP x = field(plan, "rotation"); x != R_NilValue) steps.rotation = as_rotation_method(x);
    if (SEXP x = field(plan, "replicates"); x != R_NilValue) steps.replicates = as_operand(x);
    SEXP stages = field(plan, "stages");
    for (Index s = 0; s < Rf_xlength(stages); ++s) {
      SEXP stage = VECTOR_ELT(stages, s);
      steps.stages.push_back({as_units(field(stage, "units"), estimator),
                              Rcpp::as<std::vector<int>>(field(stage, "strata")),
                              as_vector(field(stage, "reach"))});
    }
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
SEXP cpp_distances(SEXP table, SEXP model, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Index n = source->rows();
    const Index p = source->cols();
    const Standardization columns = as_standardization(model, p);
    Rcpp::RObject totals;
    Rcpp::RObject t2_shares;
    Rcpp::RObject q_shares;
    measure_distances(
        runtime, *source, columns,
        {as_matrix(field(model, "whitening")), as_matrix(field(model, "pattern")),
         as_matrix(field(model, "directions"))},
        {allocate_matrix(runtime, totals, n, 2), allocate_matrix(runtime, t2_shares, n, p),
         allocate_matrix(runtime, q_shares, n, p)});
    set_dimnames(t2_shares, R_NilValue, field(model, "names"));
    set_dimnames(q_shares, R_NilValue, field(model, "names"));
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
