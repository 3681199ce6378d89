#include "resampling/draws.h"

#include <cmath>

namespace briskpca {
namespace {

double draw_quantile(std::vector<double>& values, double probability) {
  const auto n = static_cast<double>(values.size());
  const double position = std::clamp(probability * (n + 1), 1.0, n) - 1;
  const auto below = values.begin() + static_cast<Index>(position);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return *below + (position - std::floor(position)) * (above - *below);
}

}  // namespace

Vector draw_quantiles(Runtime& runtime, Operand draws, double probability) {
  Vector quantiles = Vector::Constant(draws.cols, kNaN);
  runtime.for_each(draws.cols, volume(draws.rows, draws.cols, 64), [&](Index j) {
    std::vector<double> values;
    values.reserve(draws.rows);
    for (Index d = 0; d < draws.rows; ++d) {
      if (!std::isnan(draws(d, j))) values.push_back(draws(d, j));
    }
    if (!values.empty()) quantiles(j) = draw_quantile(values, probability);
  });
  return quantiles;
}

}  // namespace briskpca
