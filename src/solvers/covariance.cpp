#include "solvers/covariance.h"

#include <utility>

#include "linalg/orthonormalize.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

// The second pass. With V = [L, S] split at `first`, Y = A S is small, and so are the rounding
// errors of Y'Y. What S still holds of the large components is E = diag(values of L)^-1 L' A' Y.
// Removing it leaves the Schur complement Y'Y - (L' A' Y)' E, whose eigenpairs are the small ones.
void refine_tail(Runtime& runtime, const Operator& a, Eigenpairs& pairs, Index first) {
  const Index tail = a.cols() - first;
  auto large = pairs.vectors.leftCols(first);
  auto small = pairs.vectors.rightCols(tail);
  Matrix image = large_matrix(a.cols(), tail);
  Matrix complement;
  a.normal_times(runtime, operand(small), image, &complement);

  const Matrix coupling = product(runtime, large.transpose(), image);
  const Matrix leak = pairs.values.head(first).cwiseInverse().asDiagonal() * coupling;
  multiply(runtime, coupling.transpose(), leak, complement, Update::kSubtract);
  image = small;
  multiply(runtime, large, leak, image, Update::kSubtract);
  multiply(runtime, small, leak.transpose(), large, Update::kAdd);

  const Eigenpairs refined = symmetric_eigen(runtime, std::move(complement));
  multiply(runtime, image, refined.vectors, small);
  pairs.values.tail(tail) = refined.values.cwiseMax(0.0);
}

}  // namespace

Spectrum solve_by_gram(Runtime& runtime, const Operator& a, Matrix gram, const Request& request) {
  const Index p = a.cols();
  runtime.begin_stage("Finding the components");
  Eigenpairs pairs = symmetric_eigen(runtime, std::move(gram), [&](const Vector& values) {
    return request.settled_count(values.head(resolved_count(values))).value_or(p);
  });

  const Index first_pass = resolved_count(pairs.values);
  Index resolved = first_pass;
  Generator generator;
  for (;;) {
    if (request.last_is_null && resolved >= p - 1) {
      pairs.values(p - 1) = 0;
      resolved = p;
    }
    if (request.settled_count(pairs.values.head(resolved))) break;
    runtime.begin_stage("Refining the small components");
    refine_tail(runtime, a, pairs, resolved);
    orthonormalize(runtime, generator, pairs.vectors, first_pass);
    const bool only_noise = pairs.values(resolved) <= kNullShare * pairs.values(0);
    resolved = only_noise ? p : resolved + resolved_count(pairs.values.tail(p - resolved));
  }

  pairs.values.conservativeResize(resolved);
  if (resolved > first_pass && pairs.vectors.cols() >= resolved)
    reorder(pairs, descending_order(pairs.values));
  pairs.vectors.conservativeResize(p, request.settled_count(pairs.values).value_or(resolved));
  return {std::move(pairs)};
}

Spectrum solve_symmetric(Runtime& runtime, Matrix s, const Request& request) {
  runtime.begin_stage("Finding the components");
  return {symmetric_eigen(runtime, std::move(s), [&](const Vector& values) {
    return request.settled_count(values).value_or(values.size());
  })};
}

}  // namespace briskpca
