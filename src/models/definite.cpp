#include "models/definite.h"

#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {

Vector remove_negative_part(Runtime& runtime, Matrix& s) {
  const Eigenpairs flipped = symmetric_eigen(runtime, -s, [&](const Vector& values) {
    const double rounding =
        16 * kEpsilon * static_cast<double>(s.rows()) * values.cwiseAbs().maxCoeff();
    return (values.array() > rounding).count();
  });
  const Vector sizes = flipped.values.head(flipped.vectors.cols());
  if (sizes.size() > 0) {
    multiply(runtime, Matrix(flipped.vectors * sizes.asDiagonal()), flipped.vectors.transpose(), s,
             Update::kAdd);
    mirror_lower(s);
  }
  return -sizes;
}

Repair repair_covariance(Runtime& runtime, Matrix& s) {
  const auto unit_diagonal = [](const Matrix& m) -> Matrix {
    const Vector factors = (m.diagonal().array() > 0).select(m.diagonal().array().rsqrt(), 0.0);
    return factors.asDiagonal() * m * factors.asDiagonal();
  };
  const Matrix before = unit_diagonal(s);
  Matrix after = before;
  Repair repair{remove_negative_part(runtime, after)};
  if (repair.negative_eigenvalues.size() == 0) return repair;
  after = unit_diagonal(after);
  repair.largest_change = (after - before).cwiseAbs().maxCoeff();
  const Vector sds = s.diagonal().cwiseSqrt();
  s = sds.asDiagonal() * after * sds.asDiagonal();
  return repair;
}

}  // namespace briskpca
