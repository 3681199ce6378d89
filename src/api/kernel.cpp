#include <cmath>

#include "api/result.h"
#include "data/rows.h"
#include "linalg/product.h"
#include "models/kernel_pca.h"

namespace briskpca {
namespace {

using Rcpp::Named;

// `kernel` is the list made by kernel_settings() in R/fit-kernel-settings.R.
KernelFunction as_kernel_function(SEXP kernel) {
  KernelFunction function;
  for (std::size_t k = 0; k < KernelFunction::kNames.size(); ++k) {
    if (is_choice(kernel, "name", KernelFunction::kNames[k]))
      function.kind = static_cast<KernelFunction::Kind>(k);
  }
  if (SEXP x = field(kernel, "degree"); x != R_NilValue) function.degree = Rf_asInteger(x);
  if (SEXP x = field(kernel, "offset"); x != R_NilValue) function.offset = Rf_asReal(x);
  return function;
}

// `unit` is that of the scores, and `n` the number of rows.
Rcpp::List kernel_result(const KernelComponents& fit, double unit, Index n) {
  return Rcpp::List::create(
      Named("coefficients") = to_r_matrix(operand(Matrix(fit.coefficients * unit))),
      Named("means") = to_r(fit.means),
      Named("sdev") = to_r((fit.values / static_cast<double>(n - 1)).cwiseSqrt() * unit),
      Named("contribution") = to_r(fit.values / fit.total),
      Named("negative_share") = std::abs(fit.negative) / fit.total,
      Named("negative_eigenvalue") = fit.lowest / static_cast<double>(n - 1), Named("n") = n);
}

// Applies the sign rule to `deciding`, and the same signs to the coefficients.
void orient_by(Matrix deciding, Matrix& coefficients) {
  for (Index j = 0; j < deciding.cols(); ++j) {
    coefficients.col(j) *= orient(deciding.col(j).data(), deciding.rows());
  }
}

SEXP fit_kernel(Runtime& runtime, SEXP table, SEXP options, SEXP kernel) {
  const std::unique_ptr<Source> source = as_source(table);
  const Prepared prepared = prepare(runtime, *source, as_preprocessing(options));
  // Rows are stored multiplied by `stretch`, which is the root of gamma where there is one.
  const auto stretched = [&](double stretch) {
    return Standardization{prepared.normalized.center, stretch * prepared.scale.cwiseInverse()};
  };
  const KernelFunction function = as_kernel_function(kernel);
  const bool linear = function.kind == KernelFunction::Kind::kLinear;
  double stretch = 1 / prepared.unit;
  if (SEXP gamma = field(kernel, "gamma"); gamma != R_NilValue) {
    stretch = std::sqrt(Rf_asReal(gamma));
  } else if (!linear) {
    stretch /= median_distance(runtime, *source->standardized(prepared.sample, stretched(stretch)));
  }
  const Standardization columns = stretched(stretch);
  const std::unique_ptr<Operator> a = source->standardized(prepared.sample, columns);

  SEXP landmarks = field(kernel, "landmarks");
  const bool exact = landmarks == R_NilValue;
  const Matrix rows = draw_rows(runtime, *a, exact ? a->rows() : Rf_asInteger(landmarks));
  const KernelBasis basis(function, operand(rows));
  const Index rank = as_truncation(options).rank;
  KernelComponents fit = exact ? exact_kernel_pca(runtime, *a, basis, rank)
                               : nystrom_pca(runtime, *a, basis, operand(rows), rank);
  // The linear kernel has loadings, and takes the signs that ordinary PCA gives them.
  orient_by(linear ? product(runtime, rows.transpose(), fit.coefficients) : fit.coefficients,
            fit.coefficients);

  return Rcpp::List::create(
      Named("components") = kernel_result(fit, linear ? prepared.unit : 1, a->rows()),
      Named("basis") = to_r_matrix(operand(rows)), Named("stretch") = stretch,
      Named("center") = to_r(columns.center), Named("scale") = to_r(prepared.scale),
      Named("gaps") = Rcpp::RObject(missing_summary(prepared, field(table, "names"))));
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_fit(SEXP table, SEXP options, SEXP kernel, SEXP context) {
  using namespace briskpca;
  return run_job(context,
                 [&](Runtime& runtime) { return fit_kernel(runtime, table, options, kernel); });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_precomputed(SEXP table, int rank, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    KernelComponents fit = precomputed_kernel_pca(runtime, *source, rank);
    orient_by(fit.coefficients, fit.coefficients);
    return kernel_result(fit, 1, source->rows());
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_scores(SEXP table, SEXP transform, SEXP fit, SEXP stored, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Standardization columns = as_standardization(transform, source->cols());
    const Operand rows = as_operand(field(fit, "basis"));
    const Operand coefficients = as_operand(stored);
    const Vector means = as_vector(field(fit, "kernel_means"));
    if (rows.cols != source->cols() || rows.rows != coefficients.rows ||
        rows.rows != means.size() || rows.rows == 0 || coefficients.cols == 0) {
      throw Failure("damaged_fit");
    }
    Rcpp::RObject result;
    const Map scores = allocate_matrix(runtime, result, source->rows(), coefficients.cols);
    const KernelBasis basis(as_kernel_function(field(fit, "kernel")), rows);
    const Sample all(source->rows());
    if (all.size() > 0)
      basis.score(runtime, *source->standardized(all, columns), means, coefficients, scores);
    if (blank_incomplete_rows(runtime, scores, nullptr)) audit_finite(runtime, *source);
    set_dimnames(result, field(table, "row_names"),
                 Rf_GetColNames(Rf_getAttrib(stored, R_DimNamesSymbol)));
    return result;
  });
}
