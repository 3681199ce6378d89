#pragma once

#include <Eigen/Core>

#include "core/buffer.h"
#include "core/generator.h"
#include "simd/instruction_set.h"

namespace briskpca {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using View = Eigen::Ref<Matrix, 0, Eigen::OuterStride<>>;
using Map = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>;

// Any Eigen matrix, block or transpose that lies in memory.
template <class Dense>
Operand operand(const Dense& m) {
  return {m.data(), m.rows(), m.cols(), m.rowStride(), m.colStride()};
}
inline Operand operand(const Operand& m) { return m; }

// A matrix in `buffer`. Its columns start on cache lines, an odd number of lines apart, so that a
// row does not crowd into one set of the cache.
inline Map scratch_matrix(Buffer& buffer, Index rows, Index cols) {
  const Index step = rows <= 8 ? rows : (ceil_div(rows, 8) | 1) * 8;
  return {buffer.reserve(step * cols), rows, cols, Eigen::OuterStride<>(step)};
}

// An uninitialised matrix that may be large.
inline Matrix large_matrix(Index rows, Index cols) {
  Matrix m(rows, cols);
  prefer_huge_pages(m.data(), m.size());
  return m;
}

void copy(Operand from, View to);
void fill_random(Generator& generator, View m);

// Completes a symmetric matrix from its lower triangle.
void mirror_lower(View m);

}  // namespace briskpca
