#include "solvers/search.h"

#include "linalg/product.h"

namespace briskpca {

double stored_product_cost(Index order) {
  return volume(order, order) * std::max(18.0, 80.0 / simd().lanes);
}

double factored_product_cost(const Operator& a) {
  if (a.sparse()) return 120 * a.entries() + 300 * static_cast<double>(a.rows() + a.cols());
  return a.entries() * ((a.gathered() ? 28 : 8) + 22 * 8.0 / simd().lanes);
}

SymmetricMap stored_map(Runtime& runtime, const Matrix& s) {
  return {s.rows(), stored_product_cost(s.rows()), false,
          [&runtime, &s](Operand v, View out) { multiply_symmetric(runtime, operand(s), v, out); }};
}

SymmetricMap factored_map(Runtime& runtime, const Operator& a) {
  return {a.cols(), factored_product_cost(a), true,
          [&runtime, &a](Operand v, View out) { a.normal_times(runtime, v, out, nullptr); }};
}

Index Search::reachable(const Vector& values) const {
  const Index count = std::min(wanted, values.size());
  const double top = values(0);
  if (!map.factored || top <= kNullShare * largest(top)) return count;
  // The error of a value is about eps * sqrt(largest * top), which must be below 1e-10 of it or
  // within a small multiple of what an SVD would commit.
  const double least = std::min(std::sqrt(largest(top) * top) / kResolvedSpread, top / 25);
  return (values.head(count).array() >= least).count();
}

bool Search::converged(const Vector& values, const Vector& residuals, Index count) const {
  // A Ritz value is off by at most its residual r, and by about r^2 / gap once it stands apart.
  constexpr double kValueError = 2e-11;
  for (Index i = 0; i < count; ++i) {
    const double value = std::abs(values(i));
    double gap = i + 1 < values.size() ? values(i) - values(i + 1) : value;
    if (i > 0) gap = std::min(gap, values(i - 1) - values(i));
    const double for_value = std::max(kValueError * value, std::sqrt(kValueError * value * gap));
    if (residuals(i) > std::max(std::min(tolerance * value, for_value), noise(values(0))))
      return false;
  }
  return true;
}

}  // namespace briskpca
