#include "covariance/em.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "covariance/extrapolation.h"
#include "covariance/incomplete_rows.h"
#include "covariance/wide_em.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// The noise is a difference from the total variance, and needs this share of it to keep 4 digits.
constexpr double kLeastNoiseShare = 1e-12;

// Noise that is on its way to zero moves the covariances too little to show, so it must itself
// have settled to this share.
constexpr double kNoiseTolerance = 1e-3;

// The M step. Its noise may be zero or less if the moments were extrapolated.
NormalModel best_model(Runtime& runtime, const Matrix& moments, const EmPlan& plan) {
  Matrix covariance = covariance_of(moments);
  const Index p = covariance.rows();
  const double total = covariance.trace();
  Eigenpairs pairs =
      plan.rank == p - 1 && plan.least_noise > 0
          ? symmetric_eigen(runtime, std::move(covariance))
          : solve(runtime, Solver::kAuto, std::move(covariance), {plan.rank, total}).pairs;
  const double rest = total - pairs.values.head(plan.rank).sum();
  const double noise = std::max(rest / static_cast<double>(p - plan.rank), plan.least_noise);
  return {moments.col(p).head(p), std::move(pairs), plan.rank, noise};
}

NormalModel checked_model(Runtime& runtime, const Matrix& moments, const EmPlan& plan) {
  NormalModel model = best_model(runtime, moments, plan);
  const Index p = model.mean.size();
  const double total = moments.diagonal().head(p).sum() - model.mean.squaredNorm();
  model.noise = noise_variance(model.pairs.values, plan.rank, total, p, plan.least_noise);
  return model;
}

// An inverse loses digits in proportion to its condition number, and the moments lose them too.
bool has_settled(const Matrix& before, const Matrix& after, const NormalModel& model) {
  const bool inverted = model.pairs.vectors.cols() == model.mean.size();
  const double rounding = inverted ? kEpsilon * model.pairs.values(0) / model.noise : 0;
  const Vector per_sd = after.diagonal().array().max(model.noise).rsqrt();
  const auto moves = per_sd.asDiagonal() * (after - before) * per_sd.asDiagonal();
  return moves.cwiseAbs().maxCoeff() <= kEmTolerance + rounding;
}

// Moves the moments by as much of the jump as leaves a model well clear of having no noise, which
// EM would be slow to leave again.
NormalModel take_jump(Runtime& runtime, Matrix& moments, Matrix jump, double noise,
                      const EmPlan& plan) {
  for (int attempt = 0; attempt < 3; ++attempt, jump /= 2) {
    NormalModel model = best_model(runtime, moments + jump, plan);
    if (model.noise > noise / 4 && model.noise > kLeastNoiseShare * moments.trace()) {
      moments += jump;
      return model;
    }
  }
  return checked_model(runtime, moments, plan);
}

}  // namespace

Matrix covariance_of(const Matrix& moments) {
  const Index p = moments.rows() - 1;
  const auto mean = moments.col(p).head(p);
  return moments.topLeftCorner(p, p) - mean.lazyProduct(mean.transpose());
}

double noise_variance(const Vector& values, Index rank, double total, Index p, double least) {
  const double rest = total - values.head(rank).sum();
  if (least == 0 && !(rest > kLeastNoiseShare * total)) throw Failure("no_noise");
  return std::max(rest / static_cast<double>(p - rank), least);
}

EmFit maximize_likelihood(Runtime& runtime, const Source& source, const Sample& sample,
                          const Standardization& columns, const EmPlan& plan) {
  const auto em = suits_wide_em(sample.size(), source.cols(), plan.rank) ? wide_em : stored_em;
  return em(runtime, source, sample, columns, plan);
}

EmFit stored_em(Runtime& runtime, const Source& source, const Sample& sample,
                const Standardization& columns, const EmPlan& plan) {
  const Index p = source.cols();
  IncompleteRows rows(runtime, source, sample, columns);
  NormalModel model{Vector::Zero(p), {Vector::Zero(1), Matrix::Zero(p, 1)}, 1, plan.mean_variance};
  if (plan.start != nullptr) model = *plan.start;

  Extrapolation extrapolate;
  Matrix moments;  // Those that gave the model.
  Matrix plain;    // The same without extrapolation, if there was any.
  std::vector<double> log_likelihoods;
  for (int iteration = 0; iteration < plan.most_iterations; ++iteration) {
    runtime.begin_stage("Maximising the likelihood");
    Expectation expected = rows.expect(runtime, model);
    if (plain.size() > 0 && expected.log_likelihood < log_likelihoods.back() - expected.rounding) {
      // A plain step never lowers the likelihood.
      moments = std::exchange(plain, {});
      model = checked_model(runtime, moments, plan);
      extrapolate = {};
      continue;
    }
    log_likelihoods.push_back(expected.log_likelihood);
    const Matrix before = std::exchange(moments, std::move(expected.moments));
    if (iteration == 0) {
      model = checked_model(runtime, moments, plan);
      continue;
    }
    if (has_settled(before, moments, model)) {
      NormalModel last = checked_model(runtime, moments, plan);
      if (std::abs(last.noise - model.noise) <= kNoiseTolerance * model.noise) {
        Matrix covariance = covariance_of(moments);
        Vector variances = covariance.diagonal();
        return {std::move(last), std::move(variances), std::move(covariance),
                std::move(log_likelihoods)};
      }
    }
    plain = moments;
    model = take_jump(runtime, moments, extrapolate(before, plain), model.noise, plan);
  }
  throw Failure("em_unsettled");
}

}  // namespace briskpca
