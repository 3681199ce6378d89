// What the jobs that repeat a fit read from R.
#pragma once

#include <utility>

#include "api/bridge.h"
#include "resampling/bootstrap.h"

namespace briskpca {

inline Spec as_spec(SEXP options) {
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
inline std::vector<int> as_variables(SEXP list) {
  SEXP given = field(list, "variables");
  std::vector<int> variables(Rf_xlength(given));
  for (Index j = 0; j < Rf_xlength(given); ++j) variables[j] = INTEGER_ELT(given, j) - 1;
  return variables;
}

inline RotationMethod as_rotation_method(SEXP settings) {
  RotationMethod method{Criterion::kVarimax, Rf_asLogical(field(settings, "normalize")) != 0,
                        Rf_asReal(field(settings, "power"))};
  for (std::size_t c = 0; c < kCriterionNames.size(); ++c) {
    if (is_choice(settings, "method", kCriterionNames[c]))
      method.criterion = static_cast<Criterion>(c);
  }
  if (SEXP x = field(settings, "target"); x != R_NilValue) {
    method.target = as_matrix(x);
    method.units = as_vector(Rf_getAttrib(x, Rf_install("units")));
  }
  method.variables = as_variables(settings);
  return method;
}

inline std::uint64_t as_seed(SEXP plan) {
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
inline std::vector<int> as_units(SEXP units, const Estimator& estimator) {
  if (units == R_NilValue) return {};
  auto numbers = Rcpp::as<std::vector<int>>(units);
  if (static_cast<Index>(numbers.size()) != estimator.sample().size()) throw Failure("damaged_fit");
  for (int& number : numbers) --number;
  return numbers;
}

inline Scheme as_scheme(SEXP plan, const Estimator& estimator, const Vector& weights) {
  Scheme scheme{as_seed(plan), weights};
  if (SEXP x = field(plan, "replicates"); x != R_NilValue) scheme.replicates = as_operand(x);
  SEXP stages = field(plan, "stages");
  for (Index s = 0; s < Rf_xlength(stages); ++s) {
    SEXP stage = VECTOR_ELT(stages, s);
    scheme.stages.push_back({as_units(field(stage, "units"), estimator),
                             Rcpp::as<std::vector<int>>(field(stage, "strata")),
                             as_vector(field(stage, "reach"))});
  }
  return scheme;
}

// `plan` gives the number of `draws`, and the `width` of the result of each.
inline Map allocate_draws(Runtime& runtime, Rcpp::RObject& result, SEXP plan) {
  return allocate_matrix(runtime, result, Rf_asInteger(field(plan, "draws")),
                         Rf_asInteger(field(plan, "width")));
}

}  // namespace briskpca
