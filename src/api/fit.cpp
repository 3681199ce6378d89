#include <utility>

#include "api/result.h"
#include "covariance/definite.h"
#include "covariance/imputation.h"
#include "covariance/pairwise.h"
#include "data/observed.h"

namespace briskpca {
namespace {

using Rcpp::Named;

bool wants_scores(SEXP options) { return Rf_asLogical(field(options, "scores")) != 0; }

SEXP fit_rows(Runtime& runtime, const Source& source, SEXP table, SEXP options) {
  const Prepared prepared = prepare(runtime, source, as_preprocessing(options));
  FitResult result(runtime, table);
  const Components fit =
      decompose(runtime, source, prepared, as_truncation(options), result.loadings_allocator());
  if (wants_scores(options)) result.add_scores(source, prepared, fit, true);
  return result.finish(prepared, fit);
}

// The fit of pairwise covariances, with the scores of `scored` unless that is null.
SEXP fit_repaired(Runtime& runtime, PairwiseCovariance covariance, Prepared& prepared,
                  const Source* scored, SEXP table, SEXP options) {
  prepared.count = covariance.smallest_count;
  const Repair repair = repair_covariance(runtime, covariance.matrix);
  FitResult result(runtime, table);
  const Components fit = decompose_covariance(runtime, std::move(covariance.matrix), prepared,
                                              as_truncation(options), result.loadings_allocator());
  if (scored != nullptr) result.add_scores(*scored, prepared, fit, false);
  return result.finish(
      prepared, fit,
      Rcpp::List::create(Named("negative_eigenvalues") = to_r(repair.negative_eigenvalues),
                         Named("largest_change") = repair.largest_change));
}

SEXP fit_pairwise(Runtime& runtime, const Source& source, SEXP table, SEXP options) {
  const Preprocessing preprocessing = as_preprocessing(options);
  Prepared prepared = prepare_observed(runtime, source, preprocessing);
  return fit_repaired(runtime, pairwise_covariance(runtime, source, prepared, preprocessing),
                      prepared, wants_scores(options) ? &source : nullptr, table, options);
}

Imputation fit_imputation(Runtime& runtime, const Source& source, SEXP options) {
  const Preprocessing preprocessing = as_preprocessing(options);
  std::optional<Index> rank;
  if (SEXP x = field(options, "impute_rank"); x != R_NilValue) rank = Rf_asInteger(x);
  return {runtime, source, prepare_observed(runtime, source, preprocessing), preprocessing, rank};
}

Rcpp::List describe_imputer(const Imputation& imputation) {
  const Imputer imputer = imputation.imputer();
  return Rcpp::List::create(Named("center") = to_r(imputer.columns.center),
                            Named("scale") = to_r(imputer.columns.factor.cwiseInverse()),
                            Named("vectors") = to_r_matrix(operand(imputer.vectors)),
                            Named("shrinkage") = to_r(imputer.shrinkage),
                            Named("unrestricted") = imputation.unrestricted());
}

SEXP fit_imputed(Runtime& runtime, const Source& source, SEXP table, SEXP options) {
  const Imputation imputation = fit_imputation(runtime, source, options);
  Estimate estimate = imputation.estimate(runtime);
  const Prepared& prepared = estimate.prepared;
  const Truncation truncation = as_truncation(options);
  FitResult result(runtime, table);
  const Allocate allocate = result.loadings_allocator();
  const Components fit = estimate.rows != nullptr
                             ? decompose(runtime, *estimate.rows, prepared, truncation, allocate)
                             : decompose_covariance(runtime, std::move(estimate.stored), prepared,
                                                    truncation, allocate);
  if (wants_scores(options)) {
    const double min_observed = Rf_asReal(field(options, "min_observed"));
    // As it will be read back from its stored scales. Collinear columns magnify the last bit.
    Imputer imputer = imputation.imputer();
    imputer.columns.factor = imputer.columns.factor.cwiseInverse().cwiseInverse();
    result.add_scores(*fill_missing(runtime, source, imputer, min_observed), prepared, fit, false);
  }
  return result.finish(prepared, fit,
                       Rcpp::List::create(Named("imputer") = describe_imputer(imputation),
                                          Named("mean_shifts") = to_r(imputation.mean_shifts())));
}

// The preparation of data that have this covariance matrix, which becomes their A'A.
Prepared prepare_covariance(Matrix& covariance, Preprocessing options, double count) {
  // Two rows, one SD either side of the centre, have the right moments under divisor n.
  std::vector<ColumnSummary> summaries;
  for (Index j = 0; j < covariance.cols(); ++j) {
    const double sd = std::sqrt(covariance(j, j));
    summaries.push_back({0, 2, 0, sd * std::sqrt(2.0), -sd, sd});
  }
  const Vector center = std::exchange(options.center, {true, {}}).given;
  options.divide_by_n = true;
  Prepared prepared = standardize(Sample(2), summaries, options);
  if (center.size() > 0) prepared.normalized.center = center;
  prepared.count = count;
  const Vector factors = (prepared.scale * prepared.unit).cwiseInverse();
  covariance = factors.asDiagonal() * covariance * factors.asDiagonal();
  return prepared;
}

SEXP fit_published(Runtime& runtime, Matrix covariance, double count, SEXP table, SEXP options) {
  Prepared prepared = prepare_covariance(covariance, as_preprocessing(options), count);
  FitResult result(runtime, table);
  const PositivePart part =
      decompose_positive_part(runtime, std::move(covariance), prepared, as_truncation(options),
                              result.loadings_allocator());
  const Vector negative = part.negative_eigenvalues * (prepared.unit * prepared.unit);
  return result.finish(prepared, part.components,
                       Rcpp::List::create(Named("negative_eigenvalues") = to_r(negative)));
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) {
    const std::unique_ptr<Source> source = as_source(table);
    if (is_choice(options, "missing", "pairwise"))
      return fit_pairwise(runtime, *source, table, options);
    if (is_choice(options, "missing", "impute"))
      return fit_imputed(runtime, *source, table, options);
    return fit_rows(runtime, *source, table, options);
  });
}

