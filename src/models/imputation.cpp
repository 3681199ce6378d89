#include "models/imputation.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <utility>

#include "core/failure.h"
#include "models/extrapolation.h"
#include "models/scores.h"

namespace briskpca {
namespace {

// Iteration stops when the root mean square change of the gaps is this share of their SD.
constexpr double kTolerance = 1e-8;
constexpr int kMostIterations = 2000;

// Noise-free data would leave a row with few values undetermined.
constexpr double kMostShrinkage = 1 - 1e-12;

// With G = the rows of V diag(shrinkage)^1/2 for a row's gaps and t = the scores of its values on
// the same scale, the gaps solve z = G (t + G' z). The smaller of the two systems is used.
class RowSolver {
 public:
  explicit RowSolver(Index rank) : system_(rank, rank), solution_(rank) {}

  void solve(const Eigen::Ref<const Matrix>& g_transposed, const Vector& t, Eigen::Ref<Vector> z) {
    const auto g = g_transposed.transpose();
    if (g.rows() <= g.cols()) {
      z = g.lazyProduct(t);
      solve_complement(g, z);
    } else {
      solution_ = t;
      solve_complement(g_transposed, solution_);
      z = g.lazyProduct(solution_);
    }
  }

 private:
  // x = (I - F F')^-1 x
  template <class Factor>
  void solve_complement(const Factor& f, Eigen::Ref<Vector> x) {
    View system = system_.topLeftCorner(f.rows(), f.rows());
    system = -f.lazyProduct(f.transpose());
    system.diagonal().array() += 1;
    const Eigen::LLT<View> cholesky(system);
    if (cholesky.info() != Eigen::Success) throw Failure("no_convergence");
    cholesky.solveInPlace(x);
  }

  Matrix system_;
  Vector solution_;
};

Components leading_components(Runtime& runtime, const Source& source, const Prepared& prepared,
                              Index count, Matrix& vectors) {
  return decompose(runtime, source, prepared, {Solver::kAuto, count}, allocate_in(vectors));
}

Index above_average_count(Runtime& runtime, const Source& source, const Prepared& prepared,
                          Index order) {
  constexpr Index kMost = 50;
  Matrix vectors;
  const Components fit = leading_components(runtime, source, prepared, kMost, vectors);
  const double average = prepared.column_squares.sum() / static_cast<double>(order);
  return std::clamp<Index>((fit.spectrum.pairs.values.array() > average).count(), 1, kMost);
}

GapModel fit_model(Runtime& runtime, const Source& source, const Prepared& prepared, Index rank) {
  Matrix vectors;
  const Vector values =
      leading_components(runtime, source, prepared, rank + 1, vectors).spectrum.pairs.values;
  // The noise variance is the residual sum of squares over its degrees of freedom.
  const double n = std::max(prepared.count, static_cast<double>(prepared.sample.size()));
  const auto p = static_cast<double>(source.cols());
  const auto k = static_cast<double>(rank);
  const double residual = prepared.column_squares.sum() - values.head(rank).sum();
  const double noise =
      std::min(values(rank), n * p / std::min(p, n - 1) * residual / ((n - 1 - k) * (p - k)));
  const auto kept = values.head(rank).array();
  return {vectors.leftCols(rank), (kept > std::max(noise, 0.0)).select(1 - noise / kept, 0.0)};
}

}  // namespace

void fill_gaps(Runtime& runtime, FilledSource& filled, const Standardization& columns,
               const GapModel& model) {
  const Index rank = model.shrinkage.size();
  const Matrix g =
      model.vectors * model.shrinkage.cwiseMin(kMostShrinkage).cwiseSqrt().asDiagonal();
  const Matrix g_transposed = g.transpose();
  Matrix scores = large_matrix(filled.rows(), rank);
  project(runtime, filled, columns, operand(g), scores, nullptr);

  Vector& values = filled.values();
  const Blocks chunks(filled.rows(), 512);
  runtime.for_each(chunks.count(), volume(values.size(), rank, 500), [&](Index c) {
    RowSolver solver(rank);
    Matrix gap_rows(rank, filled.cols());
    Vector z(filled.cols());
    Vector t(rank);
    for (Index i = chunks[c].begin; i < chunks[c].end(); ++i) {
      const Index count = filled.gap_count(i);
      if (count == 0) continue;
      const FilledSource::Gap* gaps = filled.gaps(i);
      t = scores.row(i);
      for (Index m = 0; m < count; ++m) {
        const auto [position, j] = gaps[m];
        gap_rows.col(m) = g_transposed.col(j);
        t -= (values(position) - columns.center(j)) * columns.factor(j) * g_transposed.col(j);
      }
      solver.solve(gap_rows.leftCols(count), t, z.head(count));
      for (Index m = 0; m < count; ++m) {
        const auto [position, j] = gaps[m];
        values(position) = columns.center(j) + z(m) / columns.factor(j);
      }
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

  // Changes are measured in SDs of the gap's own column.
  Vector per_sd(filled.values().size());
  const Vector sds =
      observed.column_squares.cwiseSqrt().cwiseProduct(observed.scale.cwiseAbs()) * observed.unit;
  for (Index i = 0; i < filled.rows(); ++i) {
    for (Index m = 0; m < filled.gap_count(i); ++m) {
      const auto [position, j] = filled.gaps(i)[m];
      const double rounding = 8 * kEpsilon / kTolerance * std::abs(observed.normalized.center(j));
      per_sd(position) = sds(j) > 0 ? 1 / std::max(sds(j), rounding) : 0;
    }
  }

  Extrapolation extrapolation(per_sd);
  for (state.iterations = 1; state.iterations <= kMostIterations; ++state.iterations) {
    state.model = fit_model(runtime, filled, state.prepared, k);
    const Vector before = filled.values();
    fill_gaps(runtime, filled, state.prepared.for_scores(), state.model);
    const bool settled = extrapolation.advance(before, filled.values(), kTolerance);
    state.prepared = restandardize();
    if (settled) {
      // One last fill makes the gaps exactly what predict() gives from the stored model.
      fill_gaps(runtime, filled, state.prepared.for_scores(), state.model);
      state.prepared.audit = std::move(observed.audit);
      return state;
    }
  }
  throw Failure("imputation_unsettled");
}

}  // namespace briskpca
