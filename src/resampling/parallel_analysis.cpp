#include "resampling/parallel_analysis.h"

#include <numeric>
#include <utility>

#include "core/failure.h"
#include "covariance/normal.h"
#include "covariance/regression.h"
#include "data/dense_source.h"
#include "linalg/eigenvalues.h"
#include "resampling/draws.h"
#include "resampling/random_signs.h"
#include "resampling/signed_weights.h"

namespace briskpca {
namespace {

// Box and Muller's transformation.
double random_normal(Generator& generator) {
  const double radius = std::sqrt(-2 * std::log(1 - generator.uniform()));
  return radius * std::cos(4 * kHalfPi * generator.uniform());
}

// Marsaglia and Tsang's rejection method for the gamma distribution, which needs a shape from 1.
double random_chi(Generator& generator, double freedom) {
  if (freedom < 2) return std::abs(random_normal(generator));
  const double d = freedom / 2 - 1.0 / 3;
  for (;;) {
    const double z = random_normal(generator);
    const double v = std::pow(1 + z / std::sqrt(9 * d), 3);
    if (v > 0 && std::log(generator.uniform()) < z * z / 2 + d * (1 - v + std::log(v)))
      return std::sqrt(2 * d * v);
  }
}

// Replaces each level by the mean of a normal variable between its cuts, and returns the SD of
// those means. Near independence, a polychoric or polyserial correlation is Pearson's correlation
// of such scores divided by their SDs: that is one step of Fisher's scoring from zero.
double normal_scores(const Levels& levels, const double* weights, Vector& by_row) {
  const Vector masses = levels.masses(weights);
  const double total = masses.sum();
  Vector scores(masses.size());
  double below = 0;
  double density = 0;
  for (Index level = 0; level < masses.size(); ++level) {
    below += masses(level);
    const bool last = level + 1 == masses.size();
    const double next = last ? 0 : normal_density(normal_cut(below, total - below));
    scores(level) = (std::exchange(density, next) - next) * total / masses(level);
  }
  std::transform(levels.codes.begin(), levels.codes.end(), by_row.data(),
                 [&](int code) { return code == Levels::kAbsent ? kNaN : scores(code); });
  return std::sqrt(masses.dot(scores.cwiseAbs2()) / total);
}

// Centres columns. That shrinks the variance of the mean of a cluster with the share h of the
// weight, by 1 - 2 h + sum h^2, and each draw will be centred again. So the loss is made up.
class Centring {
 public:
  Centring(const Vector& weights, std::vector<int> clusters)
      : weights_(weights), clusters_(std::move(clusters)) {
    if (clusters_.empty()) {
      clusters_.resize(weights.size());
      std::iota(clusters_.begin(), clusters_.end(), 0);
    }
    Eigen::ArrayXd shares =
        Eigen::ArrayXd::Zero(1 + *std::max_element(clusters_.begin(), clusters_.end()));
    for (Index i = 0; i < weights.size(); ++i) shares(clusters_[i]) += std::abs(weights(i));
    shares /= shares.sum();
    losses_ = (1 - 2 * shares + shares.square().sum()).max(kEpsilon).rsqrt() - 1;
  }

  void operator()(Eigen::Ref<Vector> x) const {
    const auto absent = x.array().isNaN();
    x.array() -= absent.select(0.0, weights_.array() * x.array()).sum() /
                 absent.select(0.0, weights_.array()).sum();
    Vector sums = Vector::Zero(losses_.size());
    Vector totals = sums;
    for (Index i = 0; i < x.size(); ++i) {
      if (std::isnan(x(i))) continue;
      sums(clusters_[i]) += std::abs(weights_(i)) * x(i);
      totals(clusters_[i]) += std::abs(weights_(i));
    }
    const Vector gains = losses_.cwiseProduct(sums).cwiseQuotient(totals);
    for (Index i = 0; i < x.size(); ++i) x(i) += gains(clusters_[i]);
  }

