#include "linalg/symmetric_eigen.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/divide_conquer.h"
#include "linalg/tridiagonal.h"

namespace briskpca {

std::vector<Index> descending_order(const Vector& values) {
  std::vector<Index> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return values(a) > values(b); });
  return order;
}

void reorder(Eigenpairs& pairs, const std::vector<Index>& order) {
  std::vector<Index> source = order;
  for (Index start = 0; start < pairs.values.size(); ++start) {
    // Follow each cycle of the permutation, so that no second matrix is needed.
    for (Index j = start; source[j] >= 0;) {
      const Index next = std::exchange(source[j], -1);
      if (next == start) break;
      std::swap(pairs.values(j), pairs.values(next));
      pairs.vectors.col(j).swap(pairs.vectors.col(next));
      j = next;
    }
  }
}

Eigenpairs symmetric_eigen(Runtime& runtime, Matrix s, const VectorCount& count) {
  const Index n = s.rows();
  double largest = 0;
  for (Index j = 0; j < n; ++j)
    largest = std::max(largest, s.col(j).tail(n - j).cwiseAbs().maxCoeff());
  const double unit = largest > 1e-300 ? std::ldexp(1.0, std::ilogb(largest)) : 1.0;
  for (Index j = 0; j < n; ++j) s.col(j).tail(n - j) *= 1 / unit;

  const Tridiagonal form = tridiagonalize(runtime, std::move(s));
  Eigenpairs pairs = tridiagonal_eigen(runtime, form.diagonal, form.subdiagonal);
  pairs.values *= unit;
  if (count) pairs.vectors.conservativeResize(n, count(pairs.values));
  back_transform(runtime, form, pairs.vectors);
  return pairs;
}

}  // namespace briskpca
