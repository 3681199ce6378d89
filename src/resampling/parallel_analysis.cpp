#include "resampling/parallel_analysis.h"

#include <utility>

#include "core/failure.h"
#include "covariance/normal.h"
#include "data/dense_source.h"
#include "resampling/draws.h"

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

// Fisher and Yates's method, on the `count` values at(0), at(1), ...
template <class At>
void shuffle(Generator& generator, Index count, const At& at) {
  // While the rest is too long for the cache, a copy of the generator runs ahead to fetch partners.
  constexpr Index kCached = 100000;
  constexpr Index kLead = 64;
  Generator ahead = generator;
  for (Index step = 0; step < kLead; ++step) ahead.bits();
  for (Index i = count; i > 1; --i) {
    if (i > kCached) __builtin_prefetch(&at(random_index(ahead, i - kLead)), 0, 2);
    std::swap(at(i - 1), at(random_index(generator, i)));
  }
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

void shuffled_shares(Runtime& runtime, const Estimator& estimator, std::uint64_t seed,
                     View shares) {
  const Sample& sample = estimator.sample();
  const Index n = sample.size();
  const Index p = estimator.source().cols();
  Matrix values = large_matrix(n, p);
  // By column, the rows that have a value; empty if all do.
  std::vector<std::vector<Index>> present(p);
  for (Index j = 0; j < p; ++j) {
    const double* x = estimator.source().read(j, sample, {0, n}, values.col(j).data());
    values.col(j) = Eigen::Map<const Vector>(x, n);
    if (values.col(j).hasNaN()) present[j] = which(n, [&](Index i) { return !std::isnan(x[i]); });
  }
  const Vector weights = estimator.member_weights();
  Spec spec = estimator.spec();
  if (sample.weighted()) spec.preprocessing.weights = weights.data();
  // Shuffling complete columns of equal weights leaves their means and SDs as they are.
  std::optional<Prepared> unchanged;
  if (!sample.weighted() && spec.missing == MissingRule::kOmit &&
      spec.correlation == Correlation::kPearson) {
    unchanged = estimator(runtime).prepared;
    unchanged->sample = Sample(n);
    unchanged->audit.reset();
  }

  for_each_draw(runtime, "Shuffling", shares.rows(), seed,
                [&, shuffled = Matrix()](Runtime& alone, Generator& generator, Index d) mutable {
                  if (shuffled.size() == 0) shuffled = large_matrix(n, p);
                  for (Index j = 0; j < p; ++j) {
                    shuffled.col(j) = values.col(j);
                    double* x = shuffled.col(j).data();
                    const std::vector<Index>& rows = present[j];
                    if (rows.empty()) {
                      shuffle(generator, n, [x](Index i) -> double& { return x[i]; });
                    } else {
                      shuffle(generator, static_cast<Index>(rows.size()),
                              [&](Index i) -> double& { return x[rows[i]]; });
                    }
                    alone.checkpoint();
                  }
                  try {
                    const DenseSource source(n, columns_of(operand(shuffled)));
                    const Estimate estimate = unchanged ? Estimate{*unchanged, &source}
                                                        : Estimator(alone, source, spec)(alone);
                    shares.row(d) = leading_shares(estimate.eigenvalues(alone), shares.cols());
                  } catch (const Failure&) {
                    shares.row(d).setConstant(kNaN);
                  }
                });
}

}  // namespace briskpca
