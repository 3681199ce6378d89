#include "models/wide_em.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "data/filled_source.h"
#include "linalg/orthonormalize.h"
#include "linalg/panel_product.h"
#include "linalg/slices.h"
#include "linalg/small_cholesky.h"
#include "solvers/tracking.h"

namespace briskpca {
namespace {

constexpr Index kFewestWideColumns = 200;
constexpr double kMostTrackingSteps = 12;

// The E step. For the columns G_m of a row's missing values and P = (I + G G' - G_m G_m')^-1, the
// missing values have mean G_m' P G r for the deviations r of its observed values, and covariance
// noise (I + G_m' P G_m).
class ExpectedRows {
 public:
  ExpectedRows(Runtime& runtime, const Source& source, const Sample& sample,
               Standardization columns, Index rank)
      : runtime_(runtime),
        sample_(sample),
        columns_(std::move(columns)),
        filled_(runtime, source, columns_.center),
        missing_counts_(Vector::Zero(source.cols())),
        inverses_(rank, rank * sample.size()) {
    for_each_missing([&](Index, Index column) { missing_counts_(column) += 1; });
  }

  // Takes the expectations under a model whose mean is center(), and moves that to their mean.
  // Returns the log-likelihood.
  double expect(const Matrix& g, double noise) {
    g_ = g;
    noise_ = noise;
    const Index n = sample_.size();
    for_each_missing(
        [&](Index at, Index column) { filled_.values()(at) = columns_.center(column); });
    Matrix projections(n, g.rows());
    Vector deviances(n);
    filled_.standardized(sample_, columns_)
        ->times(runtime_, operand(g).transposed(), projections, deviances.data());
    const double missing_variance = fill(projections, deviances);

    const std::vector<ColumnSummary> summaries = filled_.summarize(runtime_, sample_);
    Vector spreads(filled_.cols());
    for (Index j = 0; j < filled_.cols(); ++j) {
      columns_.center(j) = summaries[j].mean();
      spreads(j) = summaries[j].spread * columns_.factor(j);
    }
    total_ = (spreads.squaredNorm() + missing_variance) / static_cast<double>(n);
    if (!std::isfinite(deviances.sum())) throw Failure("no_noise");
    return -deviances.sum() / 2;
  }

  const Vector& center() const { return columns_.center; }
  // Of the expected covariance matrix S.
  double trace() const { return total_; }

  // out = S V
  void times(Operand v, View out) const {
    filled_.standardized(sample_, columns_)->normal_times(runtime_, v, out, nullptr);
    Matrix by_column(v.cols, v.rows);
    copy(v.transposed(), by_column);
    out += noise_ *
           (missing_products(by_column) + by_column * missing_counts_.asDiagonal()).transpose();
    out /= static_cast<double>(sample_.size());
  }

 private:
  template <class Visit>
  void for_each_missing(const Visit& visit) {
    for (Index row = 0; row < filled_.rows(); ++row) {
      for (Index m = 0; m < filled_.missing_count(row); ++m)
        visit(filled_.missing(row)[m].position, filled_.missing(row)[m].column);
    }
  }

  // The columns of `all` for the missing values of member i, in `scratch`.
  View missing_columns(Index i, const Matrix& all, Matrix& scratch) const {
    const Index count = filled_.missing_count(sample_.row(i));
    const FilledSource::MissingCell* missing = filled_.missing(sample_.row(i));
    if (scratch.cols() < count || scratch.rows() != all.rows())
      scratch.resize(all.rows(), 2 * count);
    for (Index m = 0; m < count; ++m) scratch.col(m) = all.col(missing[m].column);
    return scratch.leftCols(count);
  }

  // Sets the missing values and each P. Turns each row's squared length into -2 times its
  // log-likelihood, and returns the sum of the variances of all missing values.
  double fill(const Matrix& projections, Vector& deviances) {
    const Index k = g_.rows();
    Matrix whole(k, k);
    multiply_panels(operand(g_), operand(g_).transposed(), whole);
    whole.diagonal().array() += 1;
    Vector variances(sample_.size());
    const Blocks chunks(sample_.size(), 16);
    runtime_.for_each(chunks.count(), volume(filled_.values().size(), k, 64), [&](Index c) {
      SmallCholesky cholesky(k);
      Matrix scratch;
      Matrix lost(k, k);
      for (Index i = chunks[c].begin; i < chunks[c].end(); ++i) {
        const View g = missing_columns(i, g_, scratch);
        lost.setZero();
        if (g.cols() > 0) multiply_panels(operand(g), operand(g).transposed(), lost);
        cholesky.matrix() = whole - lost;
        if (!cholesky.factor(k)) throw Failure("no_noise");
        auto inverse = inverses_.middleCols(i * k, k);
        inverse.setIdentity();
        for (Index j = 0; j < k; ++j) cholesky.solve(inverse.col(j).data());

        Vector latent = projections.row(i);
        cholesky.solve(latent.data());
        const FilledSource::MissingCell* missing = filled_.missing(sample_.row(i));
        for (Index m = 0; m < g.cols(); ++m) {
          filled_.values()(missing[m].position) +=
              short_dot(g.col(m).data(), latent.data(), k) / columns_.factor(missing[m].column);
        }
        const auto count = static_cast<double>(g.cols());
        variances(i) = noise_ * (count + inverse.cwiseProduct(lost).sum());
        deviances(i) = (static_cast<double>(g_.cols()) - count) * (kLogTwoPi + std::log(noise_)) +
                       cholesky.log_determinant() +
                       (deviances(i) - projections.row(i).dot(latent)) / noise_;
      }
    });
    return variances.sum();
  }

