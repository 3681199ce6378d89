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

SEXP fit_rows(Runtime& runtime, const Source& source, const Prepared& prepared, SEXP table,
              SEXP options, SEXP details) {
  FitResult result(runtime, table);
  const Components fit =
      decompose(runtime, source, prepared, as_truncation(options), result.loadings_allocator());
  if (wants_scores(options)) result.add_scores(source, prepared, fit, true);
  return result.finish(prepared, fit, details);
}

SEXP fit_pairwise(Runtime& runtime, const Source& source, SEXP table, SEXP options) {
  const Preprocessing preprocessing = as_preprocessing(options);
  Prepared prepared = prepare_observed(runtime, source, preprocessing);
  PairwiseCovariance covariance = pairwise_covariance(runtime, source, prepared, preprocessing);
  prepared.count = covariance.smallest_count;
  const Repair repair = repair_covariance(runtime, covariance.matrix);

  FitResult result(runtime, table);
  const Components fit = decompose_covariance(runtime, std::move(covariance.matrix), prepared,
                                              as_truncation(options), result.loadings_allocator());
  if (wants_scores(options)) result.add_scores(source, prepared, fit, false);
  return result.finish(
      prepared, fit,
      Rcpp::List::create(Named("negative_eigenvalues") = to_r(repair.negative_eigenvalues),
                         Named("largest_change") = repair.largest_change));
}

SEXP fit_imputed(Runtime& runtime, const Source& source, SEXP table, SEXP options) {
  const Preprocessing preprocessing = as_preprocessing(options);
  Prepared observed = prepare_observed(runtime, source, preprocessing);
  FilledSource filled(runtime, source, observed.normalized.center);
  std::optional<Index> rank;
  if (SEXP x = field(options, "impute_rank"); x != R_NilValue) rank = Rf_asInteger(x);
  const Imputation imputation = impute(runtime, filled, std::move(observed), preprocessing, rank);
  return fit_rows(
      runtime, filled, imputation.prepared, table, options,
      Rcpp::List::create(Named("vectors") = to_r_matrix(operand(imputation.model.vectors)),
                         Named("shrinkage") = to_r(imputation.model.shrinkage),
                         Named("iterations") = imputation.iterations));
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
    const Prepared prepared = prepare(runtime, *source, as_preprocessing(options));
    return fit_rows(runtime, *source, prepared, table, options, R_NilValue);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_covariance(SEXP table, SEXP covariance, double count, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) {
    return fit_published(runtime, as_matrix(covariance), count, table, options);
  });
}