// `pairs` is the field of that name in R/moments-pairs.R.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_pairs(SEXP table, SEXP pairs, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) {
    const Index p = Rf_asInteger(field(table, "p"));
    const auto part = [&](const char* name) {
      Matrix values = as_matrix(field(pairs, name));
      if (values.rows() != p || values.cols() != p) throw Failure("damaged_fit");
      return values;
    };
    const PairMoments moments{part("rows"), part("weight"), part("mean"), part("squares"),
                              part("cross")};
    const Preprocessing preprocessing = as_preprocessing(options);
    Prepared prepared = prepare_pairs(moments, preprocessing);
    return fit_repaired(runtime, pairwise_covariance(moments, prepared, preprocessing), prepared,
                        nullptr, table, options);
  });
}

// The model that fills missing values, without a fit.
// [[Rcpp::export(rng = false)]]
SEXP cpp_imputer(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    return describe_imputer(fit_imputation(runtime, *as_source(table), options));
  });
}

// The least and the greatest value of each column, in the rows that have weight.
// [[Rcpp::export(rng = false)]]
SEXP cpp_ranges(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Sample sample(source->rows(), as_preprocessing(options).weights, {});
    const std::vector<ColumnSummary> summaries = summarize_observed(runtime, *source, sample);
    Matrix ranges(source->cols(), 2);
    for (Index j = 0; j < ranges.rows(); ++j) ranges.row(j) << summaries[j].low, summaries[j].high;
    return to_r_matrix(operand(ranges));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_covariance(SEXP table, SEXP covariance, double count, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) {
    return fit_published(runtime, as_matrix(covariance), count, table, options);
  });
}