  // The sum over rows of V_m' G_m' P G_m, given V'.
  Matrix missing_products(const Matrix& by_column) const {
    const Index k = g_.rows();
    Matrix total(by_column.rows(), by_column.cols());
    const Blocks slices = cut_slices(sample_.size(), 16, total.size(), 8);
    PartialSums sums(total, slices.count());
    runtime_.for_each(slices.count(), volume(total.size(), sample_.size(), k), [&](Index s) {
      View sum = sums[s];
      sum.setZero();
      Matrix g_scratch;
      Matrix v_scratch;
      Matrix overlap(total.rows(), k);
      Matrix latent(total.rows(), k);
      for (Index i = slices[s].begin; i < slices[s].end(); ++i) {
        const View g = missing_columns(i, g_, g_scratch);
        if (g.cols() == 0) continue;
        View v = missing_columns(i, by_column, v_scratch);
        multiply_panels(operand(v), operand(g).transposed(), overlap);
        multiply_panels(operand(overlap), operand(inverses_.middleCols(i * k, k)), latent);
        multiply_panels(operand(latent), operand(g), v);
        const FilledSource::MissingCell* missing = filled_.missing(sample_.row(i));
        for (Index m = 0; m < g.cols(); ++m) sum.col(missing[m].column) += v.col(m);
        runtime_.checkpoint();
      }
    });
    sums.add_up(runtime_);
    return total;
  }

  Runtime& runtime_;
  const Sample& sample_;
  Standardization columns_;
  FilledSource filled_;
  Vector missing_counts_;  // By column.
  Matrix inverses_;        // The P of each row, side by side.
  Matrix g_;
  double noise_ = 0;
  double total_ = 0;
};

}  // namespace

bool suits_wide_em(Index rows, Index cols, Index rank) {
  return cols >= std::max(kFewestWideColumns, 4 * tracked_count(rank)) &&
         volume(rows, rank, rank) <= volume(std::max(rows, cols), cols);
}

ProbabilisticFit wide_em(Runtime& runtime, const Source& source, Prepared& prepared, Index rank,
                         int most_iterations) {
  const Index p = source.cols();
  const Vector factors = (prepared.scale * prepared.unit).cwiseInverse();
  ExpectedRows rows(runtime, source, prepared.sample, {prepared.normalized.center, factors}, rank);
  const auto times = [&](Operand v, View out) { rows.times(v, out); };

  const Index width = tracked_count(rank);
  const Index widest_steps = p / width - 1;
  ProbabilisticFit fit{{Vector::Zero(width), Matrix(p, width)}, 0, prepared.column_squares.mean()};
  Generator generator;
  fill_random(generator, fit.pairs.vectors);
  orthonormalize(runtime, generator, fit.pairs.vectors, 0);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    runtime.begin_stage("Maximising the likelihood");
    const Vector center = rows.center();
    const double noise = fit.noise;
    fit.log_likelihoods.push_back(rows.expect(latent_map(fit.pairs, rank, noise), noise));
    // Across a wide eigengap, one product improves the vectors faster than EM moves them.
    const Vector& values = fit.pairs.values;
    const double steps = values(rank - 1) > 4 * std::abs(values(width - 1))
                             ? 0
                             : std::min(tracking_steps(values, rank), kMostTrackingSteps);
    const Vector residuals =
        track(runtime, times, std::min(static_cast<Index>(steps), widest_steps), fit.pairs);
    fit.total = rows.trace();
    fit.noise = noise_variance(fit.pairs.values, rank, fit.total, p);

    // Each bound allows for rounding, in the largest eigenvalue or in the size of a mean.
    const double rounding = 64 * kEpsilon * fit.total;
    const Eigen::ArrayXd sds = prepared.column_squares.array().max(noise).sqrt() / factors.array();
    if ((residuals.array() <= kEmTolerance * fit.pairs.values.array() + rounding)
            .head(rank)
            .all() &&
        std::abs(fit.noise - noise) <= kEmTolerance * noise + rounding &&
        ((rows.center() - center).array().abs() <=
         kEmTolerance * sds.abs() + 8 * kEpsilon * center.array().abs())
            .all()) {
      prepared.normalized.center = rows.center();
      return fit;
    }
  }
  throw Failure("em_unsettled");
}

}  // namespace briskpca
