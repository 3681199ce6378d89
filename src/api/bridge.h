// Conversions between R's objects and the core's. Only the files in api/ see R.
#pragma once

#include <Rcpp/Lightest>
#include <memory>

#include "core/failure.h"
#include "covariance/residual_source.h"
#include "pca/pca.h"

namespace briskpca {

// The memory of an atomic vector.
const void* data_of(SEXP x);

// The element with this name, or NULL.
SEXP field(SEXP list, const char* name);
bool is_choice(SEXP options, const char* name, const char* choice);

// The table made by new_table() in R/input-table.R, which must outlive the source. The first gives
// its values after any `split` and `effects`, and the second before them.
std::unique_ptr<Source> as_source(SEXP table);
std::unique_ptr<Source> as_given_source(SEXP table);
std::unique_ptr<Source> as_covariates(SEXP table);

// These read the list made by fit_options() in R/fit-options.R.
Preprocessing as_preprocessing(SEXP options);
Truncation as_truncation(SEXP options);

// The `center` and `scale` of a stored fit, which must have `cols` entries each.
Standardization as_standardization(SEXP transform, Index cols);

// A double vector or matrix, in place or copied.
Operand as_operand(SEXP x);
Matrix as_matrix(SEXP x);
Vector as_vector(SEXP x);

Rcpp::NumericVector to_r(const Vector& values);
Rcpp::NumericMatrix to_r_matrix(Operand values);
// Positions counted from 1.
Rcpp::IntegerVector to_r_positions(const std::vector<Index>& positions);

// Makes `result` a new, uninitialised double matrix and returns a view of it.
Map allocate_matrix(Runtime& runtime, Rcpp::RObject& result, Index rows, Index cols);

// Runs a job with the threads, instruction set and progress bar of `context` (see R/core-call.R). A
// Failure comes back as a list of class "briskpca_failure".
SEXP run_job(SEXP context, const std::function<SEXP(Runtime&)>& job);

}  // namespace briskpca
