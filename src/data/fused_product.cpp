#include "data/fused_product.h"

namespace briskpca {
namespace {

// Rows of more columns than this do not stay in the cache.
constexpr Index kMostFused = 1280;

// The first cell of each column, or nothing unless all are read in place.
std::vector<const double*> stored_columns(const Source& source, const Sample& sample) {
  std::vector<const double*> starts(source.cols());
  double scratch = 0;
  for (Index j = 0; j < source.cols(); ++j) {
    starts[j] = source.read(j, sample, {0, 1}, &scratch);
    if (starts[j] != source.address(j, 0)) return {};
  }
  return starts;
}

}  // namespace

FusedProduct::FusedProduct(const Source& source, const Sample& sample, const Vector& center,
                           const Matrix& scaled)
    : sample_(sample) {
  const Index p = source.cols();
  if (simd().fused_product == nullptr || scaled.rows() != kFusedVectors || p > kMostFused) return;
  columns_ = stored_columns(source, sample);
  if (columns_.empty()) return;
  const Index padded = round_up(p, kFusedColumns);
  columns_.resize(padded, columns_.front());
  centers_.setConstant(padded, center(0));
  centers_.head(p) = center;
  v_.setZero(kFusedVectors, padded);
  v_.leftCols(p) = scaled;
}

Range FusedProduct::add(Runtime& runtime, Range rows, View sum) const {
  if (columns_.empty()) return rows;
  const Range taken{rows.begin, rows.size - rows.size % kFusedRows};
  Buffer buffers[2];
  Map z = scratch_matrix(buffers[0], kFusedVectors, v_.cols());
  z.setZero();
  for (const Range block : Blocks(taken, 150 * kFusedRows, 3 * kFusedRows)) {
    simd().fused_product({columns_.data(), nullptr, centers_.data(), block.size, v_.cols()},
                         block.begin, v_.data(), sample_.roots(),
                         buffers[1].reserve(kFusedRows * v_.cols()), z.data());
    runtime.checkpoint();
  }
  sum += z.leftCols(sum.cols());
  return {taken.end(), rows.size - taken.size};
}

}  // namespace briskpca
