#include "covariance/imputation.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "covariance/extrapolation.h"
#include "linalg/panel_product.h"
#include "linalg/small_cholesky.h"
#include "pca/scores.h"
#include "solvers/search.h"
#include "solvers/tracking.h"

namespace briskpca {
namespace {

// Iteration stops when the root mean square change of the missing values is this share of their SD.
constexpr double kTolerance = 1e-8;
constexpr int kMostIterations = 2000;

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
      for (Index l = 0; l <= m; ++l) cholesky_.matrix()(l, m) = -short_dot(row, g(missing[l]), k_);
    }
    for (Index m = 0; m < count; ++m) solution_(m) = short_dot(g(missing[m]), t, k_);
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
    for (Index m = 0; m < count; ++m) set(missing[m], short_dot(g(missing[m]), t, k_));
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

Index above_average_count(Runtime& runtime, const Source& source, const Prepared& prepared,
                          Index order) {
  constexpr Index kMost = 50;
  const Vector values = leading_pairs(runtime, source, prepared, kMost).values;
  const double average = prepared.column_squares.sum() / static_cast<double>(order);
  return std::clamp<Index>((values.array() > average).count(), 1, kMost);
}

// Fits the model to data that change a little between calls. Where it pays, the last components
// are improved rather than found afresh.
class ModelFitter {
 public:
  explicit ModelFitter(Index rank) : rank_(rank) {}

  ImputationModel operator()(Runtime& runtime, const Source& source, const Prepared& prepared) {
    // A tracked eigenvalue is a lower bound, and the noise may need the next one exactly.
    if (!try_tracking(runtime, source, prepared) ||
        pairs_.values(rank_) < residual_noise(source, prepared)) {
      const Index count = pairs_.values.size() == 0 ? tracked_count(rank_) : rank_ + 1;
      pairs_ = leading_pairs(runtime, source, prepared, count);
      pairs_.values.conservativeResize(pairs_.vectors.cols());
    }
    const double noise = std::min(pairs_.values(rank_), residual_noise(source, prepared));
    const auto kept = pairs_.values.head(rank_).array();
    return {pairs_.vectors.leftCols(rank_),
            (kept > std::max(noise, 0.0)).select(1 - noise / kept, 0.0)};
  }

 private:
  bool try_tracking(Runtime& runtime, const Source& source, const Prepared& prepared) {
    const Index width = tracked_count(rank_);
    if (pairs_.values.size() < width || resolved_count(pairs_.values) <= rank_) return false;
    const std::unique_ptr<Operator> a = source.standardized(prepared.sample, prepared.normalized);
    const double steps = tracking_steps(pairs_.values, rank_);
    const double columns = (steps + 1) * static_cast<double>(width);
    if (steps > kMostSteps || 2 * columns > static_cast<double>(std::min(a->rows(), a->cols())))
      return false;

    // With few columns, one pass for their Gram matrix costs less than a pass for each product.
    const bool stored = a->cols() < a->rows() && static_cast<double>(a->cols()) < 5 * columns;
    const Matrix gram = stored ? a->gram(runtime) : Matrix();
    const SymmetricMap map = stored ? stored_map(runtime, gram) : factored_map(runtime, *a);
    track(runtime, map.apply, static_cast<Index>(steps), pairs_);
    return true;
  }

  // The residual sum of squares over its degrees of freedom.
  double residual_noise(const Source& source, const Prepared& prepared) const {
    const double n = std::max(prepared.count, static_cast<double>(prepared.sample.size()));
    const auto p = static_cast<double>(source.cols());
    const auto k = static_cast<double>(rank_);
    const double residual = prepared.column_squares.sum() - pairs_.values.head(rank_).sum();
    return n * p / std::min(p, n - 1) * residual / ((n - 1 - k) * (p - k));
  }

  static constexpr double kMostSteps = 12;

  Index rank_;
  Eigenpairs pairs_;
};

}  // namespace

void fill_missing(Runtime& runtime, FilledSource& filled, const Standardization& columns,
                  const ImputationModel& model) {
  const Index rank = model.shrinkage.size();
  const Matrix g =
      model.vectors * model.shrinkage.cwiseMin(kMostShrinkage).cwiseSqrt().asDiagonal();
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
}

Imputation impute(Runtime& runtime, FilledSource& filled, Prepared observed,
                  const Preprocessing& options, std::optional<Index> rank) {
  const Index order = std::min(filled.cols(), observed.sample.size() - 1);
  if (order < 2) throw Failure("too_small_to_impute");
  const auto restandardize = [&] {
    return standardize(observed.sample, filled.summarize(runtime, observed.sample), options);
  };
  Imputation state{restandardize(), {}, 0};
  const Index k = std::min(
      rank ? *rank : above_average_count(runtime, filled, state.prepared, order), order - 1);

  // Changes are measured in SDs of each value's own column.
  Vector per_sd(filled.values().size());
  const Vector sds =
      observed.column_squares.cwiseSqrt().cwiseProduct(observed.scale.cwiseAbs()) * observed.unit;
  for (Index i = 0; i < filled.rows(); ++i) {
    for (Index m = 0; m < filled.missing_count(i); ++m) {
      const auto [position, j] = filled.missing(i)[m];
      const double rounding = 8 * kEpsilon / kTolerance * std::abs(observed.normalized.center(j));
      per_sd(position) = sds(j) > 0 ? 1 / std::max(sds(j), rounding) : 0;
    }
  }

  Extrapolation extrapolation(std::move(per_sd));
  ModelFitter fit_model(k);
  Vector before;
  for (state.iterations = 1; state.iterations <= kMostIterations; ++state.iterations) {
    state.model = fit_model(runtime, filled, state.prepared);
    before = filled.values();
    fill_missing(runtime, filled, state.prepared.for_scores(), state.model);
    const bool settled = extrapolation.advance(before, filled.values(), kTolerance);
    state.prepared = restandardize();
    if (settled) {
      // One last fill makes the missing values exactly what predict() gives from the stored model.
      fill_missing(runtime, filled, state.prepared.for_scores(), state.model);
      state.prepared.audit = std::move(observed.audit);
      return state;
    }
  }
  throw Failure("imputation_unsettled");
}

}  // namespace briskpca
