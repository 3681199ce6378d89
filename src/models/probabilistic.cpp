#include "models/probabilistic.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "data/rows.h"
#include "linalg/panel_product.h"
#include "linalg/slices.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// Iteration stops when no mean or covariance moves by more than this, in SDs of its columns.
constexpr double kEmTolerance = 1e-9;

// The noise is a difference from the total variance, and needs this share of it to keep 4 digits.
constexpr double kLeastNoiseShare = 1e-12;

constexpr double kLogTwoPi = 1.8378770664093453;

// Rows are mean + sqrt(noise) (G' z + e), for standard normal z and e.
struct LatentModel {
  Vector mean;
  Matrix g;
  double noise;
};

// What a row's observed part o says about its gaps m. With L L' = I + G_o G_o', Y = L^-1 G_m and
// y = L^-1 G_o r for the deviations r, the gaps have mean Y' y and covariance noise (I + Y' Y).
// The loops are plain because the matrices are tiny.
class GapPosterior {
 public:
  explicit GapPosterior(const LatentModel& model)
      : g_(model.g), noise_(model.noise), k_(g_.rows()), whole_(k_, k_), y_(k_, g_.cols()) {
    multiply_panels(operand(g_), operand(g_).transposed(), whole_);
    whole_.diagonal().array() += 1;
  }

  // `t` is G_o r, and is overwritten. Fills the gaps of `row`, adds their covariance to the lower
  // triangle of `sums`, and returns log det(L L') - y' y / noise.
  double absorb(const int* gaps, Index count, double* t, double* row, Index step, View sums) {
    if (count > 0 || !factored_whole_) factor(gaps, count);
    substitute(t);
    for (Index a = 0; a < count; ++a) {
      double* y = y_.col(a).data();
      for (Index i = 0; i < k_; ++i) y[i] = g_(i, gaps[a]);
      substitute(y);
      row[gaps[a] * step] = inner(y, t);
      for (Index b = 0; b <= a; ++b) sums(gaps[a], gaps[b]) += noise_ * inner(y, y_.col(b).data());
      sums(gaps[a], gaps[a]) += noise_;
    }
    return log_determinant_ - inner(t, t) / noise_;
  }

 private:
  double inner(const double* x, const double* y) const {
    double sum = 0;
    for (Index i = 0; i < k_; ++i) sum += x[i] * y[i];
    return sum;
  }

  // Leaves L' in the upper triangle, with reciprocals on the diagonal.
  void factor(const int* gaps, Index count) {
    factor_ = whole_;
    for (Index a = 0; a < count; ++a) {
      const double* g = g_.col(gaps[a]).data();
      for (Index j = 0; j < k_; ++j) {
        for (Index i = 0; i <= j; ++i) factor_(i, j) -= g[i] * g[j];
      }
    }
    log_determinant_ = 0;
    for (Index j = 0; j < k_; ++j) {
      double* column = factor_.col(j).data();
      substitute(column, j);
      double pivot = column[j];
      for (Index i = 0; i < j; ++i) pivot -= column[i] * column[i];
      column[j] = 1 / std::sqrt(pivot);
      log_determinant_ += std::log(pivot);
    }
    factored_whole_ = count == 0;
  }

  // x = L^-1 x on its first `size` entries.
  void substitute(double* x, Index size) const {
    for (Index j = 0; j < size; ++j) {
      const double* column = factor_.col(j).data();
      double rest = x[j];
      for (Index i = 0; i < j; ++i) rest -= column[i] * x[i];
      x[j] = rest * column[j];
    }
  }
  void substitute(double* x) const { substitute(x, k_); }

  const Matrix& g_;
  double noise_;
  Index k_;
  Matrix whole_;  // I + G G'
  Matrix factor_;
  Matrix y_;
  double log_determinant_ = 0;
  bool factored_whole_ = false;
};

