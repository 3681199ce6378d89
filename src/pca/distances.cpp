#include "pca/distances.h"

#include "data/standardized_operator.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

// Each row's sum of squares, and every term's share of it if there is room for those.
void add_up_squares(const Matrix& terms, View totals, View shares) {
  totals.setZero();
  for (Index j = 0; j < terms.cols(); ++j)
    simd().add_squares(terms.col(j).data(), terms.rows(), totals.data());
  if (shares.cols() == 0) return;
  const Vector inverse = totals.cwiseInverse();
  shares = inverse.asDiagonal() * terms.cwiseAbs2();
}

// The size of each row's most extreme value, and its column from 1.
void find_extremes(const Matrix& z, const Vector& per_sd, View out) {
  Eigen::ArrayXd largest = Eigen::ArrayXd::Constant(z.rows(), -1);
  Eigen::ArrayXd column = Eigen::ArrayXd::Ones(z.rows());
  for (Index j = 0; j < z.cols(); ++j) {
    const auto sizes = z.col(j).array().abs() * per_sd(j);
    // Arithmetic in place of a branch, which would be a guess at every value.
    column = column.max((sizes > largest).cast<double>() * static_cast<double>(j + 1));
    largest = largest.max(sizes);
  }
  out << largest, column;
}

}  // namespace

void measure_distances(Runtime& runtime, const Source& source, const Standardization& columns,
                       const DistanceModel& model, RowDistances out) {
  const Index p = source.cols();
  const Sample all(source.rows());
  const StandardizedOperator standardized(source, all, columns);
  const Blocks blocks(source.rows(), 240);
  const double work = volume(source.rows(), p, 3 * model.pattern.cols() + 32);
  runtime.for_each(blocks.count(), work, [&](Index b) {
    const Range rows = blocks[b];
    const auto own = [&](Map& whole) { return whole.middleRows(rows.begin, rows.size); };
    Buffer buffer;
    Matrix z(rows.size, p);
    copy(standardized.panel(rows, {0, p}, buffer), z);
    find_extremes(z, model.per_sd, own(out.totals).rightCols(2));
    const Matrix scores = product(runtime, z, model.whitening);
    // D keeps lengths, so only the shares need it.
    const bool by_variable = out.t2_shares.cols() > 0;
    add_up_squares(by_variable ? product(runtime, scores, model.directions.transpose()) : scores,
                   own(out.totals).col(0), own(out.t2_shares));
    multiply(runtime, scores, model.pattern.transpose(), z, Update::kSubtract);
    add_up_squares(z, own(out.totals).col(1), own(out.q_shares));
  });
}

}  // namespace briskpca
