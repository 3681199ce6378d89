#include "models/probabilistic.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "data/rows.h"
#include "linalg/panel_product.h"
#include "linalg/slices.h"
#include "linalg/small_cholesky.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// The noise is a difference from the total variance, and needs this share of it to keep 4 digits.
constexpr double kLeastNoiseShare = 1e-12;

struct LatentModel {
  Vector mean;
  Matrix g;  // See latent_map().
  double noise;
};

// What a row's observed part o says about its missing part m. With L L' = I + G_o G_o',
// Y = L^-1 G_m and y = L^-1 G_o r for the deviations r, the missing values have mean Y' y and
// covariance noise (I + Y' Y). The loops are plain because the matrices are tiny.
class MissingPosterior {
 public:
  explicit MissingPosterior(const LatentModel& model)
      : g_(model.g),
        noise_(model.noise),
        k_(g_.rows()),
        whole_(k_, k_),
        cholesky_(k_),
        y_(k_, g_.cols()) {
    multiply_panels(operand(g_), operand(g_).transposed(), whole_);
    whole_.diagonal().array() += 1;
  }

  // `t` is G_o r, and is overwritten. Fills the missing values of `row`, adds their covariance to
  // the lower triangle of `sums`, and returns log det(L L') - y' y / noise.
  double absorb(const int* missing, Index count, double* t, double* row, Index step, View sums) {
    if (count > 0 || !factored_whole_) factor(missing, count);
    cholesky_.substitute(t);
    for (Index a = 0; a < count; ++a) {
      double* y = y_.col(a).data();
      for (Index i = 0; i < k_; ++i) y[i] = g_(i, missing[a]);
      cholesky_.substitute(y);
      row[missing[a] * step] = inner(y, t);
      for (Index b = 0; b <= a; ++b)
        sums(missing[a], missing[b]) += noise_ * inner(y, y_.col(b).data());
      sums(missing[a], missing[a]) += noise_;
    }
    return log_determinant_ - inner(t, t) / noise_;
  }

 private:
  double inner(const double* x, const double* y) const { return short_dot(x, y, k_); }

  void factor(const int* missing, Index count) {
    Matrix& system = cholesky_.matrix();
    system = whole_;
    for (Index a = 0; a < count; ++a) {
      const double* g = g_.col(missing[a]).data();
      for (Index j = 0; j < k_; ++j) {
        for (Index i = 0; i <= j; ++i) system(i, j) -= g[i] * g[j];
      }
    }
    if (!cholesky_.factor(k_)) throw Failure("no_noise");
    log_determinant_ = cholesky_.log_determinant();
    factored_whole_ = count == 0;
  }

  const Matrix& g_;
  double noise_;
  Index k_;
  Matrix whole_;  // I + G G'
  SmallCholesky cholesky_;
  Matrix y_;
  double log_determinant_ = 0;
  bool factored_whole_ = false;
};

// Adds the expected products of [deviations, 1] for some rows to the lower triangle of `sums`, and
// returns -2 times their log-likelihood.
double absorb_rows(const Operator& a, Range rows, const LatentModel& model,
                   MissingPosterior& posterior, View sums) {
  const Index p = a.cols();
  Buffer buffer;
  Map r = scratch_matrix(buffer, rows.size, p + 1);
  copy_rows(a, rows, r.leftCols(p));
  r.col(p).setOnes();
  Eigen::MatrixXi missing(p + 1, rows.size);
  Eigen::VectorXi counts = Eigen::VectorXi::Zero(rows.size);
  double squares = 0;
  for (Index j = 0; j < p; ++j) {
    double* x = r.col(j).data();
    for (Index i = 0; i < rows.size; ++i) {
      missing(counts(i), i) = static_cast<int>(j);
      counts(i) += std::isnan(x[i]) ? 1 : 0;
    }
    simd().standardize(x, rows.size, model.mean(j), 1, nullptr, x);
    simd().zero_missing(x, rows.size, false);
    squares += simd().dot(x, x, rows.size);
  }
  Matrix projections(rows.size, model.g.rows());
  multiply_panels(operand(r.leftCols(p)), operand(model.g).transposed(), projections);
  Matrix t = projections.transpose();

  const double observed = volume(rows.size, p) - counts.sum();
  double deviance = observed * (kLogTwoPi + std::log(model.noise)) + squares / model.noise;
  for (Index i = 0; i < rows.size; ++i) {
    deviance +=
        posterior.absorb(&missing(0, i), counts(i), &t(0, i), &r(i, 0), r.outerStride(), sums);
  }
  multiply_panels(operand(r).transposed(), operand(r), sums, Update::kAdd, Part::kLower);
  return deviance;
}

