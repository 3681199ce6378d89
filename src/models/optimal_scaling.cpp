#include "models/optimal_scaling.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {
namespace {

constexpr int kMostScalingSteps = 20000;
constexpr double kScalingTolerance = 1e-9;  // On each value, in SDs.

// The weighted least-squares fit that never decreases, by pooling adjacent violators.
Vector isotonic(const Vector& targets, const Vector& weights) {
  struct Pool {
    double mean;
    double weight;
    Index size;
  };
  std::vector<Pool> pools;
  for (Index i = 0; i < targets.size(); ++i) {
    Pool pool{targets(i), weights(i), 1};
    for (; !pools.empty() && pools.back().mean >= pool.mean; pools.pop_back()) {
      const Pool& last = pools.back();
      const double weight = last.weight + pool.weight;
      pool = {(last.mean * last.weight + pool.mean * pool.weight) / weight, weight,
              last.size + pool.size};
    }
    pools.push_back(pool);
  }
  Vector values(targets.size());
  Index first = 0;
  for (const Pool& pool : pools) {
    values.segment(first, pool.size).setConstant(pool.mean);
    first += pool.size;
  }
  return values;
}

// Whether the values vary, and so could be given mean 0 and variance 1.
bool standardize_values(Vector& values, const Vector& shares) {
  values.array() -= values.dot(shares);
  const double sd = std::sqrt(values.cwiseAbs2().dot(shares));
  values /= sd;
  return sd > 1e-12;
}

// The ranges of columns that each make one analysed column: an item, or a column alone.
std::vector<Range> analysed_ranges(const std::vector<Range>& items, Index columns) {
  std::vector<Range> ranges;
  auto item = items.begin();
  for (Index j = 0; j < columns; j = ranges.back().end())
    ranges.push_back(item != items.end() && item->begin == j ? *item++ : Range{j, 1});
  return ranges;
}

}  // namespace

// Alternating least squares: each item moves to the monotone values that are closest to what the
// components make of it, which can only raise the variance that they hold.
Vector optimal_values(Runtime& runtime, const Matrix& covariance, const Vector& means,
                      const std::vector<Range>& items, Vector factors, Index rank) {
  const std::vector<Range> ranges = analysed_ranges(items, covariance.cols());
  const auto count = static_cast<Index>(ranges.size());
  for (const auto& [first, size] : items) {
    Vector ranks = Vector::LinSpaced(size, 1, static_cast<double>(size));
    standardize_values(ranks, means.segment(first, size));
    factors.segment(first, size) = ranks;
  }
  runtime.begin_stage("Scaling the answers");
  Matrix cross(covariance.rows(), count);
  Matrix analysed(count, count);
  for (int step = 0; step < kMostScalingSteps; ++step) {
    for (Index j = 0; j < count; ++j) {
      const auto [first, size] = ranges[j];
      cross.col(j) = covariance.middleCols(first, size).lazyProduct(factors.segment(first, size));
    }
    for (Index j = 0; j < count; ++j) {
      const auto [first, size] = ranges[j];
      analysed.row(j) =
          factors.segment(first, size).transpose().lazyProduct(cross.middleRows(first, size));
    }
    const Matrix axes = symmetric_eigen(runtime, analysed).vectors.leftCols(std::min(rank, count));
    const Matrix with_scores = product(runtime, cross, axes);
    double largest_move = 0;
    for (Index j = 0; j < count; ++j) {
      const auto [first, size] = ranges[j];
      if (size == 1) continue;
      const Vector shares = means.segment(first, size);
      const Vector fitted =
          with_scores.middleRows(first, size).lazyProduct(axes.row(j).transpose());
      Vector values = isotonic(fitted.cwiseQuotient(shares), shares);
      if (!standardize_values(values, shares)) continue;
      largest_move =
          std::max(largest_move, (values - factors.segment(first, size)).cwiseAbs().maxCoeff());
      factors.segment(first, size) = values;
    }
    if (largest_move <= kScalingTolerance) return factors;
    runtime.checkpoint();
  }
  throw Failure("scaling_unsettled");
}

}  // namespace briskpca
