#pragma once

#include <cmath>

#include "simd/instruction_set.h"

namespace briskpca {

// The weighted moments of a column. Nothing is squared in the data's own units, so values near
// 1e170 or 1e-170 neither overflow nor vanish.
struct ColumnSummary {
  double origin =
      0;  // A value of the column. Sums are taken from it, so large means do not cancel.
  double weight = 0;
  double offset = 0;  // mean - origin
  double spread = 0;  // The root of the sum of weight * (x - mean)^2.
  double low = kInfinity;
  double high = -kInfinity;

  double mean() const { return origin + offset; }
  bool finite() const { return std::isfinite(offset) && std::isfinite(spread); }

  // The root of the sum of weight * (x - center)^2.
  double spread_about(double center) const {
    return std::hypot(spread, (origin - center + offset) * std::sqrt(weight));
  }

  // Chan, Golub and LeVeque's update. Both must have the same origin.
  void merge(const ColumnSummary& other) {
    if (other.weight <= 0) return;
    if (weight <= 0) {
      *this = other;
      return;
    }
    const double share = other.weight / (weight + other.weight);
    const double step = other.offset - offset;
    spread = std::hypot(std::hypot(spread, other.spread), step * std::sqrt(weight * share));
    offset += step * share;
    weight += other.weight;
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }

  // Adds n values whose weights, given by their roots, come to `total`.
  void add(const double* x, Index n, const double* roots, double total) {
    const Extent extent = simd().extent(x, n, origin, roots);
    ColumnSummary part{origin, total, extent.sum / total, 0, extent.low, extent.high};
    const double range = extent.high - extent.low;
    if (range > std::numeric_limits<double>::min()) {
      // The mean is rounded before it is subtracted, which adds its error to every deviation.
      const double error = (origin - part.mean() + part.offset) / range;
      const double squares = simd().sum_squares(x, n, part.mean(), 1 / range, roots);
      part.spread = range * std::sqrt(std::max(squares - total * error * error, 0.0));
    }
    merge(part);
  }
};

// For a column whose values are no longer at hand. Its ends are taken as one SD from the mean.
inline ColumnSummary summary_of_moments(double origin, double offset, double weight,
                                        double spread) {
  const double sd = weight > 0 ? spread / std::sqrt(weight) : 0;
  return {origin, weight, offset, spread, origin - sd, origin + sd};
}

}  // namespace briskpca
