#include "linalg/eigenvalues.h"

#include <R_ext/Lapack.h>

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "linalg/product.h"
#include "linalg/tridiagonal.h"

namespace briskpca {
namespace {

// Takes from columns of a symmetric matrix what earlier columns of its Cholesky factor explain.
// Both start at the row of the first diagonal entry of `columns`.
void eliminate(Runtime& runtime, const View& earlier, const View& columns) {
  if (earlier.cols() == 0) return;
  multiply(runtime, earlier, earlier.topRows(columns.cols()).transpose(), columns,
           Update::kSubtract);
}

// Turns the leading columns of a symmetric matrix into those of its Cholesky factor, if it has one.
bool factor_columns(Runtime& runtime, View columns) {  // NOLINT(misc-no-recursion)
  if (columns.cols() == 1) {
    const double pivot = columns(0, 0);
    columns *= 1 / std::sqrt(pivot);
    return pivot > 0;
  }
  const Index half = columns.cols() / 2;
  const Index below = columns.rows() - half;
  if (!factor_columns(runtime, columns.leftCols(half))) return false;
  const View rest = columns.bottomRightCorner(below, columns.cols() - half);
  eliminate(runtime, columns.bottomLeftCorner(below, half), rest);
  return factor_columns(runtime, rest);
}

}  // namespace

Vector symmetric_eigenvalues(Runtime& runtime, Matrix s) {
  Tridiagonal form = tridiagonalize(runtime, std::move(s));
  const auto n = static_cast<int>(form.diagonal.size());
  int info = 0;
  // The eigenvalues replace the diagonal, in ascending order.
  F77_CALL(dsterf)(&n, form.diagonal.data(), form.subdiagonal.data(), &info);
  if (info != 0) throw Failure("no_convergence");
  return form.diagonal.reverse();
}

// S + slack I has a Cholesky factor just if it is definite. No work is done beyond the columns at
// hand, so an indefinite matrix is usually found out early.
bool is_semidefinite(Runtime& runtime, const Matrix& s, double slack) {
  const Index n = s.rows();
  Matrix factor = large_matrix(n, n);
  for (const Range cols : Blocks(n, 192, 24)) {
    const Index below = n - cols.begin;
    View columns = factor.block(cols.begin, cols.begin, below, cols.size);
    columns = s.block(cols.begin, cols.begin, below, cols.size);
    columns.diagonal().array() += slack;
    eliminate(runtime, factor.bottomLeftCorner(below, cols.begin), columns);
    if (!factor_columns(runtime, columns)) return false;
  }
  return true;
}

}  // namespace briskpca
