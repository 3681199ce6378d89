#include "solvers/power.h"

#include "linalg/orthonormalize.h"
#include "solvers/lanczos.h"

namespace briskpca {
namespace {

// Each step shrinks the residual by the ratio of the next eigenvalue to this one. If kStallWindow
// steps fail to cut it tenfold, the two are nearly tied and the method would need thousands more.
constexpr int kStallWindow = 25;
constexpr double kLeastProgress = 0.1;

}  // namespace

SearchResult power(const Search& search) {
  Runtime& runtime = search.runtime;
  const Operand found = operand(search.found.vectors);
  // A start of ones is orthogonal to the first component of columns z and -z; a random one is not.
  Matrix v(search.map.size, 1);
  Matrix image(search.map.size, 1);
  fill_random(search.generator, image);
  project_out(runtime, found, image);

  double earlier_residual = kInfinity;
  for (int iteration = 1;; ++iteration) {
    // Deflation by projection equals the textbook's S - value v v', without changing S. It is
    // done before and after each product, because once leaves rounding errors behind.
    v = image;
    project_out(runtime, found, v);
    v.normalize();
    search.map.apply(operand(v), image);
    project_out(runtime, found, image);

    const double value = v.col(0).dot(image.col(0));
    const double residual = (image - value * v).norm();
    if (residual <= std::max(search.tolerance * value, search.noise(value))) {
      return {{Vector::Constant(1, value), v}, Vector::Constant(1, residual), iteration};
    }
    if (iteration % kStallWindow == 0) {
      if (!(residual < kLeastProgress * earlier_residual)) {
        // Lanczos takes the best vector in the span of the next iterates, not just the last one.
        SearchResult result = lanczos_from(search, v);
        result.iterations += iteration;
        return result;
      }
      earlier_residual = residual;
    }
    runtime.checkpoint();
  }
}

}  // namespace briskpca
