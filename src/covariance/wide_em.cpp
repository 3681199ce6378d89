#include "covariance/wide_em.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "covariance/extrapolation.h"
#include "data/filled_source.h"
#include "linalg/jacobi.h"
#include "linalg/orthonormalize.h"
#include "linalg/panel_product.h"
#include "linalg/product.h"
#include "linalg/slices.h"
#include "linalg/small_cholesky.h"
#include "solvers/tracking.h"

namespace briskpca {
namespace {

constexpr Index kFewestWideColumns = 200;
constexpr double kMostTrackingSteps = 12;

// Clear components settle in about this many plain steps. Those close to the noise turn slowly.
constexpr int kPlainIterations = 6;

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
        roots_(Vector::Ones(sample.size())),
        missing_weights_(Vector::Zero(source.cols())),
        inverses_(rank, rank * sample.size()) {
    if (sample.weighted()) std::copy_n(sample.roots(), sample.size(), roots_.data());
    for_each_missing([&](Index i, Index, Index column) { missing_weights_(column) += weight(i); });
  }

  // Takes the expectations under a model whose mean is center(), and moves that to their mean.
  // Returns the log-likelihood.
  double expect(const Matrix& g, double noise) {
    g_ = g;
    noise_ = noise;
    const Index n = sample_.size();
    for_each_missing(
        [&](Index, Index at, Index column) { filled_.values()(at) = columns_.center(column); });
    Matrix projections(n, g.rows());
    Vector deviances(n);
    filled_.standardized(sample_, columns_)
        ->times(runtime_, operand(g).transposed(), projections, deviances.data());
    const double missing_variance = fill(projections, deviances);

    const std::vector<ColumnSummary> summaries = filled_.summarize(runtime_, sample_);
    squares_.resize(filled_.cols());
    for (Index j = 0; j < filled_.cols(); ++j) {
      columns_.center(j) = summaries[j].mean();
      squares_(j) = std::pow(summaries[j].spread * columns_.factor(j), 2);
    }
    total_ = (squares_.sum() + missing_variance) / roots_.squaredNorm();
    if (!std::isfinite(deviances.sum())) throw Failure("no_noise");
    return -deviances.sum() / 2;
  }

  const Vector& center() const { return columns_.center; }
  void set_center(const Vector& center) { columns_.center = center; }
  Vector filled_variances() const { return squares_ / roots_.squaredNorm(); }

  // Of the expected covariance matrix S.
  double trace() const { return total_; }

  Vector diagonal() const {
    const Index k = g_.rows();
    Vector variances = missing_weights_;
    for_each_missing([&](Index i, Index, Index column) {
      const double* g = g_.col(column).data();
      for (Index j = 0; j < k; ++j)
        variances(column) += weight(i) * g[j] * short_dot(inverses_.col(i * k + j).data(), g, k);
    });
    return (squares_ + noise_ * variances) / roots_.squaredNorm();
  }

  // out = S V
  void times(Operand v, View out) const {
    filled_.standardized(sample_, columns_)->normal_times(runtime_, v, out, nullptr);
    Matrix by_column(v.cols, v.rows);
    copy(v.transposed(), by_column);
    out += noise_ *
           (missing_products(by_column) + by_column * missing_weights_.asDiagonal()).transpose();
    out /= roots_.squaredNorm();
  }

 private:
  double weight(Index member) const { return roots_(member) * roots_(member); }

  // visit(member, position, column)
  template <class Visit>
  void for_each_missing(const Visit& visit) const {
    for (Index i = 0; i < sample_.size(); ++i) {
      const FilledSource::MissingCell* missing = filled_.missing(sample_.row(i));
      for (Index m = 0; m < filled_.missing_count(sample_.row(i)); ++m)
        visit(i, missing[m].position, missing[m].column);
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
  // log-likelihood, and returns the sum of the variances of all missing values. Rows
  // come times the roots of their weights.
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

        Vector latent = projections.row(i) / roots_(i);
        cholesky.solve(latent.data());
        const FilledSource::MissingCell* missing = filled_.missing(sample_.row(i));
        for (Index m = 0; m < g.cols(); ++m) {
          filled_.values()(missing[m].position) +=
              short_dot(g.col(m).data(), latent.data(), k) / columns_.factor(missing[m].column);
        }
        const auto count = static_cast<double>(g.cols());
        variances(i) = weight(i) * noise_ * (count + inverse.cwiseProduct(lost).sum());
        const double observed = static_cast<double>(g_.cols()) - count;
        deviances(i) =
            weight(i) * (observed * (kLogTwoPi + std::log(noise_)) + cholesky.log_determinant()) +
            (deviances(i) - roots_(i) * projections.row(i).dot(latent)) / noise_;
      }
    });
    return variances.sum();
  }

  // The weighted sum over rows of V_m' G_m' P G_m, given V'.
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
        latent *= weight(i);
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
  Vector roots_;            // Of the weights, by member.
  Vector missing_weights_;  // By column.
  Vector squares_;          // Of the filled columns about their means.
  Matrix inverses_;         // The P of each row, side by side.
  Matrix g_;
  double noise_ = 0;
  double total_ = 0;
};

