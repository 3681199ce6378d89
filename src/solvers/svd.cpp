#include "solvers/svd.h"

#include <utility>

#include "linalg/jacobi.h"
#include "linalg/product.h"
#include "linalg/qr.h"

namespace briskpca {

Spectrum solve_by_svd(Runtime& runtime, const Operator& a, const Request& request) {
  runtime.begin_stage("Factorising the data", a.rows() * a.cols());
  const Matrix r = triangular_factor(runtime, a);

  // Jacobi's method may start from any orthogonal V, and its accuracy does not depend on which.
  // The eigenvectors of R'R are so nearly right that two or three sweeps finish the job.
  runtime.begin_stage("Finding the components");
  Eigenpairs pairs = symmetric_eigen(runtime, MatrixOperator(operand(r)).gram(runtime));
  Matrix image = product(runtime, r, pairs.vectors);
  orthogonalize_by_rotations(runtime, image, pairs.vectors);
  pairs.values = image.colwise().squaredNorm();

  reorder(pairs, descending_order(pairs.values));
  pairs.vectors.conservativeResize(a.cols(),
                                   request.settled_count(pairs.values).value_or(a.cols()));
  return {std::move(pairs), Solver::kSvd};
}

}  // namespace briskpca