struct Expectation {
  Vector shift;  // Of the mean.
  Matrix covariance;
  double log_likelihood;
};

Expectation expect(Runtime& runtime, const Operator& a, const LatentModel& model) {
  const Index p = a.cols();
  Matrix moments(p + 1, p + 1);
  const Blocks slices = cut_slices(a.rows(), 240, moments.size());
  PartialSums sums(moments, slices.count());
  Vector deviances = Vector::Zero(slices.count());
  runtime.for_each(slices.count(), volume(a.rows(), p, p + 100), [&](Index s) {
    MissingPosterior posterior(model);
    sums[s].setZero();
    for (const Range rows : Blocks(slices[s], 240, 8)) {
      deviances(s) += absorb_rows(a, rows, model, posterior, sums[s]);
      runtime.checkpoint();
    }
  });
  sums.add_up(runtime);
  mirror_lower(moments);
  moments /= static_cast<double>(a.rows());
  if (!std::isfinite(deviances.sum())) throw Failure("no_noise");
  const Vector shift = moments.col(p).head(p);
  return {shift, moments.topLeftCorner(p, p) - shift.lazyProduct(shift.transpose()),
          -deviances.sum() / 2};
}

double largest_move(const Expectation& now, const Matrix& before, double noise) {
  const Vector per_sd = now.covariance.diagonal().array().max(noise).rsqrt();
  const auto moves = per_sd.asDiagonal() * (now.covariance - before) * per_sd.asDiagonal();
  return std::max(moves.cwiseAbs().maxCoeff(),
                  now.shift.cwiseProduct(per_sd).cwiseAbs().maxCoeff());
}

}  // namespace

Matrix latent_map(const Eigenpairs& pairs, Index rank, double noise) {
  const Vector lengths = (pairs.values.head(rank).array() / noise - 1).max(0.0).sqrt();
  return lengths.asDiagonal() * pairs.vectors.leftCols(rank).transpose();
}

double noise_variance(const Vector& values, Index rank, double total, Index p) {
  const double rest = total - values.head(rank).sum();
  if (!(rest > kLeastNoiseShare * total)) throw Failure("no_noise");
  return rest / static_cast<double>(p - rank);
}

ProbabilisticFit closed_form(Runtime& runtime, const Source& source, const Prepared& prepared,
                             Index rank) {
  Eigenpairs pairs = leading_pairs(runtime, source, prepared, rank);
  const double total = prepared.column_squares.sum();
  const double noise = noise_variance(pairs.values, rank, total, source.cols());
  return {std::move(pairs), total, noise};
}

ProbabilisticFit expectation_maximization(Runtime& runtime, const Source& source,
                                          Prepared& prepared, Index rank, int most_iterations) {
  const Index p = source.cols();
  const Standardization columns{prepared.normalized.center,
                                (prepared.scale * prepared.unit).cwiseInverse()};
  const std::unique_ptr<Operator> a = source.standardized(prepared.sample, columns);

  // The start is noise alone.
  LatentModel model{Vector::Zero(p), Matrix::Zero(rank, p), prepared.column_squares.mean()};
  Matrix covariance = Matrix::Zero(p, p);
  std::vector<double> log_likelihoods;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    runtime.begin_stage("Maximising the likelihood");
    Expectation expected = expect(runtime, *a, model);
    log_likelihoods.push_back(expected.log_likelihood);
    const bool settled = largest_move(expected, covariance, model.noise) <= kEmTolerance;
    covariance = std::move(expected.covariance);

    const double total = covariance.trace();
    Eigenpairs pairs = solve(runtime, Solver::kAuto, covariance, {rank, total}).pairs;
    model.mean += expected.shift;
    model.noise = noise_variance(pairs.values, rank, total, p);
    model.g = latent_map(pairs, rank, model.noise);
    if (settled) {
      prepared.normalized.center += model.mean.cwiseQuotient(columns.factor);
      return {std::move(pairs), total, model.noise, std::move(log_likelihoods)};
    }
  }
  throw Failure("em_unsettled");
}

}  // namespace briskpca
