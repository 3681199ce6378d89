#include "linalg/matrix.h"

namespace briskpca {

void copy(Operand from, View to) {
  if (from.row_step != 1) {
    simd().transpose(from, to.data(), to.outerStride());
    return;
  }
  for (Index j = 0; j < from.cols; ++j) {
    std::copy_n(from.data + j * from.col_step, from.rows, to.col(j).data());
  }
}

void fill_random(Generator& generator, View m) {
  for (Index j = 0; j < m.cols(); ++j) {
    for (Index i = 0; i < m.rows(); ++i) m(i, j) = generator.uniform() - 0.5;
  }
}

void mirror_lower(View m) {
  for (const Range cols : Blocks(m.cols(), 32, 8)) {
    copy(operand(m).block(cols, {0, cols.begin}).transposed(),
         m.block(0, cols.begin, cols.begin, cols.size));
    for (Index j = cols.begin; j < cols.end(); ++j) {
      for (Index i = cols.begin; i < j; ++i) m(i, j) = m(j, i);
    }
  }
}

}  // namespace briskpca
