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

Matrix summarize_draws(Runtime& runtime, Operand draws, const Vector& probabilities) {
  Matrix summary = Matrix::Constant(draws.cols, probabilities.size() + 1, kNaN);
  runtime.for_each(draws.cols, volume(draws.rows, draws.cols, 64), [&](Index j) {
    std::vector<double> values;
    values.reserve(draws.rows);
    for (Index d = 0; d < draws.rows; ++d) {
      if (!std::isnan(draws(d, j))) values.push_back(draws(d, j));
    }
    if (values.size() < 2) return;
    const Eigen::Map<const Vector> x(values.data(), static_cast<Index>(values.size()));
    summary(j, probabilities.size()) =
        Vector(x.array() - x.mean()).stableNorm() / std::sqrt(static_cast<double>(x.size() - 1));
    for (Index q = 0; q < probabilities.size(); ++q)
      summary(j, q) = draw_quantile(values, probabilities(q));
  });
  return summary;
}

}  // namespace briskpca
