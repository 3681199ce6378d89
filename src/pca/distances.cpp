#include "pca/distances.h"

#include <cmath>

#include "data/standardized_operator.h"
#include "linalg/product.h"

namespace briskpca {

void measure_distances(Runtime& runtime, const Source& source, const Standardization& columns,
                       const DistanceModel& model, RowDistances out) {
  const Index p = source.cols();
  const Sample all(source.rows());
  const StandardizedOperator standardized(source, all, columns);
  const Blocks blocks(source.rows(), 240);
  runtime.for_each(
      blocks.count(), volume(source.rows(), p, 3 * model.pattern.cols() + 32), [&](Index b) {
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
        auto largest = out.totals.col(2).segment(rows.begin, rows.size);
        largest.setConstant(-1);
        for (Index j = 0; j < p; ++j) {
          for (Index i = 0; i < rows.size; ++i) {
            const double size = std::abs(z(i, j)) * model.per_sd(j);
            if (size <= largest(i)) continue;
            largest(i) = size;
            out.totals(rows.begin + i, 3) = static_cast<double>(j + 1);
          }
        }
        const Matrix scores = product(runtime, z, model.whitening);
        record(product(runtime, scores, model.directions.transpose()), 0, out.t2_shares);
        multiply(runtime, scores, model.pattern.transpose(), z, Update::kSubtract);
        record(z, 1, out.q_shares);
      });
}

}  // namespace briskpca