// Adds the expected products of [deviations, 1] for some rows to the lower triangle of `sums`, and
// returns -2 times their log-likelihood.
double absorb_rows(const Operator& a, Range rows, const LatentModel& model, GapPosterior& posterior,
                   View sums) {
  const Index p = a.cols();
  Buffer buffer;
  Map r = scratch_matrix(buffer, rows.size, p + 1);
  copy_rows(a, rows, r.leftCols(p));
  r.col(p).setOnes();
  Eigen::MatrixXi gaps(p + 1, rows.size);
  Eigen::VectorXi counts = Eigen::VectorXi::Zero(rows.size);
  double squares = 0;
  for (Index j = 0; j < p; ++j) {
    double* x = r.col(j).data();
    for (Index i = 0; i < rows.size; ++i) {
      gaps(counts(i), i) = static_cast<int>(j);
      counts(i) += std::isnan(x[i]) ? 1 : 0;
    }
    kernels().standardize(x, rows.size, model.mean(j), 1, nullptr, x);
    kernels().zero_gaps(x, rows.size, false);
    squares += kernels().dot(x, x, rows.size);
  }
  Matrix projections(rows.size, model.g.rows());
  multiply_panels(operand(r.leftCols(p)), operand(model.g).transposed(), projections);
  Matrix t = projections.transpose();

  const double observed = volume(rows.size, p) - counts.sum();
  double deviance = observed * (kLogTwoPi + std::log(model.noise)) + squares / model.noise;
  for (Index i = 0; i < rows.size; ++i) {
    deviance += posterior.absorb(&gaps(0, i), counts(i), &t(0, i), &r(i, 0), r.outerStride(), sums);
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
    GapPosterior posterior(model);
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

void maximize(Runtime& runtime, const Expectation& expected, LatentModel& model) {
  const Index rank = model.g.rows();
  const double total = expected.covariance.trace();
  const Eigenpairs pairs = solve(runtime, Solver::kAuto, expected.covariance, {rank, total}).pairs;
  model.mean += expected.shift;
  model.noise = noise_variance(pairs.values, rank, total, model.mean.size());
  const Vector lengths = (pairs.values.head(rank).array() / model.noise - 1).max(0.0).sqrt();
  model.g = lengths.asDiagonal() * pairs.vectors.transpose();
}

double largest_move(const Expectation& now, const Matrix& before, double noise) {
  const Vector per_sd = now.covariance.diagonal().array().max(noise).rsqrt();
  const auto moves = per_sd.asDiagonal() * (now.covariance - before) * per_sd.asDiagonal();
  return std::max(moves.cwiseAbs().maxCoeff(),
                  now.shift.cwiseProduct(per_sd).cwiseAbs().maxCoeff());
}

}  // namespace

double noise_variance(const Vector& values, Index rank, double total, Index p) {
  const double rest = total - values.head(rank).sum();
  if (!(rest > kLeastNoiseShare * total)) throw Failure("no_noise");
  return rest / static_cast<double>(p - rank);
}

ExpectedMoments expectation_maximization(Runtime& runtime, const Source& source, Prepared& prepared,
                                         Index rank, int most_iterations) {
  const Index p = source.cols();
  const Standardization columns{prepared.normalized.center,
                                (prepared.scale * prepared.unit).cwiseInverse()};
  const std::unique_ptr<Operator> a = source.standardized(prepared.sample, columns);

  // The start is noise alone.
  LatentModel model{Vector::Zero(p), Matrix::Zero(rank, p), prepared.column_squares.mean()};
  ExpectedMoments result{Matrix::Zero(p, p), {}};
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    runtime.begin_stage("Maximising the likelihood");
    Expectation expected = expect(runtime, *a, model);
    result.log_likelihoods.push_back(expected.log_likelihood);
    const bool settled = largest_move(expected, result.covariance, model.noise) <= kEmTolerance;
    maximize(runtime, expected, model);
    result.covariance = std::move(expected.covariance);
    if (settled) {
      prepared.normalized.center += model.mean.cwiseQuotient(columns.factor);
      prepared.column_squares = result.covariance.diagonal().cwiseMax(0.0);
      return result;
    }
  }
  throw Failure("em_unsettled");
}

}  // namespace briskpca
