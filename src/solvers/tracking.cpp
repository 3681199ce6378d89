#include "solvers/tracking.h"

#include <cmath>
#include <utility>

#include "linalg/orthonormalize.h"
#include "linalg/product.h"

namespace briskpca {

// Chebyshev's polynomial of degree d gains cosh(d acosh(2 ratio - 1)), and cosh(3) is 10.
double tracking_steps(const Vector& values, Index wanted) {
  const double ratio = values(wanted - 1) / std::abs(values(values.size() - 1));
  if (!(ratio > 1)) return kInfinity;
  return std::max(std::ceil(3 / std::acosh(2 * ratio - 1)), 1.0);
}

Vector track(Runtime& runtime, const std::function<void(Operand, View)>& times, Index steps,
             Eigenpairs& pairs) {
  const Index width = pairs.vectors.cols();
  Matrix basis(pairs.vectors.rows(), (steps + 1) * width);
  Matrix projected = Matrix::Zero(basis.cols(), basis.cols());
  Matrix image(basis.rows(), width);
  basis.leftCols(width) = pairs.vectors;
  Vector residuals;
  Generator generator;
  for (Index first = 0; first < basis.cols(); first += width) {
    if (first > 0) {
      basis.middleCols(first, width) = image;
      orthonormalize(runtime, generator, basis.leftCols(first + width), first);
    }
    times(operand(basis.middleCols(first, width)), image);
    multiply(runtime, image.transpose(), basis.leftCols(first + width),
             projected.block(first, 0, width, first + width));
    if (first == 0) {
      Matrix errors = image - pairs.vectors * pairs.values.asDiagonal();
      residuals = errors.colwise().norm();
      if (steps > 0) image = std::move(errors);
    }
  }
  const Eigenpairs ritz =
      symmetric_eigen(runtime, std::move(projected), [&](const Vector&) { return width; });
  pairs.values = ritz.values.head(width);
  multiply(runtime, steps > 0 ? basis : image, ritz.vectors, pairs.vectors);
  if (steps == 0) orthonormalize(runtime, generator, pairs.vectors, 0);
  return residuals;
}

}  // namespace briskpca
