#include "api/result.h"
#include "covariance/pairwise.h"
#include "data/observed.h"
#include "pca/moment_pca.h"

namespace briskpca {
namespace {

// `sums` is the field of that name in R/moments-summary.R.
Moments as_moments(SEXP sums) {
  Moments moments{Rf_asReal(field(sums, "rows")),   Rf_asReal(field(sums, "weight")),
                  as_vector(field(sums, "mean")),   as_vector(field(sums, "remainder")),
                  as_vector(field(sums, "spread")), as_matrix(field(sums, "correlation"))};
  const Index p = moments.cols();
  if (moments.remainder.size() != p || moments.spread.size() != p ||
      moments.correlation.rows() != p || moments.correlation.cols() != p) {
    throw Failure("damaged_fit");
  }
  return moments;
}

Rcpp::List moments_to_r(const Moments& moments) {
  using Rcpp::Named;
  return Rcpp::List::create(Named("rows") = moments.rows, Named("weight") = moments.weight,
                            Named("mean") = to_r(moments.mean),
                            Named("remainder") = to_r(moments.remainder),
                            Named("spread") = to_r(moments.spread),
                            Named("correlation") = to_r_matrix(operand(moments.correlation)));
}

}  // namespace
}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_moments(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Batch batch = read_batch(runtime, *source, as_preprocessing(options));
    const Audit audit = batch.audit.value_or(Audit(0, source->cols()));
    const auto omitted = std::count(audit.incomplete.begin(), audit.incomplete.end(), 1);
    return Rcpp::List::create(
        Rcpp::Named("sums") = moments_to_r(batch_moments(runtime, *source, batch)),
        Rcpp::Named("profile") = Rcpp::RObject(column_profile(batch.summaries)),
        Rcpp::Named("efficiency") = batch.sample.efficiency(),
        Rcpp::Named("omitted") = static_cast<double>(omitted),
        Rcpp::Named("cells") = Rcpp::NumericVector(audit.missing.begin(), audit.missing.end()));
  });
}

// As cpp_moments(), with the `pairs` of columns in place of the sums of complete rows.
// [[Rcpp::export(rng = false)]]
SEXP cpp_pair_moments(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Audit audit = audit_finite(runtime, *source);
    const std::vector<std::uint8_t> empty = empty_rows(runtime, *source, audit);
    const Sample sample(source->rows(), as_preprocessing(options).weights, empty);
    const PairMoments pairs = pair_moments(runtime, *source, sample, audit);
    const auto matrix = [](const Matrix& x) { return to_r_matrix(operand(x)); };
    return Rcpp::List::create(
        Named("sums") = Rcpp::List::create(
            Named("rows") = static_cast<double>(sample.size()),
            Named("weight") = sample.weight({0, sample.size()}) * sample.largest_weight()),
        Named("pairs") = Rcpp::List::create(
            Named("rows") = matrix(pairs.rows), Named("weight") = matrix(pairs.weight),
            Named("mean") = matrix(pairs.mean), Named("squares") = matrix(pairs.squares),
            Named("cross") = matrix(pairs.cross)),
        Named("efficiency") = sample.efficiency(),
        Named("omitted") = static_cast<double>(std::count(empty.begin(), empty.end(), 1)),
        Named("cells") = Rcpp::NumericVector(audit.missing.begin(), audit.missing.end()));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_merge_moments(SEXP table, SEXP a, SEXP b, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& /*runtime*/) -> SEXP {
    const Moments first = as_moments(a);
    const Moments second = as_moments(b);
    const Index p = Rf_asInteger(field(table, "p"));
    if (first.cols() != p || second.cols() != p) throw Failure("damaged_fit");
    return moments_to_r(merge_moments(first, second));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_moments(SEXP table, SEXP sums, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Moments moments = as_moments(sums);
    const Prepared prepared = prepare_moments(moments, as_preprocessing(options));
    FitResult result(runtime, table);
    const MomentFit fit = decompose_moments(runtime, moments, prepared, as_truncation(options),
                                            result.loadings_allocator());
    if (fit.wanted == 0) return result.finish(prepared, fit.components);
    const Rcpp::IntegerVector withheld = to_r_positions(
        which(fit.wanted, [&](Index j) { return j >= fit.components.spectrum.kept(); }));
    return result.finish(prepared, fit.components,
                         Rcpp::List::create(Rcpp::Named("withheld") = withheld));
  });
}

// What a second pass applies to each row, and the sum of squares that it should then find.
// [[Rcpp::export(rng = false)]]
SEXP cpp_plan_second_pass(SEXP table, SEXP sums, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Moments moments = as_moments(sums);
    if (moments.cols() != Rf_asInteger(field(table, "p"))) throw Failure("damaged_fit");
    const Prepared prepared = prepare_moments(moments, as_preprocessing(options));
    const Eigenpairs pairs = symmetric_eigen(runtime, moment_gram(moments, prepared));
    return Rcpp::List::create(Rcpp::Named("center") = to_r(prepared.normalized.center),
                              Rcpp::Named("factor") = to_r(prepared.normalized.factor),
                              Rcpp::Named("basis") = to_r_matrix(operand(pairs.vectors)),
                              Rcpp::Named("total") = prepared.column_squares.sum());
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_rotated_gram(SEXP table, SEXP options, SEXP rotation, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const std::unique_ptr<Source> source = as_source(table);
    const Operand basis = as_operand(field(rotation, "basis"));
    if (basis.rows != source->cols()) throw Failure("changed_source");
    const Sample sample = read_batch(runtime, *source, as_preprocessing(options)).sample;
    const Matrix gram = rotated_gram(
        runtime, *source, sample,
        {as_vector(field(rotation, "center")), as_vector(field(rotation, "factor"))}, basis);
    return Rcpp::List::create(Rcpp::Named("rows") = static_cast<double>(sample.size()),
                              Rcpp::Named("gram") = to_r_matrix(operand(gram)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_rotated(SEXP table, SEXP sums, SEXP gram, SEXP basis, SEXP options, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Moments moments = as_moments(sums);
    const Prepared prepared = prepare_moments(moments, as_preprocessing(options));
    FitResult result(runtime, table);
    return result.finish(
        prepared, decompose_rotated(runtime, as_matrix(gram), as_matrix(basis), moments.rows,
                                    prepared, as_truncation(options), result.loadings_allocator()));
  });
}
