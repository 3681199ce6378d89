#include "solvers/randomized.h"

#include "core/failure.h"
#include "linalg/orthonormalize.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

constexpr int kMostSubspaceSteps = 3000;
constexpr Index kOversampling = 10;

// The error falls each step by the ratio of the first value outside the subspace to the last one
// wanted. On a flat spectrum that is near 1, and only a wider subspace helps.
constexpr int kStepsPerWidening = 12;
constexpr Index kMostOversampling = 512;

}  // namespace

SearchResult randomized(const Search& search) {
  Runtime& runtime = search.runtime;
  const Index size = search.map.size;
  const Index locked = search.found.values.size();
  const Index widest = std::min(size - locked, 2 * search.wanted + kMostOversampling);
  Index width = std::min(widest, round_up(search.wanted + kOversampling, 8));
  Matrix basis = search.found.vectors;

  for (int iteration = 1; iteration <= kMostSubspaceSteps; ++iteration) {
    const Index added = locked + width - basis.cols();
    basis.conservativeResize(size, locked + width);
    fill_random(search.generator, basis.rightCols(added));
    orthonormalize(runtime, search.generator, basis, locked);
    auto q = basis.rightCols(width);
    Matrix image = large_matrix(size, width);
    search.map.apply(operand(q), image);
    project_out(runtime, operand(search.found.vectors), image);

    const Eigenpairs ritz = symmetric_eigen(runtime, product(runtime, q.transpose(), image));
    const Index count = search.reachable(ritz.values);
    Eigenpairs pairs{ritz.values.head(count), product(runtime, q, ritz.vectors.leftCols(count))};
    multiply(runtime, image, ritz.vectors, q);
    const Vector residuals =
        (q.leftCols(count) - pairs.vectors * pairs.values.asDiagonal()).colwise().norm();
    if (locked + width == size || search.converged(ritz.values, residuals, count)) {
      return {std::move(pairs), residuals, iteration};
    }
    if (iteration % kStepsPerWidening == 0) width = std::min(widest, 2 * width);
    runtime.checkpoint();
  }
  throw Failure("no_convergence");
}

}  // namespace briskpca
