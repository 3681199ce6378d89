#include "models/levels.h"

#include <cmath>

namespace briskpca {
namespace {

// Up to this many distinct values, counting through them is faster than sorting or bisecting.
constexpr std::size_t kFewLevels = 16;

int count_below(const std::vector<double>& values, double x) {
  if (values.size() > kFewLevels)
    return static_cast<int>(std::lower_bound(values.begin(), values.end(), x) - values.begin());
  int count = 0;
  for (const double value : values) count += value < x ? 1 : 0;
  return count;
}

std::vector<double> distinct_values(const double* x, Index n) {
  std::vector<double> values;
  for (Index i = 0; i < n && values.size() <= kFewLevels; ++i) {
    const auto place = values.begin() + count_below(values, x[i]);
    if (!std::isnan(x[i]) && (place == values.end() || *place != x[i])) values.insert(place, x[i]);
  }
  if (values.size() <= kFewLevels) return values;
  values.clear();
  std::copy_if(x, x + n, std::back_inserter(values), [](double v) { return !std::isnan(v); });
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

Levels::Levels(const Source& source, Index column, const Sample& sample)
    : codes(source.rows(), kAbsent) {
  std::vector<double> scratch(sample.size());
  const double* x = source.read(column, sample, {0, sample.size()}, scratch.data());
  values = distinct_values(x, sample.size());
  for (Index i = 0; i < sample.size(); ++i) {
    if (!std::isnan(x[i])) codes[sample.row(i)] = count_below(values, x[i]);
  }
}

Vector Levels::masses(const double* weights) const {
  Vector sums = Vector::Zero(static_cast<Index>(values.size()));
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] != kAbsent) sums(codes[i]) += weights != nullptr ? weights[i] : 1;
  }
  return sums;
}

void Levels::midranks(const double* weights, double* out) const {
  Vector ranks = masses(weights);
  ranks /= ranks.sum();
  double below = 0;
  for (Index level = 0; level < ranks.size(); ++level) {
    const double mass = ranks(level);
    ranks(level) = below + mass / 2;
    below += mass;
  }
  std::transform(codes.begin(), codes.end(), out,
                 [&](int code) { return code == kAbsent ? kNaN : ranks(code); });
}

}  // namespace briskpca
