#include "covariance/filling.h"

#include <cmath>

#include "core/failure.h"
#include "linalg/panel_product.h"
#include "linalg/small_cholesky.h"
#include "pca/scores.h"

namespace briskpca {
namespace {

// Noise-free data would leave a row with few values undetermined.
constexpr double kMostShrinkage = 1 - 1e-12;

// With G = the rows of V diag(shrinkage)^1/2 for a row's missing values and t = the scores of its
// observed values on the same scale, the missing values solve z = G (t + G' z). The smaller of the
// two systems is used.
class RowSolver {
 public:
  // `by_column` has one column of `rank` entries per variable.
  RowSolver(const Matrix& by_column, const Standardization& columns, Vector& values)
      : by_column_(by_column),
        columns_(columns),
        values_(values),
        k_(by_column.rows()),
        cholesky_(k_),
        sums_(k_ + 1, k_),
        solution_(k_) {}

  // `t` holds the scores of the row as it is now filled, and is overwritten.
  void fill(const FilledSource::MissingCell* missing, Index count, double* t) {
    if (count <= k_) {
      fill_few(missing, count, t);
    } else {
      fill_many(missing, count, t);
    }
  }

 private:
  const double* g(const FilledSource::MissingCell& cell) const {
    return by_column_.col(cell.column).data();
  }
  double inner(const double* x, const double* y) const {
    return k_ > 8 ? simd().dot(x, y, k_) : short_dot(x, y, k_);
  }
  double z(const FilledSource::MissingCell& cell) const {
    return (values_(cell.position) - columns_.center(cell.column)) * columns_.factor(cell.column);
  }
  void set(const FilledSource::MissingCell& cell, double z) {
    values_(cell.position) = columns_.center(cell.column) + z / columns_.factor(cell.column);
  }

  void solve(Index size, double* x) {
    for (Index j = 0; j < size; ++j) cholesky_.matrix()(j, j) += 1;
    if (!cholesky_.factor(size)) throw Failure("no_convergence");
    cholesky_.solve(x);
  }

  // (I - G G') z = G t
  void fill_few(const FilledSource::MissingCell* missing, Index count, double* t) {
    for (Index m = 0; m < count; ++m) {
      const double now = z(missing[m]);
      const double* row = g(missing[m]);
      for (Index i = 0; i < k_; ++i) t[i] -= now * row[i];
      for (Index l = 0; l <= m; ++l) cholesky_.matrix()(l, m) = -inner(row, g(missing[l]));
    }
    for (Index m = 0; m < count; ++m) solution_(m) = inner(g(missing[m]), t);
    solve(count, solution_.data());
    for (Index m = 0; m < count; ++m) set(missing[m], solution_(m));
  }

  // z = G s, where (I - G' G) s = t
  void fill_many(const FilledSource::MissingCell* missing, Index count, double* t) {
    Map rows = scratch_matrix(buffer_, k_ + 1, count);
    for (Index m = 0; m < count; ++m) {
      const double* from = g(missing[m]);
      double* to = rows.col(m).data();
      for (Index i = 0; i < k_; ++i) to[i] = -from[i];
      to[k_] = z(missing[m]);
    }
    multiply_panels(operand(rows), operand(rows.topRows(k_)).transposed(), sums_);
    for (Index j = 0; j < k_; ++j) {
      t[j] += sums_(k_, j);
      for (Index i = 0; i <= j; ++i) cholesky_.matrix()(i, j) = -sums_(i, j);
    }
    solve(k_, t);
    for (Index m = 0; m < count; ++m) set(missing[m], inner(g(missing[m]), t));
  }

  const Matrix& by_column_;
  const Standardization& columns_;
  Vector& values_;
  Index k_;
  SmallCholesky cholesky_;
  Buffer buffer_;
  Matrix sums_;
  Vector solution_;
};

}  // namespace

std::unique_ptr<FilledSource> fill_missing(Runtime& runtime, const Source& source,
                                           const Imputer& imputer, double min_observed) {
  const Standardization& columns = imputer.columns;
  auto result = std::make_unique<FilledSource>(runtime, source, columns.center, min_observed);
  FilledSource& filled = *result;
  if (filled.values().size() == 0) return result;
  const Index rank = imputer.shrinkage.size();
  const Matrix g =
      imputer.vectors * imputer.shrinkage.cwiseMin(kMostShrinkage).cwiseSqrt().asDiagonal();
  const Matrix by_column = g.transpose();
  Matrix scores = large_matrix(filled.rows(), rank);
  project(runtime, filled, columns, operand(g), scores, nullptr);

  const Blocks chunks(filled.rows(), std::clamp<Index>(filled.rows() / 8, 16, 512));
  runtime.for_each(chunks.count(), volume(filled.values().size(), rank, 100), [&](Index c) {
    RowSolver solver(by_column, columns, filled.values());
    Vector t(rank);
    for (Index i = chunks[c].begin; i < chunks[c].end(); ++i) {
      if (filled.missing_count(i) == 0) continue;
      t = scores.row(i);
      solver.fill(filled.missing(i), filled.missing_count(i), t.data());
    }
  });
  return result;
}

}  // namespace briskpca
