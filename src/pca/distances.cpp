#include "pca/distances.h"

#include "data/standardized_operator.h"
#include "linalg/product.h"

namespace briskpca {

void measure_distances(Runtime& runtime, const Source& source, const Standardization& columns,
                       const Matrix& vectors, const Vector& sds, RowDistances out) {
  const Index p = source.cols();
  const Sample all(source.rows());
  const StandardizedOperator standardized(source, all, columns);
  const Matrix whitened = vectors * sds.cwiseInverse().asDiagonal();
  const Blocks blocks(source.rows(), 240);
  runtime.for_each(blocks.count(), volume(source.rows(), p, 3 * sds.size() + 32), [&](Index b) {
    const Range rows = blocks[b];
    const auto record = [&](const Matrix& terms, Index which_total, Map& shares) {
      const Vector totals = terms.rowwise().squaredNorm();
      out.totals.col(which_total).segment(rows.begin, rows.size) = totals;
      shares.middleRows(rows.begin, rows.size) =
          totals.cwiseInverse().asDiagonal() * terms.cwiseAbs2();
    };
    Buffer buffer;
    Matrix z(rows.size, p);
    copy(standardized.panel(rows, {0, p}, buffer), z);
    const Matrix scores = product(runtime, z, vectors);
    record(product(runtime, scores, whitened.transpose()), 0, out.t2_shares);
    multiply(runtime, scores, vectors.transpose(), z, Update::kSubtract);
    record(z, 1, out.q_shares);
  });
}

}  // namespace briskpca
