// Copies of large vectors and matrices. R's own are bound by page faults on one thread.
#include <numeric>
#include <vector>

#include "api_result.h"

namespace briskpca {
namespace {

// A vector of 4- or 8-byte cells, uninitialised.
SEXP allocate_cells(SEXPTYPE type, Index size) {
  const auto allocate = [&] { return Rf_allocVector(type, size); };
  // Only a large request is likely to fail, and protection costs more than a small one.
  SEXP result = size < kChunk ? allocate() : Rcpp::unwindProtect(allocate);
  if (type == REALSXP) prefer_huge_pages(REAL(result), size);
  if (type == INTSXP) prefer_huge_pages(reinterpret_cast<double*>(INTEGER(result)), size / 2);
  return result;
}

template <class Cell>
struct Transfer {
  const Cell* from;
  Cell* to;
};

template <class Cell>
void gather_rows(Runtime& runtime, const std::vector<Transfer<Cell>>& columns, const int* rows,
                 Index n) {
  const auto count = static_cast<Index>(columns.size());
  runtime.for_each(count, volume(count, n, 8), [&](Index j) {
    for (Index i = 0; i < n; ++i) columns[j].to[i] = columns[j].from[rows[i] - 1];
  });
}

}  // namespace
}  // namespace briskpca

// The given rows of each vector or matrix of numbers in a list, with its attributes other than
// names and `tsp`. A matrix keeps its column names and gets `row_names`. Any other element, or one
// that lacks a row, gives NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_take_rows(SEXP blocks, const Rcpp::IntegerVector& rows, SEXP row_names, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Index n = rows.size();
    if (std::any_of(rows.begin(), rows.end(), [](int row) { return row < 1; }))
      Rcpp::stop("Rows are counted from 1.");
    const Index last = n > 0 ? *std::max_element(rows.begin(), rows.end()) : 0;
    const Rcpp::List result(Rf_xlength(blocks));
    std::vector<Transfer<double>> doubles;
    std::vector<Transfer<int>> integers;
    for (Index b = 0; b < result.size(); ++b) {
      SEXP block = VECTOR_ELT(blocks, b);
      const SEXPTYPE type = TYPEOF(block);
      if ((type != REALSXP && type != INTSXP && type != LGLSXP) || Rf_isS4(block) != 0) continue;
      const bool matrix = Rf_isMatrix(block) != 0;
      const Index height = matrix ? Rf_nrows(block) : Rf_xlength(block);
      if (height < last || Rf_xlength(Rf_getAttrib(block, R_DimSymbol)) > 2) continue;
      const Index width = matrix ? Rf_ncols(block) : 1;
      const void* from = data_of(block);
      SEXP taken = SET_VECTOR_ELT(result, b, allocate_cells(type, n * width));
      if (Rf_getAttrib(block, R_TspSymbol) == R_NilValue) Rf_copyMostAttrib(block, taken);
      if (matrix) {
        Rf_setAttrib(taken, R_DimSymbol, Rcpp::IntegerVector::create(n, width));
        set_dimnames(taken, row_names, Rf_GetColNames(Rf_getAttrib(block, R_DimNamesSymbol)));
      }
      for (Index j = 0; j < width; ++j) {
        if (type == REALSXP) {
          doubles.push_back({static_cast<const double*>(from) + j * height, REAL(taken) + j * n});
        } else {
          int* to = type == INTSXP ? INTEGER(taken) : LOGICAL(taken);
          integers.push_back({static_cast<const int*>(from) + j * height, to + j * n});
        }
      }
    }
    gather_rows(runtime, doubles, rows.begin(), n);
    gather_rows(runtime, integers, rows.begin(), n);
    return result;
  });
}

// The columns of a double matrix, as a list.
// [[Rcpp::export(rng = false)]]
SEXP cpp_split_columns(SEXP matrix, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand x = as_operand(matrix);
    const Rcpp::List result(x.cols);
    std::vector<double*> columns(x.cols);
    for (Index j = 0; j < x.cols; ++j)
      columns[j] = REAL(SET_VECTOR_ELT(result, j, allocate_cells(REALSXP, x.rows)));
    runtime.for_each(x.cols, volume(x.rows, x.cols, 8),
                     [&](Index j) { std::copy_n(x.data + j * x.col_step, x.rows, columns[j]); });
    return result;
  });
}

// A double matrix with each column times its factor.
// [[Rcpp::export(rng = false)]]
SEXP cpp_scale_columns(SEXP matrix, const Rcpp::NumericVector& factors, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand x = as_operand(matrix);
    if (factors.size() != x.cols) throw Failure("damaged_fit");
    const double* factor = factors.begin();
    Rcpp::RObject result;
    Map scaled = allocate_matrix(runtime, result, x.rows, x.cols);
    runtime.for_each(x.cols, volume(x.rows, x.cols, 8), [&](Index j) {
      simd().standardize(x.data + j * x.col_step, x.rows, 0, factor[j], nullptr,
                         scaled.col(j).data());
    });
    SHALLOW_DUPLICATE_ATTRIB(result, matrix);
    return result;
  });
}

// The `row`, `column` and `value` of each entry of a double matrix, row after row.
// [[Rcpp::export(rng = false)]]
SEXP cpp_by_rows(SEXP matrix, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand x = as_operand(matrix);
    const Rcpp::RObject rows = allocate_cells(INTSXP, x.rows * x.cols);
    const Rcpp::RObject columns = allocate_cells(INTSXP, x.rows * x.cols);
    Rcpp::RObject values;
    Map turned = allocate_matrix(runtime, values, x.cols, x.rows);
    int* row = INTEGER(rows);
    int* column = INTEGER(columns);
    const Blocks blocks(x.rows, kChunk, 8);
    runtime.for_each(blocks.count(), volume(x.rows, x.cols, 8), [&](Index b) {
      copy(x.block(blocks[b], {0, x.cols}).transposed(),
           turned.middleCols(blocks[b].begin, blocks[b].size));
      for (Index i = blocks[b].begin; i < blocks[b].end(); ++i) {
        std::fill_n(row + i * x.cols, x.cols, static_cast<int>(i + 1));
        std::iota(column + i * x.cols, column + (i + 1) * x.cols, 1);
      }
    });
    Rf_setAttrib(values, R_DimSymbol, R_NilValue);
    using Rcpp::Named;
    return Rcpp::List::create(Named("row") = rows, Named("column") = columns,
                              Named("value") = values);
  });
}
