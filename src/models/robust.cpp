#include "models/robust.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/failure.h"
#include "covariance/univariate.h"
#include "data/dense_source.h"
#include "data/rows.h"
#include "linalg/panel_product.h"
#include "linalg/product.h"
#include "linalg/slices.h"
#include "pca/scores.h"

namespace briskpca {
namespace {

constexpr Index kDirections = 256;

// The 97.5% point of the normal distribution.
constexpr double kSubspaceQuantile = 1.959963984540054;

// A residual below this share of the row's length is within the error of the loadings.
constexpr double kInSubspace = 1e-7;

// Rows this many robust SDs from the centre would overflow when squared.
constexpr double kFarthest = 1e100;

constexpr Index kFolds = 5;

// A fit draws nearer to its own rows by about 2 (k + 1) / n of their squared distance, whose
// relative SD is about sqrt(2 / p). Below this many SDs, the difference is neglected.
constexpr double kLeastOverfit = 0.1;

// Unit vectors through pairs of rows, one per column: every pair if there are few.
Matrix pair_directions(const Matrix& z) {
  const Index n = z.rows();
  Generator generator;
  const std::vector<Index> pairs = draw_positions(generator, n * (n - 1) / 2, kDirections);
  Matrix directions(z.cols(), pairs.size());
  // Pair number i (i - 1) / 2 + j joins rows i > j.
  Index i = 1;
  for (Index d = 0; d < directions.cols(); ++d) {
    while (pairs[d] >= i * (i + 1) / 2) ++i;
    directions.col(d) = (z.row(i) - z.row(pairs[d] - i * (i - 1) / 2)).normalized();
  }
  return directions;
}

// The most robust SDs by which each row departs from the bulk in any direction.
Vector outlyingness(Runtime& runtime, const Matrix& z, Index cover, double quantile) {
  const Matrix directions = pair_directions(z);
  runtime.begin_stage("Looking for outliers", directions.cols());
  const Blocks slices = cut_slices(directions.cols(), 8, z.rows() / 8);
  Matrix worst = zero_matrix(runtime, z.rows(), slices.count());
  runtime.for_each(slices.count(), volume(z.rows(), kDirections, z.cols() + 100), [&](Index s) {
    Buffer buffers[2];
    for (const Range group : Blocks(slices[s], 8)) {
      const Map projections = scratch_matrix(buffers[0], z.rows(), group.size);
      multiply_panels(operand(z), operand(directions.middleCols(group.begin, group.size)),
                      projections);
      for (Index d = 0; d < group.size; ++d) {
        const auto [center, spread] = mcd_location(projections.col(d), cover, quantile, buffers[1]);
        if (spread > 0) {
          worst.col(s) =
              worst.col(s).array().max((projections.col(d).array() - center).abs() / spread);
        }
        runtime.advance(1);
      }
    }
  });
  return worst.rowwise().maxCoeff();
}

struct Subspace {
  Standardization columns;
  Matrix vectors;
  Vector variances;
  Vector remainders;  // The variance of each column outside it.
  Vector marks;       // Ones for the rows that it was fitted to.
};

// Classical PCA of the marked rows, without its null components.
Subspace marked_subspace(Runtime& runtime, const Source& z, const Vector& marks,
                         const Truncation& truncation, const Preprocessing& options = {}) {
  const Sample sample(z.rows(), marks.data(), {});
  const std::vector<ColumnSummary> summaries = z.summarize(runtime, sample);
  if (std::all_of(summaries.begin(), summaries.end(),
                  [](const auto& s) { return s.low == s.high; }))
    throw Failure("identical_rows");
  const Prepared prepared = standardize(sample, summaries, options);
  Matrix vectors;
  const Components fit = decompose(runtime, z, prepared, truncation, allocate_in(vectors));
  const Index k = std::min(vectors.cols(), fit.rank.value_or(vectors.cols()));
  const Vector values = fit.spectrum.pairs.values.head(k);
  const double square_unit = prepared.unit * prepared.unit;
  const Vector held = vectors.leftCols(k).cwiseAbs2().lazyProduct(values);
  return {prepared.for_scores(), vectors.leftCols(k), values * square_unit,
          (prepared.column_squares - held).cwiseMax(0) * square_unit, marks};
}

// The subspace of the least outlying rows, refitted to all the rows that lie close to it.
Subspace clean_subspace(Runtime& runtime, const Matrix& z, const Source& source, Index cover,
                        const Truncation& truncation, ChiSquared chi_squared) {
  const double share = static_cast<double>(cover) / static_cast<double>(z.rows());
  const double quantile = chi_squared.quantile(share, 1);
  const Vector scores = outlyingness(runtime, z, cover, quantile);
  if (scores.maxCoeff() == 0) throw Failure("identical_rows");
  Subspace first = marked_subspace(runtime, source, mark_smallest(scores, cover), truncation);

  // With no residuals to judge by, a refit would let every outlier back in.
  const Vector distances = orthogonal_distances(
      runtime, *source.standardized(Sample(z.rows()), first.columns), operand(first.vectors));
  const Vector roots = distances.array().pow(2.0 / 3);
  Buffer scratch;
  const auto [center, spread] = mcd_location(roots, cover, quantile, scratch);
  if (spread == 0) return first;
  const Vector close = (roots.array() <= center + kSubspaceQuantile * spread).cast<double>();
  return marked_subspace(runtime, source, close, {Solver::kAuto, first.vectors.cols()});
}

// The robust spread of each column in the listed rows; 1 if it has none.
Vector spreads_among(Runtime& runtime, const Matrix& z, const std::vector<Index>& rows) {
  Vector spreads(z.cols());
  runtime.for_each(z.cols(), volume(z.rows(), z.cols(), 100), [&](Index j) {
    Vector values(rows.size());
    for (Index i = 0; i < values.size(); ++i) values(i) = z(rows[i], j);
    const double spread = median_location(std::move(values)).spread;
    spreads(j) = spread > 0 ? spread : 1;
  });
  return spreads;
}

// The subspace is refitted without each fold in turn. With `rescale`, so are the columns' scales.
Vector held_out_distances(Runtime& runtime, const Matrix& z, const Source& source,
                          const Subspace& subspace, bool rescale) {
  const Index n = z.rows();
  std::vector<Index> folds(n);
  std::array<Index, 2> seen{};
  for (Index i = 0; i < n; ++i) folds[i] = seen[subspace.marks(i) > 0 ? 1 : 0]++ % kFolds;
  Vector distances(n);
  for (Index fold = 0; fold < kFolds; ++fold) {
    const std::vector<Index> others = which(n, [&](Index i) { return folds[i] != fold; });
    if (static_cast<Index>(others.size()) == n) continue;
    Vector held = Vector::Ones(n);
    for (const Index i : others) held(i) = 0;
    Preprocessing options;
    if (rescale) options.scale.given = spreads_among(runtime, z, others);
    const Sample rows(n, held.data(), {});
    Vector found = Vector::Constant(rows.size(), kNaN);
    try {
      const Subspace rest =
          marked_subspace(runtime, source, subspace.marks.array() * (1 - held.array()),
                          {Solver::kAuto, subspace.vectors.cols()}, options);
      found = orthogonal_distances(runtime, *source.standardized(rows, rest.columns),
                                   operand(rest.vectors));
    } catch (const Failure& failure) {
      // If the other rows are all alike, they have no subspace to judge the fold by.
      if (std::string(failure.what()) != "identical_rows") throw;
    }
    for (Index i = 0; i < rows.size(); ++i) distances(rows.row(i)) = found(i);
  }
  return distances;
}

}  // namespace

Vector orthogonal_distances(Runtime& runtime, const Operator& a, Operand v) {
  Vector distances(a.rows());
  const Blocks blocks(a.rows(), std::clamp<Index>(32768 / a.cols(), 24, 480), 24);
  runtime.for_each(blocks.count(), volume(a.rows(), a.cols(), 2 * v.cols + 16), [&](Index b) {
    const Range rows = blocks[b];
    Matrix residuals(rows.size, a.cols());
    Matrix scores(rows.size, v.cols);
    copy_rows(a, rows, residuals);
    multiply_panels(operand(residuals), v, scores);
    multiply_panels(operand(scores), v.transposed(), residuals, Update::kSubtract);
    const Eigen::ArrayXd lengths = residuals.rowwise().norm();
    distances.segment(rows.begin, rows.size) =
        (lengths <= kInSubspace * scores.rowwise().norm().array()).select(0.0, lengths);
  });
  return distances;
}

RobustComponents robust_pca(Runtime& runtime, const Source& source, const Prepared& prepared,
                            bool estimate_scale, const Truncation& truncation, double coverage,
                            ChiSquared chi_squared) {
  const Index n = prepared.sample.size();
  const Index p = source.cols();
  if (n < 4) throw Failure("too_few_for_robust");
  Matrix z =
      all_rows(runtime, *source.standardized(prepared.sample, {Vector::Zero(p), Vector::Ones(p)}));
  Vector medians(p);
  Vector spreads(p);
  runtime.for_each(p, volume(n, p, 100), [&](Index j) {
    const Location location = median_location(z.col(j));
    medians(j) = location.center;
    spreads(j) = location.spread;
  });
  const Vector scale = estimate_scale ? spreads : prepared.scale;
  const double unit = spreads.cwiseQuotient(scale).maxCoeff();
  for (Index j = 0; j < p; ++j) z.col(j) = (z.col(j).array() - medians(j)) / (scale(j) * unit);
  refuse_columns("too_far", p,
                 [&](Index j) { return !(z.col(j).cwiseAbs().maxCoeff() < kFarthest); });

  Truncation limits = truncation;
  limits.rank = std::min({truncation.rank, p, n - 2});
  const auto wanted = static_cast<Index>(std::ceil(coverage * static_cast<double>(n) - 1e-9));
  const Index cover = std::max(wanted, (n + limits.rank + 2) / 2);
  const DenseSource rows(n, columns_of(operand(z)));
  const Subspace subspace = clean_subspace(runtime, z, rows, cover, limits, chi_squared);

  const Index k = subspace.vectors.cols();
  const Vector sds = subspace.variances.cwiseSqrt();
  const Matrix whitening = subspace.vectors * sds.cwiseInverse().asDiagonal();
  Matrix t(n, k);
  project(runtime, rows, subspace.columns, operand(whitening), t, nullptr);
  runtime.begin_stage("Finding the components");
  const Scatter scatter = reweighted_mcd(runtime, t, cover, chi_squared);
  const Eigenpairs axes =
      symmetric_eigen(runtime, sds.asDiagonal() * scatter.covariance * sds.asDiagonal());
  if (!(axes.values(k - 1) > 0)) throw Failure("unresolved_robust");

  Matrix loadings = product(runtime, subspace.vectors, axes.vectors);
  for (Index j = 0; j < k; ++j) orient(loadings.col(j).data(), p);
  const Vector shift = sds.cwiseProduct(scatter.center);
  const Vector center = subspace.columns.center + product(runtime, subspace.vectors, shift);
  const Vector variances = loadings.cwiseAbs2().lazyProduct(axes.values) + subspace.remainders;
  const double overfit =
      static_cast<double>(k + 1) * std::sqrt(2 * static_cast<double>(p)) / static_cast<double>(n);
  Vector held_out;
  if (k < p && overfit > kLeastOverfit)
    held_out = unit * held_out_distances(runtime, z, rows, subspace, estimate_scale);
  return {medians + unit * center.cwiseProduct(scale),
          scale,
          std::move(loadings),
          axes.values.cwiseSqrt() * unit,
          axes.values / (axes.values.sum() + subspace.remainders.sum()),
          variances.cwiseSqrt() * unit,
          cover,
          which(p, [&](Index j) { return (z.col(j).array() == 0).count() >= cover; }),
          std::move(held_out)};
}

}  // namespace briskpca
