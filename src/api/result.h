#pragma once

#include "api/bridge.h"

namespace briskpca {

// Collects a fit in R's memory. fitted_model() in R/model-object.R turns it into the user's object.
class FitResult {
 public:
  // `table` supplies the names of the rows and columns.
  FitResult(Runtime& runtime, SEXP table) : runtime_(runtime), table_(table) {}

  Allocate loadings_allocator() {
    return
        [this](Index rows, Index cols) { return allocate_matrix(runtime_, loadings_, rows, cols); };
  }

  // Scores every row of the source; `own_vectors` says that the fit decomposed that very source.
  void add_scores(const Source& source, const Prepared& prepared, const Components& fit,
                  bool own_vectors);

  // `details` is passed along as it is.
  Rcpp::List finish(const Prepared& prepared, const Components& fit, SEXP details = R_NilValue);

 private:
  Runtime& runtime_;
  SEXP table_;
  Rcpp::RObject loadings_;
  Rcpp::RObject scores_;
  Rcpp::RObject distances_;
};

// The rows omitted and the missing cells by column, or NULL if there are none.
SEXP missing_summary(const Prepared& prepared, SEXP names);

// The `low`, `high`, `mean` and `sd` of each column, or NULL if there are no summaries.
SEXP column_profile(const std::vector<ColumnSummary>& summaries);

// Rows whose first score is not finite become NA throughout. Returns whether there were any.
bool blank_incomplete_rows(Runtime& runtime, View scores, double* distances);

void set_dimnames(SEXP matrix, SEXP rows, SEXP columns);

}  // namespace briskpca
