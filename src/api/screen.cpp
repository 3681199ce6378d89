// The passes that the screen of a table needs; see R/screen-values.R.
#include "data/screen.h"

#include "api/result.h"
#include "data/observed.h"

// [[Rcpp::export(rng = false)]]
SEXP cpp_profile(SEXP table, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Sample all(source->rows());
    const std::vector<ColumnSummary> summaries = source->summarize(runtime, all);
    return column_profile(all_finite(summaries) ? summaries
                                                : summarize_observed(runtime, *source, all));
  });
}

// The values of some rows in some columns, all counted from 1.
// [[Rcpp::export(rng = false)]]
SEXP cpp_cell_values(SEXP table, const std::vector<int>& rows, const std::vector<int>& columns,
                     SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& /*runtime*/) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Sample all(source->rows());
    Matrix values(rows.size(), columns.size());
    for (Index j = 0; j < values.cols(); ++j) {
      for (Index i = 0; i < values.rows(); ++i)
        values(i, j) = *source->read(columns[j] - 1, all, {rows[i] - 1, 1}, &values(i, j));
    }
    return to_r_matrix(operand(values));
  });
}

// The StrayCodes of each `column` that has some, given the `profile` of all.
// [[Rcpp::export(rng = false)]]
SEXP cpp_stray_codes(SEXP table, SEXP profile, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Vector low = as_vector(field(profile, "low"));
    const Vector high = as_vector(field(profile, "high"));
    const std::vector<Index> suspects = which(source->cols(), [&](Index j) {
      return is_conventional_code(low(j)) || is_conventional_code(high(j));
    });
    const auto count = static_cast<Index>(suspects.size());
    std::vector<StrayCodes> found(count);
    runtime.for_each(count, volume(source->rows(), count), [&](Index s) {
      found[s] = find_stray_codes(*source, suspects[s], low(suspects[s]), high(suspects[s]));
    });
    const std::vector<Index> hits = which(count, [&](Index s) { return !found[s].codes.empty(); });
    Rcpp::List result(hits.size());
    for (Index h = 0; h < result.size(); ++h) {
      const StrayCodes& strays = found[hits[h]];
      result[h] = Rcpp::List::create(Named("column") = static_cast<int>(suspects[hits[h]] + 1),
                                     Named("codes") = strays.codes, Named("rows") = strays.rows,
                                     Named("certain") = strays.certain);
    }
    return result;
  });
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_conventional_code(double x) { return briskpca::is_conventional_code(x); }
