#include "api/result.h"
#include "covariance/filling.h"
#include "pca/scores.h"

namespace briskpca {
namespace {

// `transform` holds `center` and `scale`. To fill missing values, it also has an `imputer` and
// `min_observed`.
class NewRows {
 public:
  NewRows(Runtime& runtime, SEXP table, SEXP transform)
      : given_(as_source(table)), columns_(as_standardization(transform, given_->cols())) {
    SEXP stored = field(transform, "imputer");
    if (stored == R_NilValue) return;
    const Index p = given_->cols();
    const Imputer imputer{as_standardization(stored, p), as_matrix(field(stored, "vectors")),
                          as_vector(field(stored, "shrinkage"))};
    if (imputer.vectors.rows() != p || imputer.vectors.cols() != imputer.shrinkage.size())
      throw Failure("damaged_fit");
    audit_finite(runtime, *given_);
    filled_ = fill_missing(runtime, *given_, imputer, Rf_asReal(field(transform, "min_observed")));
  }

  const Source& source() const { return filled_ ? *filled_ : *given_; }
  const Standardization& columns() const { return columns_; }

 private:
  std::unique_ptr<Source> given_;
  std::unique_ptr<FilledSource> filled_;
  Standardization columns_;
};

}  // namespace
}  // namespace briskpca

// The standardised rows times `coefficients`, whose column names the result takes.
// [[Rcpp::export(rng = false)]]
SEXP cpp_project(SEXP table, SEXP transform, SEXP coefficients, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const NewRows rows(runtime, table, transform);
    const Operand v = as_operand(coefficients);
    if (v.rows != rows.source().cols() || v.cols == 0) throw Failure("damaged_fit");
    Rcpp::RObject result;
    const Map scores = allocate_matrix(runtime, result, rows.source().rows(), v.cols);
    project(runtime, rows.source(), rows.columns(), v, scores, nullptr);
    if (blank_incomplete_rows(runtime, scores, nullptr)) audit_finite(runtime, rows.source());
    set_dimnames(result, field(table, "row_names"),
                 Rf_GetColNames(Rf_getAttrib(coefficients, R_DimNamesSymbol)));
    return result;
  });
}

// The rows as a plain matrix in their own units.
// [[Rcpp::export(rng = false)]]
SEXP cpp_materialize(SEXP table, SEXP transform, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const NewRows rows(runtime, table, transform);
    const Index n = rows.source().rows();
    Rcpp::RObject result;
    Map values = allocate_matrix(runtime, result, n, rows.source().cols());
    const Sample all(n);
    runtime.for_each(n > 0 ? values.cols() : 0, 8 * volume(n, values.cols()), [&](Index j) {
      double* out = values.col(j).data();
      const double* x = rows.source().read(j, all, {0, n}, out);
      std::transform(x, x + n, out,
                     [](double value) { return std::isnan(value) ? NA_REAL : value; });
    });
    set_dimnames(result, field(table, "row_names"), field(table, "names"));
    return result;
  });
}
