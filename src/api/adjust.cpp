// The passes behind `adjust`, `level` and pca_share(); see R/encode-adjust.R and R/model-share.R.
#include "api/estimator.h"
#include "api/result.h"
#include "covariance/regression.h"
#include "data/chosen_columns.h"
#include "data/cluster_source.h"
#include "data/small_cells.h"

namespace briskpca {
namespace {

// The columns of a table as they were given, and then its covariates.
class WithCovariates {
 public:
  explicit WithCovariates(SEXP table) : own_(as_given_source(table)) {
    ChosenColumns::Choices choices = ChosenColumns::all(*own_);
    if (SEXP x = field(table, "covariates"); x != R_NilValue) {
      covariates_ = as_given_source(x);
      choices = ChosenColumns::all(*covariates_, std::move(choices));
    }
    joint_ = std::make_unique<ChosenColumns>(own_->rows(), std::move(choices));
  }

  const Source& source() const { return *joint_; }

 private:
  std::unique_ptr<Source> own_;
  std::unique_ptr<Source> covariates_;
  std::unique_ptr<Source> joint_;
};

const int* clusters_of(SEXP table) {
  SEXP clusters = field(table, "clusters");
  return clusters == R_NilValue ? nullptr : static_cast<const int*>(data_of(clusters));
}

}  // namespace
}  // namespace briskpca

// `count` is the number of the table's clusters.
// [[Rcpp::export(rng = false)]]
SEXP cpp_split_by_cluster(SEXP table, SEXP options, int count, bool within, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const WithCovariates joint(table);
    Rcpp::RObject offsets;
    const ClusterSplit split =
        split_by_cluster(runtime, joint.source(), clusters_of(table), as_preprocessing(options),
                         within, allocate_matrix(runtime, offsets, joint.source().cols(), count));
    return Rcpp::List::create(
        Named("offsets") = offsets, Named("keep") = to_r(split.keep),
        Named("between") = to_r(split.between),
        Named("flat") = to_r_positions(
            which(joint.source().cols(), [&](Index j) { return split.flat[j] != 0; })),
        Named("weights") = to_r(split.weights),
        Named("profile") = Rcpp::RObject(column_profile(split.summaries)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_regress(SEXP table, SEXP options, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Regression found =
        regress(runtime, as_source(table), as_covariates(table), as_spec(options));
    return Rcpp::List::create(Named("centers") = to_r(found.effects.centers),
                              Named("slopes") = to_r_matrix(operand(found.effects.slopes)),
                              Named("rank") = static_cast<int>(found.independent.size()),
                              Named("explained") = to_r(found.explained),
                              Named("correlations") = to_r_matrix(operand(found.correlations)),
                              Named("profile") = Rcpp::RObject(column_profile(found.summaries)));
  });
}

// The regression of a table's columns, from the correlations of the covariates with each other and
// with them. It fails if nothing is left of a column.
// [[Rcpp::export(rng = false)]]
SEXP cpp_solve_slopes(SEXP table, SEXP gram, SEXP cross, SEXP context) {
  using namespace briskpca;
  using Rcpp::Named;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const Matrix products = as_matrix(cross);
    const Slopes slopes = solve_slopes(runtime, as_matrix(gram), products);
    const Vector explained = products.cwiseProduct(slopes.values).colwise().sum();
    refuse_columns("explained", Rf_asInteger(field(table, "p")),
                   [&](Index j) { return explained(j) > 1 - kLeastOwnShare; });
    return Rcpp::List::create(Named("slopes") = to_r_matrix(operand(slopes.values)),
                              Named("rank") = static_cast<int>(slopes.independent.size()),
                              Named("explained") = to_r(explained));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_count_exceptions(SEXP table, SEXP weights, bool complete, int enough, SEXP context) {
  using namespace briskpca;
  return run_job(context, [&](Runtime& runtime) -> SEXP {
    const double* given = weights == R_NilValue ? nullptr : as_operand(weights).data;
    const CellRule rule{given, clusters_of(table), complete,
                        is_choice(field(table, "reading"), "level", "within"), enough};
    return Rcpp::wrap(count_exceptions(runtime, WithCovariates(table).source(), rule));
  });
}