// A model depends only on G'G. This is the G of that model which is nearest to `reference`.
Matrix aligned_map(Runtime& runtime, const Matrix& g, const Matrix& reference) {
  return product(runtime, polar_factor(runtime, product(runtime, reference, g.transpose())), g);
}

}  // namespace

bool suits_wide_em(Index rows, Index cols, Index rank) {
  return cols >= std::max(kFewestWideColumns, 4 * tracked_count(rank)) &&
         volume(rows, rank, rank) <= volume(std::max(rows, cols), cols);
}

EmFit wide_em(Runtime& runtime, const Source& source, const Sample& sample,
              const Standardization& columns, const EmPlan& plan) {
  const Index p = source.cols();
  const Index rank = plan.rank;
  ExpectedRows rows(runtime, source, sample, columns, rank);
  const auto times = [&](Operand v, View out) { rows.times(v, out); };

  const Index width = tracked_count(rank);
  const Index widest_steps = p / width - 1;
  NormalModel model{{}, {Vector::Zero(width), Matrix(p, width)}, rank, plan.mean_variance};
  Eigenpairs& pairs = model.pairs;
  if (plan.start != nullptr && plan.start->pairs.vectors.cols() == width) {
    pairs = plan.start->pairs;
    model.noise = plan.start->noise;
  } else {
    Generator generator;
    fill_random(generator, pairs.vectors);
    orthonormalize(runtime, generator, pairs.vectors, 0);
  }
  Extrapolation extrapolate;
  Matrix g = model.latent_map();
  Matrix plain;  // The same without extrapolation, if there was any.
  std::vector<double> log_likelihoods;
  for (int iteration = 0; iteration < plan.most_iterations; ++iteration) {
    runtime.begin_stage("Maximising the likelihood");
    const Vector center = rows.center();
    const double noise = model.noise;
    const double log_likelihood = rows.expect(g, noise);
    const double doubt = 64 * kEpsilon * std::abs(log_likelihood);
    if (plain.size() > 0 && log_likelihood < log_likelihoods.back() - doubt) {
      // A plain step never lowers the likelihood.
      rows.set_center(center);
      g = std::exchange(plain, {});
      extrapolate = {};
      continue;
    }
    log_likelihoods.push_back(log_likelihood);
    // Across a wide eigengap, one product improves the vectors faster than EM moves them.
    const double steps = pairs.values(rank - 1) > 4 * std::abs(pairs.values(width - 1))
                             ? 0
                             : std::min(tracking_steps(pairs.values, rank), kMostTrackingSteps);
    const Vector residuals =
        track(runtime, times, std::min(static_cast<Index>(steps), widest_steps), pairs);
    model.noise = noise_variance(pairs.values, rank, rows.trace(), p, plan.least_noise);

    // Each bound allows for rounding, in the largest eigenvalue or in the size of a mean.
    const double rounding = 64 * kEpsilon * rows.trace();
    const Eigen::ArrayXd sds =
        rows.filled_variances().array().max(noise).sqrt() / columns.factor.array().abs();
    const bool settled =
        (residuals.array() <= kEmTolerance * pairs.values.array() + rounding).head(rank).all() &&
        std::abs(model.noise - noise) <= kEmTolerance * noise + rounding &&
        ((rows.center() - center).array().abs() <=
         kEmTolerance * sds + 8 * kEpsilon * center.array().abs())
            .all();
    if (settled && plain.size() == 0) {
      model.mean = (rows.center() - columns.center).cwiseProduct(columns.factor);
      return {std::move(model), rows.diagonal(), {}, std::move(log_likelihoods)};
    }
    // Only a plain step can show that EM has settled. A component of noise has no direction.
    const bool turns = g.rowwise().squaredNorm().minCoeff() > 0 && model.shrinkage().minCoeff() > 0;
    if (settled || iteration < kPlainIterations || !turns) {
      g = model.latent_map();
      plain = Matrix();
      extrapolate = {};
    } else {
      plain = aligned_map(runtime, model.latent_map(), g);
      g = plain + extrapolate(g, plain);
    }
  }
  throw Failure("em_unsettled");
}

}  // namespace briskpca
