// Describes a cohort; see R/model-drift-tests.R.
#include "api/bridge.h"
#include "data/observed.h"

// By column, over the values that it has: their `mean`, `sd` with divisor n and `kurtosis`, their
// `rows`, their effective `size`, and their `share` of the weight.
// [[Rcpp::export(rng = false)]]
SEXP cpp_describe(SEXP table, SEXP weights, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Sample sample(source->rows(), as_operand(weights).data, {});
    const std::vector<ColumnSummary> summaries = summarize_observed(runtime, *source, sample);
    if (!all_finite(summaries)) audit_finite(runtime, *source);
    const double total = sample.weight({0, sample.size()});
    Matrix found(6, source->cols());
    runtime.for_each(found.cols(), volume(sample.size(), found.cols(), 32), [&](Index j) {
      const ColumnSummary& column = summaries[j];
      const double sd = column.spread / std::sqrt(column.weight);
      const Tails tails = measure_tails(*source, j, sample, column.mean(), sd);
      const bool complete = tails.rows == sample.size();
      found.col(j) << (tails.rows > 0 ? column.mean() : kNaN), sd,
          tails.fourth_powers / column.weight, static_cast<double>(tails.rows),
          column.weight * column.weight / tails.squared_weights,
          complete ? 1 : column.weight / total;
    });
    using Rcpp::Named;
    const auto row = [&](Index i) { return to_r(found.row(i)); };
    return Rcpp::List::create(Named("mean") = row(0), Named("sd") = row(1),
                              Named("kurtosis") = row(2), Named("rows") = row(3),
                              Named("size") = row(4), Named("share") = row(5));
  });
}