 private:
  const Vector& weights_;
  std::vector<int> clusters_;
  Vector losses_;
};

// Centred columns whose Pearson correlations, times the gains of both, stand for the estimator's.
struct LinearScores {
  Matrix values;
  Vector gains;
};

LinearScores linear_scores(Runtime& runtime, const Estimator& estimator, const SignPlan& plan) {
  const Centring center(plan.weights, plan.clusters);
  const Source& source = estimator.source();
  const Sample& sample = estimator.sample();
  const Correlation kind = estimator.spec().correlation;
  const Index n = sample.size();
  LinearScores scores{large_matrix(n, source.cols()), Vector::Ones(source.cols())};
  runtime.for_each(source.cols(), volume(n, source.cols(), 16), [&](Index j) {
    auto column = scores.values.col(j);
    if (kind == Correlation::kPearson ||
        (kind == Correlation::kPolychoric && estimator.ordinal()[j] == 0)) {
      column = Vector::Map(source.read(j, sample, {0, n}, column.data()), n);
    } else {
      const Levels levels(source, j, sample);
      const double* row_weights = estimator.spec().preprocessing.weights;
      Vector by_row(source.rows());
      if (kind == Correlation::kSpearman) {
        levels.midranks(row_weights, by_row.data());
      } else {
        scores.gains(j) = 1 / normal_scores(levels, row_weights, by_row);
      }
      for (Index i = 0; i < n; ++i) column(i) = by_row(sample.row(i));
    }
    center(column);
  });
  return scores;
}

// The eigenvalues of a draw, once its correlations have their gains and errors, and its columns
// these variances.
Vector null_eigenvalues(Runtime& runtime, Generator& generator, Estimate draw,
                        const Vector& variances, const Vector& gains, const Matrix& errors) {
  const Vector drawn = draw.diagonal();
  const Vector factors = (drawn.array() > 0).select(variances.cwiseQuotient(drawn).cwiseSqrt(), 0);
  const bool plain = gains.isOnes(0) && errors.size() == 0;
  if (plain && draw.rows != nullptr) {
    draw.prepared.normalized.factor.array() *= factors.array();
    return draw.eigenvalues(runtime);
  }
  const Vector stretch = factors.cwiseProduct(gains);
  Matrix s = stretch.asDiagonal() * draw.whole(runtime) * stretch.asDiagonal();
  s.diagonal() = variances;
  for (Index j = 0; j < errors.cols(); ++j) {
    for (Index i = j + 1; i < errors.rows(); ++i) {
      s(i, j) += errors(i, j) * std::sqrt(variances(i) * variances(j)) * random_normal(generator);
      s(j, i) = s(i, j);
    }
  }
  if (!plain) repair_covariance(runtime, s);
  return symmetric_eigenvalues(runtime, std::move(s));
}

// The covariates of the sample's members, if the data were adjusted for any.
Matrix member_covariates(const Estimator& estimator) {
  const Source* covariates = estimator.source().covariates();
  if (covariates == nullptr) return {};
  const Index n = estimator.sample().size();
  Matrix values = large_matrix(n, covariates->cols());
  for (Index k = 0; k < values.cols(); ++k) {
    double* out = values.col(k).data();
    values.col(k) = Vector::Map(covariates->read(k, estimator.sample(), {0, n}, out), n);
  }
  return values;
}

SharedSource adjusted_draw(Runtime& runtime, SharedSource draw, const Matrix& values,
                           const Spec& spec) {
  if (values.size() == 0) return draw;
  const SharedSource covariates =
      std::make_shared<DenseSource>(values.rows(), columns_of(operand(values)));
  return std::make_shared<ResidualSource>(draw, covariates,
                                          regress(runtime, draw, covariates, spec).effects);
}

Vector leading_shares(const Vector& values, Index count) {
  const Index known = std::min(count, values.size());
  Vector shares = Vector::Zero(count);
  shares.head(known) = values.head(known).cwiseMax(0.0) / values.sum();
  return shares;
}

}  // namespace

void normal_shares(Runtime& runtime, const Vector& sds, double freedom, std::uint64_t seed,
                   View shares) {
  const Index p = sds.size();
  const auto rank = static_cast<Index>(std::min(static_cast<double>(p), freedom));
  for_each_draw(runtime, "Simulating", shares.rows(), seed,
                [&](Runtime& alone, Generator& generator, Index d) {
                  // Bartlett's decomposition: L L' is Wishart, at a cost that is free of n.
                  Matrix l = Matrix::Zero(p, rank);
                  for (Index j = 0; j < rank; ++j) {
                    l(j, j) = random_chi(generator, freedom - static_cast<double>(j));
                    for (Index i = j + 1; i < p; ++i) l(i, j) = random_normal(generator);
                  }
                  const Vector factors = sds.cwiseQuotient(l.rowwise().norm());
                  l = factors.asDiagonal() * l;
                  shares.row(d) = leading_shares(
                      gram_eigenvalues(alone, MatrixOperator(operand(l))), shares.cols());
                });
}

void random_sign_shares(Runtime& runtime, const Estimator& estimator, const SignPlan& plan,
                        View shares) {
  const Vector variances = signed_estimate(runtime, estimator, plan.weights).diagonal();
  const LinearScores scores = linear_scores(runtime, estimator, plan);
  const Vector magnitudes = plan.weights.cwiseAbs();
  Spec spec = estimator.spec();
  spec.correlation = Correlation::kPearson;
  if (estimator.sample().weighted()) spec.preprocessing.weights = magnitudes.data();

  const Matrix covariates = member_covariates(estimator);

  // Each draw is centred and adjusted afresh, to lose the degrees of freedom that the data lost.
  for_each_draw(runtime, "Drawing signs", shares.rows(), plan.seed,
                [&](Runtime& alone, Generator& generator, Index d) {
                  try {
                    const SharedSource source =
                        adjusted_draw(alone,
                                      std::make_shared<RandomSigns>(scores.values, plan.clusters,
                                                                    plan.variables, generator),
                                      covariates, spec);
                    const Estimator drawn(alone, *source, spec);
                    const Vector values = null_eigenvalues(
                        alone, generator, signed_estimate(alone, drawn, plan.weights), variances,
                        scores.gains, plan.errors);
                    shares.row(d) = leading_shares(values, shares.cols());
                  } catch (const Failure&) {
                    shares.row(d).setConstant(kNaN);
                  }
                });
}

}  // namespace briskpca
